package dev.allot.engine.model.accounts;

/**
 * The exponential decay of past usage. It is calculated by a formula and not in steps, so the
 * result does not depend on when, in what order or in how many pieces usage is reported.
 */
public record Decay(long halfLifeMillis) {
  public static final Decay WEEK = new Decay(7 * 24 * 3600 * 1000L);

  private static final double LN_2 = StrictMath.log(2);

  /** What is left of 1 after so long. */
  public double over(long millis) {
    return StrictMath.exp(-LN_2 * millis / halfLifeMillis);
  }

  /**
   * What a rate of 1 from one time to another amounts to at a third, in seconds. It is negative if
   * it runs backwards.
   */
  public double accrued(long fromMillis, long toMillis, long atMillis) {
    return -steadySeconds()
        * over(atMillis - toMillis)
        * StrictMath.expm1(-LN_2 * (toMillis - fromMillis) / halfLifeMillis);
  }

  /** Where the usage of a steady rate of 1 settles. */
  public double steadySeconds() {
    return halfLifeMillis / 1000.0 / LN_2;
  }
}
