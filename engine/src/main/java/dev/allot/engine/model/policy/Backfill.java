package dev.allot.engine.model.policy;

import io.soabase.recordbuilder.core.RecordBuilder;

/**
 * The settings that say which waiting jobs get a planned start, which no job behind them may delay.
 *
 * <p>The jobs of the highest priority get one. So does the oldest job of each partition, for the
 * time at which it reaches the overtaking limit, or as soon as possible after that. The settings
 * call that limit "patience". It is a fraction of the longest recent wait, so one setting suits
 * both clusters where jobs wait for hours and those where they wait for weeks.
 *
 * @param depth how many jobs of the highest priority, in each partition
 * @param windowSeconds if not 0, a start that is further off than this is kept only from jobs with
 *     a lower base priority. Being small or short does not count for that, so nodes do not stand
 *     idle for hours just because a wide job happens to be brief.
 * @param guardOldest whether the oldest job has its planned start
 * @param shareTolerance how far an account with jobs waiting for the longest overtaking limit may
 *     be under its target, as a part of all usage, before those over theirs are kept out of gaps; 0
 *     for any distance
 */
@RecordBuilder
public record Backfill(
    int depth,
    long windowSeconds,
    boolean guardOldest,
    double patienceShare,
    long minPatienceSeconds,
    long maxPatienceSeconds,
    double shareTolerance)
    implements BackfillBuilder.With {
  public static final Backfill DEFAULT =
      new Backfill(1, 3600, true, 0.55, 3600, 7 * 24 * 3600, 0.01);

  /** Only the job at the head of the queue has a planned start. */
  public static final Backfill EASY = new Backfill(1, 0, false, 0, 0, 0, 0);

  /** Jobs start in arrival order, and priority orders only those that fill the gaps. */
  public static final Backfill OLDEST_FIRST = new Backfill(0, 0, true, 0, 0, 0, 0);
}
