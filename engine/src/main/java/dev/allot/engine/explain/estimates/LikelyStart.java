package dev.allot.engine.explain.estimates;

/**
 * An estimate of a job's start, with a range that is right for four jobs in five.
 *
 * @param samples how many earlier guesses the range rests on
 */
public record LikelyStart(long millis, long earlyMillis, long lateMillis, int samples) {
  /** The range knows only how other guesses erred, and not what this job is barred from. */
  public LikelyStart notBefore(long firstMillis) {
    return new LikelyStart(
        Math.max(millis, firstMillis),
        Math.max(earlyMillis, firstMillis),
        Math.max(lateMillis, firstMillis),
        samples);
  }
}
