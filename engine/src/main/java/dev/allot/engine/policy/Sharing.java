package dev.allot.engine.policy;

import dev.allot.engine.resources.Request;

/**
 * How a partition's jobs share nodes.
 *
 * @param tolerance with Spread-n-Share, a profiled job is expected to take at most its time on
 *     whole, compact nodes divided by this
 */
public record Sharing(Mode mode, double tolerance) {
  public static final double DEFAULT_TOLERANCE = 0.9;
  public static final Sharing DEFAULT = new Sharing(Mode.COMPACT_SHARE, DEFAULT_TOLERANCE);

  /** The policies of placement. */
  public enum Mode {
    COMPACT_EXCLUSIVE,
    COMPACT_SHARE,
    SPREAD_N_SHARE
  }

  public boolean spreads() {
    return mode == Mode.SPREAD_N_SHARE;
  }

  /** The request as it counts here, where all jobs may get whole nodes. */
  public Request applyTo(Request request) {
    return mode == Mode.COMPACT_EXCLUSIVE ? request.edit().exclusive(true).done() : request;
  }
}
