package dev.allot.engine.queue;

import dev.allot.engine.model.jobs.Job;
import dev.allot.engine.priority.Priorities;
import dev.allot.engine.queue.eligibility.EligiblePartition;
import java.util.Comparator;

/**
 * A waiting job that a pass may start in one particular partition.
 *
 * @param overdrawn whether its account has used up its {@link ShareAllowance}
 * @param heldUntilMillis see {@link LimitWaits}
 * @param share the points that it has for fair share, which are part of its priority
 */
record Candidate(
    ClassQueue classQueue,
    EligiblePartition eligible,
    Job job,
    boolean overdrawn,
    double share,
    double priority,
    long heldUntilMillis) {
  static Candidate of(
      ClassQueue classQueue,
      EligiblePartition eligible,
      Job job,
      SchedulingPass.Inputs in,
      long nowMillis) {
    Priorities priorities = in.priorities();
    double share = priorities.sharePoints(eligible.member(), eligible.ranking());
    long heldUntil = in.limitWaits().heldUntil(classQueue.jobClass, nowMillis);
    double priority =
        eligible.base().points()
            + share
            + priorities.guessPoints(job.spec(), eligible.base(), nowMillis)
            + priorities.waitPoints(
                job.spec(), nowMillis - Math.max(job.eligibleMillis(), heldUntil));
    return new Candidate(
        classQueue,
        eligible,
        job,
        in.allowance().isOverdrawn(eligible),
        share,
        priority,
        heldUntil);
  }

  /** The jobs of overdrawn accounts come last, by fair share and then by age. */
  static int byPriority(Candidate one, Candidate other) {
    int order = Boolean.compare(one.overdrawn, other.overdrawn);
    if (order == 0) {
      order =
          one.overdrawn
              ? Double.compare(other.share, one.share)
              : Double.compare(other.priority, one.priority);
    }
    order = order != 0 ? order : Long.compare(one.job.eligibleMillis(), other.job.eligibleMillis());
    return order != 0 ? order : byArrival(one, other);
  }

  /** The oldest first, except that fair share orders those that have waited since before a time. */
  static Comparator<Candidate> byWaitingTime(long equalBeforeMillis) {
    return (one, other) -> {
      int order =
          Long.compare(
              Math.max(equalBeforeMillis, one.waitingSince()),
              Math.max(equalBeforeMillis, other.waitingSince()));
      order = order != 0 ? order : Double.compare(other.share, one.share);
      order = order != 0 ? order : Long.compare(one.waitingSince(), other.waitingSince());
      return order != 0 ? order : byArrival(one, other);
    };
  }

  /** An array that gets tasks started is not being neglected, however old it is. */
  long waitingSince() {
    long since = Math.max(job.eligibleMillis(), heldUntilMillis);
    return job.array() == null ? since : Math.max(since, job.array().lastStartMillis());
  }

  private static int byArrival(Candidate one, Candidate other) {
    int order = Long.compare(one.job.id(), other.job.id());
    return order != 0 ? order : Integer.compare(one.choice(), other.choice());
  }

  private int choice() {
    return job.spec().partitions().indexOf(eligible.partition().name());
  }
}
