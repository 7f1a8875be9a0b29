package dev.allot.engine.priority;

import dev.allot.engine.model.accounts.Decay;

/**
 * What has been taken from an allowance, in days of a whole partition. It halves every week.
 *
 * @param millis when it was so much
 */
public record Balance(double days, long millis) {
  public static final Balance NONE = new Balance(0, 0);
  public static final double DAY_MILLIS = 24 * 3600 * 1000.0;

  public double at(long nowMillis) {
    return days == 0 ? 0 : days * Decay.WEEK.over(Math.max(0, nowMillis - millis));
  }
}
