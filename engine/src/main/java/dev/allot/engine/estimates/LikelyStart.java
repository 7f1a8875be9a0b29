package dev.allot.engine.estimates;

/**
 * A start, and the range that holds for four jobs in five.
 *
 * @param samples how many earlier guesses the range rests on
 */
public record LikelyStart(long millis, long earlyMillis, long lateMillis, int samples) {}
