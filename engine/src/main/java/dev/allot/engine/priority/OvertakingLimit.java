package dev.allot.engine.priority;

import dev.allot.engine.model.jobs.Job;
import dev.allot.engine.model.jobs.JobIndex;
import dev.allot.engine.model.policy.Backfill;
import org.jspecify.annotations.Nullable;

/**
 * How long the oldest waiting job may be overtaken by others. The limit is a fraction of the
 * longest recent wait. The fraction is below 1, so the limit cannot drive itself upwards. After a
 * restart, the longest wait is learnt again from the running jobs.
 */
public final class OvertakingLimit implements JobIndex {
  private static final double HALF_LIFE_MILLIS = 180 * 24 * 3600 * 1000.0;

  /** The longest recent wait, and when it ended. */
  public record Longest(double waitMillis, long notedMillis) {
    public static final Longest NONE = new Longest(0, 0);
  }

  private Longest longest = Longest.NONE;

  public Longest longest() {
    return longest;
  }

  public void adopt(Longest other) {
    longest = other;
  }

  /**
   * An array's late tasks have waited for its own earlier ones, which says nothing of the queue.
   */
  @Override
  public void change(@Nullable Job before, Job after) {
    if (after.state().holdsNodes()
        && after.task() == null
        && (before == null || before.run() == null)) {
      long start = after.presentRun().startMillis();
      if (start - after.eligibleMillis() > longestAt(start)) {
        longest = new Longest((double) (start - after.eligibleMillis()), start);
      }
    }
  }

  public long millis(Backfill backfill, long nowMillis) {
    return Math.clamp(
        Math.round(backfill.patienceShare() * longestAt(nowMillis)),
        backfill.minPatienceSeconds() * 1000,
        backfill.maxPatienceSeconds() * 1000);
  }

  private double longestAt(long millis) {
    return longest.waitMillis()
        * StrictMath.pow(0.5, Math.max(0, millis - longest.notedMillis()) / HALF_LIFE_MILLIS);
  }
}
