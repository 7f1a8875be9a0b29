package dev.allot.engine.queue.eligibility;

import dev.allot.engine.model.accounts.Accounts;
import dev.allot.engine.model.accounts.Association;
import dev.allot.engine.model.accounts.Holder;
import dev.allot.engine.model.accounts.Spending;
import dev.allot.engine.model.jobs.Job;
import dev.allot.engine.model.jobs.JobIndex;
import dev.allot.engine.model.jobs.JobSpec;
import dev.allot.engine.model.jobs.JobTable;
import dev.allot.engine.model.jobs.Run;
import dev.allot.engine.model.policy.Policy;
import dev.allot.engine.model.policy.Qos;
import dev.allot.engine.model.resources.Limits;
import dev.allot.engine.model.resources.NodeAllocation;
import dev.allot.engine.model.resources.Resources;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Counts what the jobs of each QOS, account and member hold and have spent, and checks that against
 * their limits. It counts only where there are limits.
 */
public final class LimitCounts implements JobIndex {
  /** What a holder's jobs have between them. */
  private static final class Tally {
    Resources held = Resources.NONE;

    /** What its runs would still be charged if they reached their limits, in resource-seconds. */
    Resources promised = Resources.NONE;

    /** How many of its runs are on each node. */
    final Map<String, Integer> nodes = new HashMap<>();
  }

  private static final Tally NOTHING = new Tally();

  private final Map<Holder, Tally> tallies = new HashMap<>();
  private final RecentSpending spending = new RecentSpending();
  private Policy policy;
  private Accounts accounts;
  private boolean counts;
  private boolean eased;

  public LimitCounts(Policy policy, Accounts accounts) {
    this.policy = policy;
    this.accounts = accounts;
    this.counts = hasLimits(policy, accounts);
  }

  private static boolean hasLimits(Policy policy, Accounts accounts) {
    return accounts.hasLimits() || policy.qos().stream().anyMatch(qos -> !qos.limits().isEmpty());
  }

