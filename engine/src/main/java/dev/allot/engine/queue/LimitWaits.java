package dev.allot.engine.queue;

import java.util.Collections;
import java.util.HashMap;
import java.util.Map;

/**
 * Until when a limit last held each class of jobs back. That time does not count as waiting, since
 * no one overtook them. Otherwise a user who is always at a limit would go first whenever one of
 * their jobs ended, and undo every start that had been planned meanwhile.
 */
public final class LimitWaits {
  private static final long STILL_HELD = Long.MAX_VALUE;

  private Map<JobClass, Long> former = Map.of();
  private Map<JobClass, Long> noted = new HashMap<>();

  /** What the last pass knew. It does not change. */
  public Map<JobClass, Long> known() {
    return former;
  }

  /** Goes on from what the engine of which this one is a copy knew. */
  public void adopt(Map<JobClass, Long> known) {
    former = known;
  }

  /** 0 if no limit has held it. */
  long heldUntil(JobClass jobClass, long nowMillis) {
    return former.isEmpty() ? 0 : Math.min(nowMillis, former.getOrDefault(jobClass, 0L));
  }

  void note(JobClass jobClass, boolean held, long nowMillis) {
    long until = held ? STILL_HELD : heldUntil(jobClass, nowMillis);
    if (until > 0) {
      noted.put(jobClass, until);
    }
  }

  /** Every class of this pass has been noted. */
  void endNotes() {
    former = Collections.unmodifiableMap(noted);
    noted = new HashMap<>();
  }
}
