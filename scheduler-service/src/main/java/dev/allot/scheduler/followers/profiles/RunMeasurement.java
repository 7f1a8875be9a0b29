package dev.allot.scheduler.followers.profiles;

import com.google.common.math.IntMath;
import dev.allot.api.v1.CachePoint;
import dev.allot.api.v1.Profile;
import dev.allot.api.v1.ProfileScale;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * What one run on whole nodes adds to its program's profile.
 *
 * @param deliberate whether it was a profiling run
 * @param points by rising ways
 */
record RunMeasurement(
    int scale, int nodes, boolean deliberate, double seconds, List<CachePoint> points) {
  /**
   * The past never outweighs a run by more than this, so a profile follows a program that changes.
   */
  private static final int REMEMBERED_RUNS = 19;

  /** Scales of another compact size are of other hardware. Only a profiling run replaces them. */
  Profile appliedTo(Profile known) {
    SortedMap<Integer, ProfileScale> scales = new TreeMap<>();
    for (ProfileScale one : known.getScalesList()) {
      if (ProfileChecks.compactNodes(one) == nodes / scale) {
        scales.put(one.getScale(), one);
      } else if (!deliberate) {
        return known;
      }
    }
    scales.put(scale, refined(scales.getOrDefault(scale, ProfileScale.getDefaultInstance())));
    return known.toBuilder().clearScales().addAllScales(scales.values()).build();
  }

  private ProfileScale refined(ProfileScale known) {
    ProfileScale.Builder next =
        known.toBuilder()
            .setScale(scale)
            .setNodes(nodes)
            .clearPoints()
            .addAllPoints(merged(known.getPointsList()));
    return next.setSeconds(
            mean(known.getSeconds(), Math.min(known.getRuns(), REMEMBERED_RUNS), unswept(), 1))
        .setRuns(IntMath.saturatedAdd(known.getRuns(), 1))
        .build();
  }

  /**
   * Its time had it had all of the cache throughout. Each sample lasts equally long, and a node
   * that cannot measure speed does not narrow the cache.
   */
  private double unswept() {
    if (points.size() < 2 || points.stream().anyMatch(point -> point.getSpeed() == 0)) {
      return seconds;
    }
    double work = points.stream().mapToDouble(point -> point.getSpeed() * samples(point)).sum();
    double samples = points.stream().mapToDouble(RunMeasurement::samples).sum();
    return seconds * Math.min(1, work / samples / points.getLast().getSpeed());
  }

  private List<CachePoint> merged(List<CachePoint> known) {
    if (points.isEmpty() || (points.size() == 1 && known.size() > 1)) {
      return known;
    }
    SortedMap<Integer, CachePoint> byWays = new TreeMap<>();
    for (CachePoint point : known) {
      // Points that were not measured may have their speeds in another unit.
      if (point.getSamples() > 0 && (point.getWays() == 0) == (points.getFirst().getWays() == 0)) {
        byWays.put(point.getWays(), point);
      }
    }
    for (CachePoint point : points) {
      byWays.merge(
          point.getWays(),
          point.toBuilder().setSamples(samples(point)).build(),
          RunMeasurement::joined);
    }
    return List.copyOf(byWays.values());
  }

  private static CachePoint joined(CachePoint known, CachePoint seen) {
    long weight = Math.min(known.getSamples(), (long) REMEMBERED_RUNS * seen.getSamples());
    return known.toBuilder()
        .setSpeed(mean(known.getSpeed(), weight, seen.getSpeed(), seen.getSamples()))
        .setBandwidthMb(
            Math.round(
                mean(
                    (double) known.getBandwidthMb(),
                    weight,
                    (double) seen.getBandwidthMb(),
                    seen.getSamples())))
        .setSamples(IntMath.saturatedAdd(known.getSamples(), seen.getSamples()))
        .build();
  }

  private static int samples(CachePoint point) {
    return Math.max(1, point.getSamples());
  }

  /** A value of 0 is unknown, and does not count. */
  private static double mean(double known, long weight, double seen, int seenWeight) {
    if (known == 0 || seen == 0) {
      return known + seen;
    }
    return known + (seen - known) * seenWeight / (double) (weight + seenWeight);
  }
}
