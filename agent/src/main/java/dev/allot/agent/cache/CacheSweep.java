package dev.allot.agent.cache;

import dev.allot.api.v1.CachePoint;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;
import java.util.SortedMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.stream.Stream;

/**
 * Measures how a run's speed depends on its cache, by cycling through several amounts of it. The
 * run must have the node to itself.
 */
final class CacheSweep implements Runnable {
  /** What a sweep does to its run's group. Each throws once the run is over. */
  interface Subject {
    void narrow(int ways) throws IOException;

    OptionalLong trafficBytes() throws IOException;
  }

  private static final System.Logger LOG = System.getLogger(CacheSweep.class.getName());
  private static final List<Integer> NARROW = List.of(8, 4, 2);

  /** A new mask evicts nothing, so the cache takes a moment to follow it. */
  private static final Duration SETTLE = Duration.ofSeconds(1);

  private static final Duration SAMPLE = Duration.ofSeconds(4);
  private final Subject subject;
  private final List<Integer> cpus;
  private final CpuCounters counters;
  private final List<Integer> widths;
  private final SortedMap<Integer, CachePoint> points = new ConcurrentSkipListMap<>();

  CacheSweep(Subject subject, List<Integer> cpus, CpuCounters counters, int ways, int leastBits) {
    this.subject = subject;
    this.cpus = cpus;
    this.counters = counters;
    this.widths =
        Stream.concat(
                Stream.of(ways),
                NARROW.stream().filter(width -> width >= leastBits && width < ways))
            .toList();
  }

  /** The means so far, by rising ways. */
  List<CachePoint> points() {
    return List.copyOf(points.values());
  }

  @Override
  public void run() {
    try {
      // Without counters a narrower cache would only slow the run, so its bandwidth alone is
      // measured.
      boolean counted = counters.instructionsPerCycle(cpus, SETTLE) > 0;
      for (int step = 0; ; step = (step + 1) % widths.size()) {
        sample(counted ? widths.get(step) : 0);
      }
    } catch (IOException e) {
      LOG.log(System.Logger.Level.DEBUG, "A sweep of the cache has ended", e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void sample(int ways) throws IOException, InterruptedException {
    if (ways > 0) {
      subject.narrow(ways);
      counters.instructionsPerCycle(cpus, SETTLE);
    }
    OptionalLong before = subject.trafficBytes();
    double speed = counters.instructionsPerCycle(cpus, SAMPLE);
    OptionalLong after = subject.trafficBytes();
    long bandwidthMb =
        before.isPresent() && after.isPresent()
            ? Math.max(0, after.getAsLong() - before.getAsLong()) / SAMPLE.toSeconds() / 1_000_000
            : 0;
    if (ways > 0 ? speed > 0 : bandwidthMb > 0) {
      CachePoint mean = points.getOrDefault(ways, CachePoint.getDefaultInstance());
      int samples = mean.getSamples() + 1;
      points.put(
          ways,
          CachePoint.newBuilder()
              .setWays(ways)
              .setSamples(samples)
              .setSpeed(ways == 0 ? 0 : mean.getSpeed() + (speed - mean.getSpeed()) / samples)
              .setBandwidthMb(
                  mean.getBandwidthMb() + (bandwidthMb - mean.getBandwidthMb()) / samples)
              .build());
    }
  }
}
