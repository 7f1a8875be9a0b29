package dev.allot.engine.model.policy;

import io.soabase.recordbuilder.core.RecordBuilder;

/**
 * The settings that say which waiting jobs get a planned start, which no job behind them may delay.
 *
 * <p>The jobs of the highest priority get one. So does the oldest job of each partition, for the
 * time at which it reaches the overtaking limit and is overdue. The settings call that limit
 * "patience". It is a fraction of the longest recent wait, so one setting suits both clusters where
 * jobs wait for hours and those where they wait for weeks.
 *
 * @param depth how many jobs of the highest priority, in each partition
 * @param guardOldest whether the oldest job has its planned start
 * @param shareTolerance how far an account may get ahead of its share while jobs are overdue, as a
 *     part of a year of the whole partition; 0 for any distance
 */
@RecordBuilder
public record Backfill(
    int depth,
    boolean guardOldest,
    double patienceShare,
    long minPatienceSeconds,
    long maxPatienceSeconds,
    double shareTolerance)
    implements BackfillBuilder.With {
  public static final Backfill DEFAULT =
      new Backfill(1, true, 0.6, 12 * 3600, 7 * 24 * 3600, 0.015);

  /** Only the job at the head of the queue has a planned start. */
  public static final Backfill EASY = new Backfill(1, false, 0, 0, 0, 0);

  /** Jobs start in arrival order, and priority orders only those that fill the gaps. */
  public static final Backfill OLDEST_FIRST = new Backfill(0, true, 0, 0, 0, 0);
}
