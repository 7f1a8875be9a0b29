package dev.allot.engine.queue;

import dev.allot.engine.model.jobs.Job;
import dev.allot.engine.priority.Priorities;
import dev.allot.engine.queue.eligibility.EligiblePartition;

/**
 * A waiting job that a pass may start in one particular partition.
 *
 * @param precedence compared before the priority; 0 unless shares come first
 * @param basePriority its priority without the points for waiting and for being small or short
 */
record Candidate(
    ClassQueue classQueue,
    EligiblePartition eligible,
    Job job,
    double precedence,
    double priority,
    double basePriority) {
  static Candidate of(
      ClassQueue classQueue,
      EligiblePartition eligible,
      Job job,
      Priorities priorities,
      long nowMillis) {
    Priorities.Base base = eligible.base();
    double share = priorities.sharePoints(eligible.member(), eligible.ranking());
    double priority =
        base.points() + share + priorities.waitPoints(job.spec(), nowMillis - job.eligibleMillis());
    return priorities.putSharesFirst()
        ? new Candidate(
            classQueue,
            eligible,
            job,
            base.precedence() + share,
            priority,
            base.precedence() + share)
        : new Candidate(classQueue, eligible, job, 0, priority, base.basePriority() + share);
  }

  static int byPriority(Candidate one, Candidate other) {
    int order = Double.compare(other.precedence, one.precedence);
    order = order != 0 ? order : Double.compare(other.priority, one.priority);
    order = order != 0 ? order : Long.compare(one.job.eligibleMillis(), other.job.eligibleMillis());
    return order != 0 ? order : byArrival(one, other);
  }

  static int byWaitingTime(Candidate one, Candidate other) {
    int order = Long.compare(one.waitingSince(), other.waitingSince());
    return order != 0 ? order : byArrival(one, other);
  }

  /** An array that gets tasks started is not being neglected, however old it is. */
  long waitingSince() {
    return job.array() == null
        ? job.eligibleMillis()
        : Math.max(job.eligibleMillis(), job.array().lastStartMillis());
  }

  private static int byArrival(Candidate one, Candidate other) {
    int order = Long.compare(one.job.id(), other.job.id());
    return order != 0 ? order : Integer.compare(one.choice(), other.choice());
  }

  private int choice() {
    return job.spec().partitions().indexOf(eligible.partition().name());
  }
}
