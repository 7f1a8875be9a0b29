package dev.allot.engine.model.policy;

import dev.allot.engine.model.jobs.Rank;
import dev.allot.engine.model.resources.Limits;
import dev.allot.engine.model.resources.Resources;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.Set;

/**
 * A quality of service, with its priority, tier and limits.
 *
 * @param usageFactor what its jobs' charges are multiplied by
 * @param preempts the QOS whose jobs give way to this one's. It does not order the queue.
 */
@RecordBuilder
public record Qos(
    String name,
    Rank rank,
    AccessList access,
    long maxSeconds,
    Limits limits,
    double usageFactor,
    Set<String> preempts,
    Set<Flag> flags)
    implements QosBuilder.With {
  /** The ways in which a QOS departs from the usual. */
  public enum Flag {
    BUDGET_DECAYS,
    /** A job that breaks any limit all by itself is refused. */
    DENY_ON_LIMIT,
    /** Such a job is never refused. */
    WAIT_ON_LIMIT,
    OVER_PARTITION_QOS,
    OVER_ACCOUNT_LIMITS,
    OVER_PARTITION_MAX_TIME,
    OVER_PARTITION_MAX_NODES,
    OVER_PARTITION_MIN_NODES,
    REQUIRES_RESERVATION
  }

  /** One with no limits but on what is held at once, which names no other QOS to preempt. */
  public Qos(
      String name,
      Rank rank,
      AccessList access,
      long maxSeconds,
      Resources perJob,
      Resources perUser,
      Resources perAccount,
      double usageFactor) {
    this(
        name,
        rank,
        access,
        maxSeconds,
        Limits.NONE
            .with(Limits.Kind.PER_JOB, perJob)
            .with(Limits.Kind.PER_USER, perUser)
            .with(Limits.Kind.PER_ACCOUNT, perAccount),
        usageFactor,
        Set.of(),
        Set.of());
  }

  public static Qos unlimited(String name, Rank rank) {
    return new Qos(name, rank, AccessList.EVERYONE, 0, Limits.NONE, 1, Set.of(), Set.of());
  }

  public boolean has(Flag flag) {
    return flags.contains(flag);
  }
}