  /** For a new policy or new accounts. */
  public void reset(Policy nextPolicy, Accounts nextAccounts, JobTable active) {
    boolean same =
        nextAccounts.hasAssociationsOf(accounts)
            && nextPolicy.qos().equals(policy.qos())
            && nextPolicy.partitions().equals(policy.partitions());
    policy = nextPolicy;
    accounts = nextAccounts;
    if (!same) {
      tallies.clear();
      counts = hasLimits(policy, accounts);
      if (counts) {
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
  }

  public void report(Spending reported, long countedMillis) {
    spending.report(reported, countedMillis);
  }

  public Spending spending() {
    return spending.snapshot();
  }

  @Override
  public void change(@Nullable Job before, Job after) {
    if (counts) {
      if (before != null) {
        count(before, -1);
      }
      count(after, 1);
    }
  }

  /** Counts waiting jobs that a copy of the engine does not hold. */
  public void addWaiting(JobSpec spec, long jobs) {
    holders(policy, accounts, spec, spec.partitions())
        .forEach(
            holder ->
                add(
                    holder,
                    Resources.NONE.plus(Limits.SUBMITTED, jobs),
                    Resources.NONE,
                    List.of(),
                    1));
  }

  /** Takes a charge for so long from the job's budgets. */
  public void spend(Job job, long millis, long nowMillis) {
    if (!counts) {
      return;
    }
    String partition = job.presentRun().partition();
    Resources seconds = Footprint.of(job).over(millis / 1000.0 * usageFactor(job.spec()));
    for (Qos qos : JobLimits.qosOf(policy, job.spec(), partition)) {
      eased |= !qos.limits().of(Limits.Kind.RUNNING_TIME).isEmpty();
      if (!qos.limits().of(Limits.Kind.BUDGET).isEmpty()) {
        spending.charge(Holder.ofQos(qos.name()), seconds, nowMillis);
      }
    }
    for (Association association = accounts.payer(job.spec().account(), job.spec().owner());
        association != null;
        association = association.parent()) {
      Limits own = association.termsIn(partition).limits();
      eased |= !own.of(Limits.Kind.RUNNING_TIME).isEmpty();
      if (!own.of(Limits.Kind.BUDGET).isEmpty()) {
        spending.charge(association.holderIn(partition), seconds, nowMillis);
      }
    }
  }

  /** Whether charges have made room under a limit on running time since this was last asked. */
  public boolean takeEased() {
    boolean was = eased;
    eased = false;
    return was;
  }

  /** Whom a job counts for while it may run in these partitions. */
  public static Set<Holder> holders(
      Policy policy, Accounts accounts, JobSpec spec, List<String> partitions) {
    Set<Holder> holders = new HashSet<>();
    for (String partition : partitions) {
      for (Qos qos : JobLimits.qosOf(policy, spec, partition)) {
        qos.limits().byKind().keySet().stream()
            .filter(Limits.Kind::isShared)
            .forEach(kind -> holders.add(JobLimits.holder(qos, kind, spec)));
      }
      if (accounts.hasLimits()) {
        holders.addAll(accounts.holders(spec.account(), spec.owner(), partition));
      }
    }
    return holders;
  }

  /** What the running jobs have taken of a shared limit. */
  public long held(Limit limit) {
    Tally tally = tallies.getOrDefault(limit.holder(), NOTHING);
    if (limit.kind().isOfTime()) {
      return tally.promised.get(limit.resource());
    }
    return limit.resource().equals(Limits.NODES)
        ? tally.nodes.size()
        : tally.held.get(limit.resource());
  }

  public long spent(Limit limit) {
    return limit.kind() == Limits.Kind.BUDGET ? spending.of(limit) : 0;
  }

  /**
   * A shared limit that one more run would break. A budget comes first, and above all one that is
   * spent, since other jobs' ends may not help.
   *
   * @param planned what else is to be counted against a limit
   */
  public Optional<Obstacle> exceeded(
      JobLimits limits, Footprint wanted, long seconds, ToLongFunction<Limit> planned) {
    Obstacle found = null;
    for (Limit limit : limits.all()) {
      long demand = limit.kind().isShared() ? demand(limits, limit, wanted, seconds) : 0;
      if (demand > 0) {
        long held = held(limit) + planned.applyAsLong(limit);
        if (demand > limit.amount() - spent(limit) - held) {
          Obstacle obstacle = LimitWords.of(limit, demand, held, spent(limit));
          found =
              found == null || (limit.kind() == Limits.Kind.BUDGET && !found.spent())
                  ? obstacle
                  : found;
        }
      }
    }
    return Optional.ofNullable(found);
  }

  /** The limit on pending and running jobs, if so many more would break it. */
  public Optional<Obstacle> exceeded(Limit limit, long jobs) {
    return jobs > limit.amount() - held(limit)
        ? Optional.of(LimitWords.of(limit, jobs, held(limit), 0))
        : Optional.empty();
  }

  /** Whether the shared limits on time leave room for a running job to go on for so much longer. */
  public boolean affords(Job job, long seconds) {
    JobLimits all = JobLimits.of(policy, accounts, job.spec(), job.presentRun().partition());
    JobLimits ofTime =
        new JobLimits(
            all.all().stream().filter(limit -> limit.kind().isOfTime()).toList(),
            all.usageFactor());
    return exceeded(ofTime, Footprint.of(job), seconds, _ -> 0).isEmpty();
  }

  /** The longest run of this size that the limits on time now leave. */
  public long longestSeconds(JobLimits limits, Footprint wanted) {
    long longest = limits.longestSeconds(wanted).orElse(Long.MAX_VALUE);
    for (Limit limit : limits.all()) {
      double rate = (double) wanted.get(limit.resource()) * limits.usageFactor();
      if (limit.kind().isShared() && limit.kind().isOfTime() && rate > 0) {
        longest =
            Math.min(
                longest,
                (long) ((double) Math.max(0, limit.amount() - spent(limit) - held(limit)) / rate));
      }
    }
    return longest;
  }

  /** A node that the holder has already costs nothing more. */
  private long demand(JobLimits limits, Limit limit, Footprint wanted, long seconds) {
    if (limit.kind().isOfTime() || !limit.resource().equals(Limits.NODES)) {
      return limits.demand(limit, wanted, seconds);
    }
    Map<String, Integer> had = tallies.getOrDefault(limit.holder(), NOTHING).nodes;
    return wanted.parts().isEmpty()
        ? wanted.get(Limits.NODES) - had.size()
        : wanted.parts().stream().filter(part -> !had.containsKey(part.node())).count();
  }

  private void count(Job job, int sign) {
    if (job.state().hasEnded()) {
      return;
    }
    Run run = job.state().holdsNodes() ? job.presentRun() : null;
    Set<Holder> holders =
        holders(
            policy,
            accounts,
            job.spec(),
            run == null ? job.spec().partitions() : List.of(run.partition()));
    Resources held =
        Resources.NONE.plus(
            Limits.SUBMITTED, job.array() == null ? 1 : job.array().waiting().size());
    Resources promised = Resources.NONE;
    if (run != null && !holders.isEmpty()) {
      Footprint footprint = Footprint.of(job);
      long leftMillis =
          Math.clamp(
              run.plannedEndMillis() - run.chargedUntilMillis(), 0, JobSpec.HORIZON_SECONDS * 1000);
      held = held.plus(footprint.amounts());
      promised = footprint.over(leftMillis / 1000.0 * usageFactor(job.spec()));
    }
    for (Holder holder : holders) {
      add(holder, held, promised, run == null ? List.of() : run.parts(), sign);
    }
  }

  private void add(
      Holder holder, Resources held, Resources promised, List<NodeAllocation> parts, int sign) {
    Tally tally = tallies.computeIfAbsent(holder, _ -> new Tally());
    tally.held = sign > 0 ? tally.held.plus(held) : tally.held.minus(held);
    tally.promised = sign > 0 ? tally.promised.plus(promised) : tally.promised.minus(promised);
    parts.forEach(
        part ->
            tally.nodes.merge(
                part.node(),
                sign,
                (had, step) -> had + step == 0 ? null : Integer.valueOf(had + step)));
    if (tally.held.isEmpty()) {
      tallies.remove(holder);
    }
  }

  private double usageFactor(JobSpec spec) {
    return policy.qos(spec.qos()).map(Qos::usageFactor).orElse(1.0);
  }
}
