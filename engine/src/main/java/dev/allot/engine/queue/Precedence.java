package dev.allot.engine.queue;

import dev.allot.engine.model.jobs.Job;
import dev.allot.engine.model.jobs.JobSpec;
import dev.allot.engine.model.policy.Partition;
import dev.allot.engine.model.policy.Qos;
import dev.allot.engine.priority.Priorities;
import java.util.List;

/**
 * Why one waiting job comes before another.
 *
 * @param because to follow "it comes first because", of the job that does
 */
public record Precedence(Job job, Cause cause, String because) {
  /** The rule that decides. */
  public enum Cause {
    TIER,
    /** Its QOS may preempt the other's. */
    PREEMPTION,
    OVERDUE,
    /** The other's account, or its owner, has got too far ahead of its share. */
    ALLOWANCE,
    /** The priority of a partition or a QOS. */
    RANK,
    NICE,
    FAIR_SHARE,
    AGE,
    SIZE,
    BREVITY
  }

  static Precedence of(
      Candidate first, Candidate second, SchedulingPass.Inputs in, long nowMillis) {
    Job job = first.job();
    Partition partition = first.eligible().partition();
    Qos qos = first.eligible().qos();
    if (partition.rank().tier() > second.eligible().partition().rank().tier()) {
      return new Precedence(
          job, Cause.TIER, "its partition, " + partition.name() + ", has a higher tier");
    } else if (qos.rank().tier() > second.eligible().qos().rank().tier()) {
      return new Precedence(job, Cause.TIER, "its QOS, " + qos.name() + ", has a higher tier");
    } else if (JobsAhead.mayPreempt(first, second)) {
      return new Precedence(
          job, Cause.PREEMPTION, "its QOS, " + qos.name() + ", may preempt this job");
    } else if (second.overdrawn() && !first.overdrawn()) {
      return new Precedence(
          job,
          Cause.ALLOWANCE,
          "this job's owner or account has used up its allowance beyond its share");
    } else if (JobsAhead.isOverdue(first, in, nowMillis)) {
      return new Precedence(job, Cause.OVERDUE, "it has waited so long that it is overdue");
    }
    String lead =
        !first.overdrawn()
            ? greatestLead(first, second, in.priorities(), nowMillis)
            : first.share() > second.share() ? "fairShare" : "";
    return switch (lead) {
      case "nice" -> new Precedence(job, Cause.NICE, "its nice value is lower");
      case "partition" ->
          new Precedence(
              job, Cause.RANK, "its partition, " + partition.name() + ", has a higher priority");
      case "qos" ->
          new Precedence(job, Cause.RANK, "its QOS, " + qos.name() + ", has a higher priority");
      case "fairShare" -> new Precedence(job, Cause.FAIR_SHARE, "it ranks higher by fair share");
      case "size" -> new Precedence(job, Cause.SIZE, "its size is favoured");
      case "brevity" ->
          new Precedence(
              job,
              Cause.BREVITY,
              JobSpec.plannedMillis(job.spec().limitSeconds())
                      < JobSpec.plannedMillis(second.job().spec().limitSeconds())
                  ? "its time limit is shorter"
                  : "it is guessed to be short, from recent runs");
      case "expansion" -> new Precedence(job, Cause.AGE, "it has waited longer for its time limit");
      default -> new Precedence(job, Cause.AGE, "it came earlier");
    };
  }

  /**
   * The name of the part of the priority in which the first leads most; empty if it does in none.
   */
  private static String greatestLead(
      Candidate first, Candidate second, Priorities priorities, long nowMillis) {
    List<Priorities.Factor> theirs = factors(first, priorities, nowMillis);
    List<Priorities.Factor> own = factors(second, priorities, nowMillis);
    double most = Math.max(0, (double) second.job().spec().nice() - first.job().spec().nice());
    String name = most > 0 ? "nice" : "";
    for (int i = 0; i < own.size(); i++) {
      double lead = theirs.get(i).points() - own.get(i).points();
      if (lead > most) {
        most = lead;
        name = own.get(i).name();
      }
    }
    return name;
  }

  private static List<Priorities.Factor> factors(
      Candidate candidate, Priorities priorities, long nowMillis) {
    return priorities.factors(
        candidate.job().spec(),
        candidate.eligible().partition().rank(),
        candidate.eligible().qos().rank(),
        candidate.eligible().pool().capacity(),
        nowMillis - candidate.job().eligibleMillis(),
        nowMillis);
  }
}
