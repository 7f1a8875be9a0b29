package dev.allot.engine.model.policy;

import dev.allot.engine.model.jobs.Rank;
import dev.allot.engine.model.resources.Resources;

/**
 * A quality of service: a rank, and limits. A limit is a quantity of a resource, or of {@link
 * #NODES}, {@link #RUNNING} or {@link #SUBMITTED}; what is not named has none.
 *
 * @param usageFactor what its jobs' charges are multiplied by
 */
public record Qos(
    String name,
    Rank rank,
    AccessList access,
    long maxSeconds,
    Resources perJob,
    Resources perUser,
    Resources perAccount,
    double usageFactor) {
  /** A node counts once for each job on it. */
  public static final String NODES = "nodes";

  public static final String RUNNING = "running";

  /** Jobs and array tasks that are pending or running. */
  public static final String SUBMITTED = "submitted";

  public static Qos unlimited(String name, Rank rank) {
    return new Qos(
        name, rank, AccessList.EVERYONE, 0, Resources.NONE, Resources.NONE, Resources.NONE, 1);
  }

  public boolean hasLimits() {
    return !perJob.isEmpty() || !perUser.isEmpty() || !perAccount.isEmpty();
  }
}
