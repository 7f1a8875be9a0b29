package dev.allot.engine.model.policy;

import dev.allot.engine.model.jobs.Rank;
import dev.allot.engine.model.resources.Resources;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.Set;

/**
 * A quality of service, with its priority, tier and limits. Each limit is on a resource, or on
 * {@link #NODES}, {@link #RUNNING} or {@link #SUBMITTED}. Whatever is not named has no limit.
 *
 * @param preempts the QOS whose jobs give way to this one's. It does not order the queue.
 * @param usageFactor what its jobs' charges are multiplied by
 */
@RecordBuilder
public record Qos(
    String name,
    Rank rank,
    AccessList access,
    long maxSeconds,
    Resources perJob,
    Resources perUser,
    Resources perAccount,
    double usageFactor,
    Set<String> preempts)
    implements QosBuilder.With {
  /** A node counts once for each job on it. */
  public static final String NODES = "nodes";

  public static final String RUNNING = "running";

  /** Jobs and array tasks that are pending or running. */
  public static final String SUBMITTED = "submitted";

  /** One that names no other QOS to preempt. */
  public Qos(
      String name,
      Rank rank,
      AccessList access,
      long maxSeconds,
      Resources perJob,
      Resources perUser,
      Resources perAccount,
      double usageFactor) {
    this(name, rank, access, maxSeconds, perJob, perUser, perAccount, usageFactor, Set.of());
  }

  public static Qos unlimited(String name, Rank rank) {
    return new Qos(
        name, rank, AccessList.EVERYONE, 0, Resources.NONE, Resources.NONE, Resources.NONE, 1);
  }

  public boolean hasLimits() {
    return !perJob.isEmpty() || !perUser.isEmpty() || !perAccount.isEmpty();
  }
}
