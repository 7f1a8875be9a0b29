package dev.allot.engine.queue;

import java.util.HashSet;
import java.util.Set;

/**
 * Remembers how far down the queue passes have come, when it is too long for one pass. Each pass
 * begins with the jobs of the highest priority, and then skips those that an earlier pass has
 * already tried.
 */
public final class ScanPosition {
  /** Leaves the writer time for events between two passes that use up their budget. */
  private static final long REST_MILLIS = 1000;

  private record Place(ClassQueue classQueue, String partition) {}

  private final Set<Place> tried = new HashSet<>();

  /** From when the jobs already tried might fare better. */
  private long staleMillis = Long.MAX_VALUE;

  /** Something has happened that may let a job start that was tried. */
  public void invalidate() {
    staleMillis = tried.isEmpty() ? Long.MAX_VALUE : Long.MIN_VALUE;
  }

  boolean hasTried(Candidate candidate) {
    return tried.contains(placeOf(candidate));
  }

  void noteTried(Candidate candidate) {
    tried.add(placeOf(candidate));
  }

  /**
   * When the next pass is due.
   *
   * @param finished whether this one came to the end of the queue
   * @param wakeMillis when it would be due if this one had looked at every job
   */
  long endPass(boolean finished, long wakeMillis, long nowMillis) {
    boolean again = !finished || staleMillis <= nowMillis;
    long next = Math.min(wakeMillis, staleMillis > nowMillis ? staleMillis : Long.MAX_VALUE);
    if (finished) {
      tried.clear();
    }
    staleMillis = tried.isEmpty() ? Long.MAX_VALUE : Math.min(staleMillis, wakeMillis);
    return again ? Math.min(next, nowMillis + REST_MILLIS) : next;
  }

  private static Place placeOf(Candidate candidate) {
    return new Place(candidate.classQueue(), candidate.eligible().partition().name());
  }
}
