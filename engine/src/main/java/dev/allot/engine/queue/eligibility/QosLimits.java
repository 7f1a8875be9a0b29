package dev.allot.engine.queue.eligibility;

import dev.allot.engine.model.jobs.Job;
import dev.allot.engine.model.jobs.JobIndex;
import dev.allot.engine.model.jobs.JobSpec;
import dev.allot.engine.model.policy.Qos;
import dev.allot.engine.model.resources.JobSize;
import dev.allot.engine.model.resources.NodeAllocation;
import dev.allot.engine.model.resources.Request;
import dev.allot.engine.model.resources.Resources;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Counts what each user and account holds under each QOS, and checks that against the QOS's limits.
 */
public final class QosLimits implements JobIndex {
  private record Holder(String qos, boolean isUser, String name) {}

  private final Map<Holder, Resources> used = new HashMap<>();

  /** What a run counts for. */
  public static Resources footprint(List<NodeAllocation> parts) {
    return footprint(JobSize.of(parts));
  }

  /** The least that any run of a request counts for. */
  public static Resources footprint(Request request) {
    return footprint(JobSize.least(request));
  }

  private static Resources footprint(JobSize size) {
    return size.total().plus(Qos.NODES, size.nodes()).plus(Qos.RUNNING, 1);
  }

  /** A limit that these parts of nodes break all by themselves. */
  public static Optional<Obstacle> obstacle(Qos qos, List<NodeAllocation> parts) {
    if (!qos.hasLimits()) {
      return Optional.empty();
    }
    Resources wanted = footprint(parts);
    return over(qos, qos.perJob(), "Job", Resources.NONE, wanted)
        .or(() -> over(qos, qos.perUser(), "User", Resources.NONE, wanted))
        .or(() -> over(qos, qos.perAccount(), "Account", Resources.NONE, wanted));
  }

  /** A limit that more for this job's user, and more for its account, would break. */
  public Optional<Obstacle> exceeded(
      Qos qos, JobSpec spec, Resources forUser, Resources forAccount) {
    return over(qos, qos.perUser(), "User", used.getOrDefault(user(spec), Resources.NONE), forUser)
        .or(
            () ->
                over(
                    qos,
                    qos.perAccount(),
                    "Account",
                    used.getOrDefault(account(spec), Resources.NONE),
                    forAccount));
  }

  @Override
  public void change(@Nullable Job before, Job after) {
    if (before != null) {
      add(before.spec(), Resources.NONE.minus(counted(before)));
    }
    add(after.spec(), counted(after));
  }

  /** Counts waiting jobs that a copy of the engine does not hold. */
  public void addWaiting(JobSpec spec, long jobs) {
    add(spec, Resources.NONE.plus(Qos.SUBMITTED, jobs));
  }

  private void add(JobSpec spec, Resources amount) {
    if (!amount.isEmpty()) {
      for (Holder holder : List.of(user(spec), account(spec))) {
        used.merge(
            holder, amount, (one, other) -> one.plus(other).isEmpty() ? null : one.plus(other));
      }
    }
  }

  static Resources counted(Job job) {
    if (job.state().hasEnded()) {
      return Resources.NONE;
    }
    Resources held =
        job.state().holdsNodes() ? footprint(job.presentRun().parts()) : Resources.NONE;
    return held.plus(Qos.SUBMITTED, job.array() == null ? 1 : job.array().waiting().size());
  }

  private static Optional<Obstacle> over(
      Qos qos, Resources limits, String scope, Resources has, Resources wanted) {
    for (String name : limits.names()) {
      if (wanted.get(name) > 0 && has.get(name) + wanted.get(name) > limits.get(name)) {
        String message =
            "QOS %s limits each %s's %s to %d, and this job would make that %d."
                .formatted(
                    qos.name(),
                    scope.toLowerCase(Locale.ROOT),
                    unit(name),
                    limits.get(name),
                    has.get(name) + wanted.get(name));
        return Optional.of(new Obstacle("qos", word(name, scope), message, name));
      }
    }
    return Optional.empty();
  }

  static String unit(String name) {
    return switch (name) {
      case Resources.CPU -> "CPUs";
      case Resources.MEMORY -> "MiB of memory";
      case Resources.GPU -> "GPUs";
      case Qos.NODES -> "nodes";
      case Qos.RUNNING -> "running jobs";
      case Qos.SUBMITTED -> "pending or running jobs";
      default -> name.substring(name.indexOf(':') + 1) + " GPUs";
    };
  }

  /** As Slurm's reasons name what is limited. */
  static String noun(String name) {
    return switch (name) {
      case Resources.CPU -> "Cpu";
      case Resources.MEMORY -> "Memory";
      case Qos.NODES -> "Node";
      case Qos.RUNNING -> "Jobs";
      case Qos.SUBMITTED -> "SubmitJob";
      default -> "GRES";
    };
  }

  private static String word(String name, String scope) {
    String what = noun(name);
    boolean bare = what.equals("Memory") || what.equals("GRES");
    return scope.equals("Account")
        ? "Max" + what + "PerAccount"
        : "QOSMax" + what + "Per" + scope + (bare ? "" : "Limit");
  }

  private static Holder user(JobSpec spec) {
    return new Holder(spec.qos(), true, spec.owner());
  }

  private static Holder account(JobSpec spec) {
    return new Holder(spec.qos(), false, spec.account());
  }
}
