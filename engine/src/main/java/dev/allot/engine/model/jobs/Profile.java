package dev.allot.engine.model.jobs;

import java.util.List;
import java.util.Optional;
import java.util.function.ToDoubleFunction;

/**
 * What has been measured of how a program runs with a given number of tasks. Spread-n-Share places
 * jobs by it.
 *
 * @param scales in rising order
 */
public record Profile(int tasks, int cpusPerTask, List<Scale> scales) {
  public Profile {
    scales = List.copyOf(scales);
  }

  /**
   * How it runs with a part of each node's cache.
   *
   * @param ways 0 if the cache was not divided
   * @param speed in any unit; 0 if unknown
   * @param bandwidthMb what it uses of each node, in MB/s; 0 if unknown
   */
  public record Point(int ways, double speed, long bandwidthMb) {}

  /**
   * How it runs alone on so many times more nodes than it needs.
   *
   * @param seconds with all of the cache
   * @param points by rising ways; straight lines join them
   */
  public record Scale(int scale, int nodes, double seconds, List<Point> points) {
    public Scale {
      points = List.copyOf(points);
    }

    /** Whether it is known how its speed depends on the cache. */
    public boolean hasCurve() {
      return points.size() > 1 && points.stream().allMatch(point -> point.speed > 0);
    }

    /** As a part of its best. More cache is never believed to harm. */
    public double speed(int ways) {
      if (!hasCurve()) {
        return 1;
      }
      double reached =
          Math.max(
              at(ways, Point::speed),
              points.stream()
                  .filter(point -> point.ways <= ways)
                  .mapToDouble(Point::speed)
                  .max()
                  .orElse(0));
      return reached / points.stream().mapToDouble(Point::speed).max().orElseThrow();
    }

    public long bandwidthMb(int ways) {
      return points.isEmpty() ? 0 : Math.round(at(ways, point -> (double) point.bandwidthMb));
    }

    private double at(int ways, ToDoubleFunction<Point> value) {
      Point below = points.getFirst();
      for (Point above : points) {
        if (above.ways >= ways) {
          double part =
              above.ways == below.ways
                  ? 1
                  : (double) (ways - below.ways) / (above.ways - below.ways);
          return value.applyAsDouble(below)
              + part * (value.applyAsDouble(above) - value.applyAsDouble(below));
        }
        below = above;
      }
      return value.applyAsDouble(below);
    }
  }

  public Optional<Scale> compact() {
    return scales.stream().filter(one -> one.scale == 1).findFirst();
  }

  public Optional<Scale> on(int nodes) {
    return scales.stream().filter(one -> one.nodes == nodes).findFirst();
  }

  /**
   * The time expected on shared nodes with so many ways, over that on whole, compact ones. It needs
   * scale 1.
   */
  public double timeRatio(Scale scale, int ways) {
    // A half-empty node runs at a higher clock, which is lost when others fill it.
    double lostClock =
        switch (scale.scale) {
          case 1 -> 1;
          case 2 -> 1.02;
          case 4 -> 1.05;
          default -> 1.15;
        };
    return scale.seconds * lostClock / scale.speed(ways) / compact().orElseThrow().seconds;
  }
}
