package dev.allot.engine.model.jobs;

import java.util.List;

/**
 * What a run really used, as its node measured it.
 *
 * @param memoryKills how many of its processes were killed for memory
 */
public record MeasuredUsage(
    long userMicros,
    long systemMicros,
    long peakBytes,
    int memoryKills,
    List<CachePoint> cachePoints) {
  public MeasuredUsage {
    cachePoints = List.copyOf(cachePoints);
  }

  /** The mean of some measurements with so many ways of its first node's cache. */
  public record CachePoint(int ways, double speed, long bandwidthMb, int samples) {}
}
