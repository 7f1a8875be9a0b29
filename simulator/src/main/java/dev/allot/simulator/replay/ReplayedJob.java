package dev.allot.simulator.replay;

import dev.allot.simulator.workload.LoggedJob;
import java.util.List;

/**
 * A job of the log, with the second at which the replay started it.
 *
 * @param start that of its last attempt, if it was requeued
 * @param spread how far apart its nodes were, in the machine's measure
 * @param standing of its account, when it was submitted
 * @param pieces each period in which it ran if it was ever preempted, and otherwise none
 */
public record ReplayedJob(
    LoggedJob job, long start, int nodes, double spread, Standing standing, List<Span> pieces) {
  /** A period, in the log's seconds. */
  public record Span(long from, long to) {}

  /**
   * A run shorter than this counts as this long, or the shortest jobs would outweigh all others.
   */
  private static final double SLOWDOWN_BOUND_SECONDS = 10;

  public long end() {
    return pieces.isEmpty() ? start + job.run() : pieces.getLast().to();
  }

  /** The periods in which it held its processors. */
  public List<Span> runs() {
    return pieces.isEmpty() ? List.of(new Span(start, end())) : pieces;
  }

  /** Time spent suspended, or on a run that was thrown away, counts as waiting. */
  public long waited() {
    return end() - job.run() - job.submit();
  }

  public double boundedSlowdown() {
    return Math.max(
        1, (waited() + job.run()) / Math.max((double) job.run(), SLOWDOWN_BOUND_SECONDS));
  }
}
