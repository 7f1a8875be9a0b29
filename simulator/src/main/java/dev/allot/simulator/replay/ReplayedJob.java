package dev.allot.simulator.replay;

import dev.allot.simulator.workload.LoggedJob;

/**
 * A job of the log, with the second at which the replay started it.
 *
 * @param spread how far apart its nodes were, in the machine's measure
 * @param standing of its account, when it was submitted
 */
public record ReplayedJob(LoggedJob job, long start, int nodes, double spread, Standing standing) {
  /**
   * A run shorter than this counts as this long, or the shortest jobs would outweigh all others.
   */
  private static final double SLOWDOWN_BOUND_SECONDS = 10;

  public long end() {
    return start + job.run();
  }

  public long waited() {
    return start - job.submit();
  }

  public double boundedSlowdown() {
    return Math.max(
        1, (waited() + job.run()) / Math.max((double) job.run(), SLOWDOWN_BOUND_SECONDS));
  }
}
