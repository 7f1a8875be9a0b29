package dev.allot.engine.model.jobs;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a run really used, as its node measured it.
 *
 * @param memoryKills how many of its processes were killed for memory
 * @param gpuMillis how long its GPUs were busy, added up, if they were sampled
 */
public record MeasuredUsage(
    long userMicros,
    long systemMicros,
    long peakBytes,
    int memoryKills,
    List<CachePoint> cachePoints,
    @Nullable Long gpuMillis) {
  public MeasuredUsage {
    cachePoints = List.copyOf(cachePoints);
  }

  /** The mean of some measurements with so many ways of its first node's cache. */
  public record CachePoint(int ways, double speed, long bandwidthMb, int samples) {}

  public MeasuredUsage withGpuMillis(@Nullable Long busy) {
    return new MeasuredUsage(userMicros, systemMicros, peakBytes, memoryKills, cachePoints, busy);
  }
}
