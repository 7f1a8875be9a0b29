package dev.allot.engine.explain;

import dev.allot.engine.model.jobs.Job;
import dev.allot.engine.placement.Shortfall;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One thing that keeps a job from starting.
 *
 * @param lack for want of room, how much
 * @param resource what the holders' amounts are of
 * @param holders who has the rest, the largest first
 * @param jobs those in the way
 */
public record Blocker(
    Kind kind,
    String message,
    @Nullable Shortfall lack,
    String resource,
    List<Holder> holders,
    List<Named> jobs) {
  /** What sort of thing it is. */
  public enum Kind {
    HOLD,
    DEPENDENCY,
    BEGIN_TIME,
    /** A limit that other jobs use up. */
    LIMIT,
    /** What has been spent of a budget leaves too little. */
    BUDGET,
    /** The same for a budget whose spending fades. */
    DECAYING_BUDGET,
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

  /** A job, with the name that users know it by. A task that waits has its array's id. */
  public record Named(long id, String label) {
    static Named of(Job job) {
      return new Named(job.id(), job.label());
    }
  }

  static Blocker plain(Kind kind, String message) {
    return by(kind, message, List.of());
  }

  static Blocker by(Kind kind, String message, List<Named> jobs) {
    return new Blocker(kind, message, null, "", List.of(), jobs);
  }

  public List<Long> jobIds() {
    return jobs.stream().map(Named::id).toList();
  }
}
