package dev.allot.engine.explain;

import dev.allot.engine.placement.Shortfall;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One thing that keeps a job from starting.
 *
 * @param lack for want of room, how much
 * @param holders who has the rest, the largest first
 * @param jobIds the jobs in the way
 */
public record Blocker(
    Kind kind, String message, @Nullable Shortfall lack, List<Holder> holders, List<Long> jobIds) {
  /** What sort of thing it is. */
  public enum Kind {
    HOLD,
    DEPENDENCY,
    BEGIN_TIME,
    /** A limit that other jobs use up. */
    LIMIT,
    NOT_ALLOWED,
    PAUSED,
    OUTAGE,
    RESERVATION,
    /** Running jobs hold what it needs. */
    ROOM,
    /** What is free, or will be, goes to other waiting jobs. */
    PRIORITY
  }

  /** Running jobs that hold so much. Those that the viewer may not know of have empty names. */
  public record Holder(String account, String user, int jobs, long amount) {}

  static Blocker plain(Kind kind, String message) {
    return new Blocker(kind, message, null, List.of(), List.of());
  }
}
