package dev.allot.engine.queue.eligibility;

import dev.allot.engine.model.accounts.Accounts;
import dev.allot.engine.model.accounts.Association;
import dev.allot.engine.model.jobs.Job;
import dev.allot.engine.model.jobs.JobIndex;
import dev.allot.engine.model.jobs.JobSpec;
import dev.allot.engine.model.jobs.JobTable;
import dev.allot.engine.model.policy.Qos;
import dev.allot.engine.model.resources.NodeAllocation;
import dev.allot.engine.model.resources.Resources;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Counts what each member and account holds, and checks that against their limits. It only counts
 * while some association has limits.
 */
public final class AssociationLimits implements JobIndex {
  private record Holder(String account, String user) {}

  /** An account's, under an empty user, includes all below it. */
  private final Map<Holder, Resources> used = new HashMap<>();

  private Accounts accounts = Accounts.NONE;

  public boolean exist() {
    return accounts.hasLimits();
  }

  /** For accounts whose tree or terms have changed. */
  public void reset(Accounts next, JobTable active) {
    accounts = next;
    used.clear();
    if (exist()) {
      active.visit(
          0,
          Long.MAX_VALUE,
          false,
          job -> {
            change(null, job);
            return true;
          });
    }
  }

  @Override
  public void change(@Nullable Job before, Job after) {
    if (exist()) {
      if (before != null) {
        add(before.spec(), Resources.NONE.minus(QosLimits.counted(before)));
      }
      add(after.spec(), QosLimits.counted(after));
    }
  }

  /** A limit that these parts of nodes break all by themselves. */
  static Optional<Obstacle> obstacle(Accounts accounts, JobSpec spec, List<NodeAllocation> parts) {
    Association member =
        accounts.hasLimits() ? accounts.member(spec.account(), spec.owner()) : null;
    if (member == null) {
      return Optional.empty();
    }
    Resources wanted = QosLimits.footprint(parts);
    return over(member, member.terms().perJob(), "PerJob", Resources.NONE, wanted)
        .or(() -> along(member, _ -> Resources.NONE, _ -> wanted));
  }

  /** A limit that several runs of a member's, which add up to this, break all by themselves. */
  static Optional<Obstacle> obstacle(Accounts accounts, JobSpec spec, Resources together) {
    return Optional.ofNullable(accounts.member(spec.account(), spec.owner()))
        .flatMap(member -> along(member, _ -> Resources.NONE, _ -> together));
  }

  /** A limit that a run on these parts of nodes would break. */
  public Optional<Obstacle> exceeded(JobSpec spec, List<NodeAllocation> parts) {
    return obstacle(accounts, spec, parts)
        .or(() -> exceeded(spec, _ -> QosLimits.footprint(parts)));
  }

  /** A limit that more, for the job's owner and each account above, would break. */
  public Optional<Obstacle> exceeded(JobSpec spec, Function<Association, Resources> wanted) {
    Association member = exist() ? accounts.member(spec.account(), spec.owner()) : null;
    return member == null
        ? Optional.empty()
        : along(
            member, association -> used.getOrDefault(holder(association), Resources.NONE), wanted);
  }

  /** The lowest association with a limit that so much more would break. */
  public @Nullable Association binding(JobSpec spec, Resources wanted) {
    for (Association association = accounts.member(spec.account(), spec.owner());
        association != null;
        association = association.parent()) {
      Association only = association;
      if (exceeded(spec, other -> other.equals(only) ? wanted : Resources.NONE).isPresent()) {
        return association;
      }
    }
    return null;
  }

  private static Optional<Obstacle> along(
      Association member,
      Function<Association, Resources> has,
      Function<Association, Resources> wanted) {
    Optional<Obstacle> found = Optional.empty();
    for (Association association = member;
        association != null && found.isEmpty();
        association = association.parent()) {
      Resources more = wanted.apply(association);
      found = over(association, association.terms().total(), "", has.apply(association), more);
      if (found.isEmpty() && association.isUser()) {
        found =
            over(association, association.terms().perUser(), "Limit", has.apply(association), more);
      }
    }
    return found;
  }

  /** The ending is that of Slurm's word for a Max limit, and empty for a Grp limit. */
  private static Optional<Obstacle> over(
      Association association, Resources limits, String ending, Resources has, Resources wanted) {
    for (String name : limits.names()) {
      long sum = has.get(name) + wanted.get(name);
      if (wanted.get(name) > 0 && sum > limits.get(name)) {
        String what = QosLimits.noun(name);
        String word =
            ending.isEmpty()
                ? "AssocGrp" + what + (what.equals("GRES") ? "" : "Limit")
                : "AssocMax" + what + ending;
        return Optional.of(
            new Obstacle(
                "account",
                word.replace("Memory", "Mem"),
                "%s is limited to %d %s%s, and this job would make that %d."
                    .formatted(
                        association.label(),
                        limits.get(name),
                        QosLimits.unit(name),
                        ending.equals("PerJob") ? " in a job" : "",
                        sum),
                name));
      }
    }
    return Optional.empty();
  }

  /** Counts waiting jobs that a copy of the engine does not hold. */
  public void addWaiting(JobSpec spec, long jobs) {
    add(spec, Resources.NONE.plus(Qos.SUBMITTED, jobs));
  }

  private void add(JobSpec spec, Resources amount) {
    for (Association association = accounts.payer(spec.account(), spec.owner());
        association != null && !amount.isEmpty();
        association = association.parent()) {
      used.merge(
          holder(association),
          amount,
          (one, other) -> one.plus(other).isEmpty() ? null : one.plus(other));
    }
  }

  private static Holder holder(Association association) {
    return new Holder(association.account().name(), association.user());
  }
}
