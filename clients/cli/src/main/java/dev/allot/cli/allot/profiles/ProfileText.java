package dev.allot.cli.allot.profiles;

import dev.allot.api.v1.CachePoint;
import dev.allot.api.v1.Profile;
import dev.allot.api.v1.ProfileScale;
import dev.allot.cli.allot.output.BarChart;
import dev.allot.cli.allot.output.Cell;
import dev.allot.cli.allot.output.Table;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.function.ToDoubleFunction;

/** Formats profiles as tables and charts. */
final class ProfileText {
  private ProfileText() {}

  static String table(List<Profile> profiles) {
    Table table =
        new Table()
            .add(
                "PROGRAM",
                "TASKS",
                "CPUS/TASK",
                "SCALE",
                "NODES",
                "SECONDS",
                "VS SCALE 1",
                "GB/S A NODE",
                "RUNS");
    for (Profile profile : profiles) {
      for (ProfileScale scale : profile.getScalesList()) {
        table.add(
            profile.getProgram(),
            profile.getTasks(),
            profile.getCpusPerTask(),
            scale.getScale(),
            scale.getNodes(),
            Cell.of(scale.getSeconds()),
            hasCompact(profile)
                ? Cell.percent(scale.getSeconds() / profile.getScales(0).getSeconds())
                : Cell.NONE,
            scale.getPointsCount() == 0
                ? Cell.NONE
                : Cell.unlessZero(gigabytes(scale.getPointsList().getLast())),
            scale.getRuns());
      }
    }
    return table.render();
  }

  /** The table and charts. With a scale of 0, the curves are those of the first that has any. */
  static String whole(Profile profile, int curvesAt) {
    StringJoiner parts = new StringJoiner("\n\n").add(table(List.of(profile)));
    SortedMap<Integer, Double> times = new TreeMap<>();
    profile.getScalesList().forEach(scale -> times.put(scale.getScale(), scale.getSeconds()));
    if (times.size() > 1) {
      parts.add(BarChart.of("Seconds by scale", times));
    }
    Optional<ProfileScale> swept =
        profile.getScalesList().stream()
            .filter(
                scale ->
                    scale.getPointsCount() > 1 && (curvesAt == 0 || scale.getScale() == curvesAt))
            .findFirst();
    if (swept.isPresent()) {
      ProfileScale scale = swept.get();
      double best =
          scale.getPointsList().stream().mapToDouble(CachePoint::getSpeed).max().orElseThrow();
      curve("Speed in % of its best", scale, point -> 100 * point.getSpeed() / best)
          .ifPresent(parts::add);
      curve("Memory bandwidth in GB/s a node", scale, ProfileText::gigabytes).ifPresent(parts::add);
    } else {
      parts.add(
          "How it depends on the cache is not known"
              + (curvesAt == 0 ? "." : " at scale " + curvesAt + "."));
    }
    if (!hasCompact(profile)) {
      parts.add("It places no job until it has scale 1.");
    }
    return parts.toString();
  }

  static boolean hasCompact(Profile profile) {
    return profile.getScalesCount() > 0 && profile.getScales(0).getScale() == 1;
  }

  private static Optional<String> curve(
      String what, ProfileScale scale, ToDoubleFunction<CachePoint> value) {
    SortedMap<Integer, Double> values = new TreeMap<>();
    scale.getPointsList().forEach(point -> values.put(point.getWays(), value.applyAsDouble(point)));
    return values.values().stream().anyMatch(one -> one > 0)
        ? Optional.of(BarChart.of(what + " by cache ways, at scale " + scale.getScale(), values))
        : Optional.empty();
  }

  private static double gigabytes(CachePoint point) {
    return (double) point.getBandwidthMb() / 1000;
  }
}
