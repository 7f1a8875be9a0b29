package dev.allot.engine.model.policy;

import dev.allot.engine.model.resources.Request;

/**
 * How a partition's jobs share nodes.
 *
 * @param tolerance with Spread-n-Share, a profiled job is expected to take at most its time on
 *     whole, compact nodes divided by this
 * @param booksUnstatedMemory whether a job that states no memory gets its CPUs' share, or else none
 *     is set aside
 */
public record Sharing(Mode mode, double tolerance, boolean booksUnstatedMemory) {
  public Sharing(Mode mode, double tolerance) {
    this(mode, tolerance, true);
  }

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
    Request booked = withMemoryOf(request);
    return mode == Mode.COMPACT_EXCLUSIVE ? booked.withExclusive(true) : booked;
  }

  /** The request with only its memory as it counts here. */
  public Request withMemoryOf(Request request) {
    return booksUnstatedMemory || request.memory().per() != Request.Memory.Per.NOTHING
        ? request
        : request.withMemory(new Request.Memory(Request.Memory.Per.UNBOOKED, 0));
  }
}
