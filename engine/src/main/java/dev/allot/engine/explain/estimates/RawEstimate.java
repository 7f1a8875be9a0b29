package dev.allot.engine.explain.estimates;

import dev.allot.engine.model.jobs.JobSpec;
import java.util.Arrays;

/**
 * A job's wait as simulations of the queue predict it, before a range is put around it. Its error
 * is measured on a logarithmic scale, in units that grow with how much the simulations disagreed.
 *
 * @param millis when it was made
 * @param kind guesses of one kind err alike
 */
public record RawEstimate(long millis, long waitMillis, int kind, double unit) {
  private static final long[] KIND_BOUNDS_MILLIS = {600_000, 3_600_000, 14_400_000};
  static final int KINDS = 2 * (KIND_BOUNDS_MILLIS.length + 1);

  /** Keeps waits of seconds from counting as far apart. */
  private static final double FLOOR_MILLIS = 60_000;

  /** Those who are over target are overtaken by jobs yet to come, which no rollout has. */
  static RawEstimate of(long nowMillis, long[] sortedWaits, boolean overTarget) {
    long median = sortedWaits[sortedWaits.length / 2];
    int size = (int) Arrays.stream(KIND_BOUNDS_MILLIS).filter(bound -> bound <= median).count();
    double spread = log(sortedWaits[sortedWaits.length - 1]) - log(sortedWaits[0]);
    return new RawEstimate(nowMillis, median, 2 * size + (overTarget ? 1 : 0), (1 + spread) / 2);
  }

  double error(long startMillis) {
    return (log(Math.max(0, startMillis - millis)) - log(waitMillis)) / unit;
  }

  long startWith(double error) {
    double wait = StrictMath.exp(log(waitMillis) + error * unit) - FLOOR_MILLIS;
    return millis + Math.clamp(Math.round(wait), 0, JobSpec.HORIZON_SECONDS * 1000);
  }

  private static double log(long waitMillis) {
    return StrictMath.log(waitMillis + FLOOR_MILLIS);
  }
}
