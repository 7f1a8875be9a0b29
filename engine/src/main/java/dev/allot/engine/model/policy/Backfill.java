package dev.allot.engine.model.policy;

/**
 * Which waiting jobs are promised a start that no job behind them may delay.
 *
 * <p>Besides the jobs of the highest priority, the oldest job of each partition is promised to
 * start once it has waited for the cluster's patience, or as soon after as it can. The patience is
 * a share of the longest recent wait, so the same setting suits clusters whose waits are hours or
 * weeks.
 *
 * @param depth how many jobs of the highest priority, in each partition
 * @param windowSeconds if not 0, a start that is further off than this is kept only from jobs with
 *     a lesser claim. Being small or short earns no claim, so nodes do not stand idle for hours
 *     just because a wide job happens to be brief.
 * @param guardOldest whether the oldest job has its promise
 * @param shareTolerance how far an account with jobs waiting for the longest patience may be under
 *     its target, as a part of all usage, before those over theirs are kept out of gaps; 0 for any
 *     distance
 */
public record Backfill(
    int depth,
    long windowSeconds,
    boolean guardOldest,
    double patienceShare,
    long minPatienceSeconds,
    long maxPatienceSeconds,
    double shareTolerance) {
  public static final Backfill DEFAULT =
      new Backfill(1, 3600, true, 0.55, 3600, 7 * 24 * 3600, 0.01);

  /** Only the job at the head of the queue has a promise. */
  public static final Backfill EASY = new Backfill(1, 0, false, 0, 0, 0, 0);

  /** Jobs start in arrival order, and priority orders only those that fill the gaps. */
  public static final Backfill OLDEST_FIRST = new Backfill(0, 0, true, 0, 0, 0, 0);
}
