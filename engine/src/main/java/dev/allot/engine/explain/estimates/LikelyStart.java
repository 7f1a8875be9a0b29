package dev.allot.engine.explain.estimates;

/**
 * An estimate of a job's start, with a range that is right for four jobs in five.
 *
 * @param samples how many earlier guesses the range rests on
 * @param rough whether it rests on so little that the range promises nothing
 */
public record LikelyStart(
    long millis, long earlyMillis, long lateMillis, int samples, boolean rough) {
  /** The range knows only how other guesses erred, and not what this job is barred from. */
  public LikelyStart notBefore(long firstMillis) {
    return new LikelyStart(
        Math.max(millis, firstMillis),
        Math.max(earlyMillis, firstMillis),
        Math.max(lateMillis, firstMillis),
        samples,
        rough);
  }

  /**
   * Only jobs that are yet to come can put a start after the planned one.
   *
   * @param expectsNewJobs whether the range may allow for that
   */
  public LikelyStart by(long plannedMillis, boolean expectsNewJobs) {
    return new LikelyStart(
        Math.min(millis, plannedMillis),
        Math.min(earlyMillis, plannedMillis),
        expectsNewJobs ? lateMillis : Math.min(lateMillis, plannedMillis),
        samples,
        rough);
  }

  /** For when little is known of the jobs in the way, which may well run to their limits. */
  public LikelyStart roughUpTo(long plannedMillis) {
    return new LikelyStart(millis, earlyMillis, Math.max(lateMillis, plannedMillis), samples, true);
  }
}
