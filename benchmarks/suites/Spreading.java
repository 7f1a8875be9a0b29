import dev.allot.simulator.contention.SharingComparison;
import dev.allot.simulator.workload.WorkloadLog;
import java.nio.file.Path;
import java.util.Locale;

/** Prints how Spread-n-Share compares with compact placement, in simulation. */
final class Spreading {
  private static final int FIRST_SEED = 1;
  private static final int MIXES = 100;
  private static final double LIBRARY_HEAVY_PART = 7.0 / 12;

  void main(String[] arguments) {
    if (arguments.length == 0) {
      mixes("", LIBRARY_HEAVY_PART, SharingComparison.USUAL_PROFILE_ERROR);
      for (int percent = 0; percent <= 100; percent += 25) {
        mixes("heavy_" + percent + "_", percent / 100.0, SharingComparison.USUAL_PROFILE_ERROR);
      }
      mixes("error_20_", LIBRARY_HEAVY_PART, 0.2);
    } else if (arguments.length != 4) {
      System.err.println("Usage: benchmarks/run spread-n-share [LOG LEAVES NODES_ON_EACH JOBS]");
      System.exit(2);
    } else {
      int leaves = Integer.parseInt(arguments[1]);
      int nodes = Integer.parseInt(arguments[2]);
      var jobs = WorkloadLog.read(Path.of(arguments[0])).on(leaves * nodes * 28).jobs();
      jobs = jobs.subList(0, Math.min(jobs.size(), Integer.parseInt(arguments[3])));
      print("", SharingComparison.ofLog(jobs, leaves, nodes, LIBRARY_HEAVY_PART));
    }
  }

  private static void mixes(String prefix, double heavyPart, double error) {
    print(prefix, SharingComparison.ofMixes(FIRST_SEED, MIXES, heavyPart, error));
  }

  private static void print(String prefix, SharingComparison result) {
    print(prefix + "throughput_over_compact_exclusive", result.overExclusive(), "ratio");
    print(prefix + "throughput_over_compact_share", result.overShare(), "ratio");
    print(prefix + "jobs_within_tolerance", result.withinTolerance(), "fraction");
    print(prefix + "compact_share_within", result.compactShareWithinTolerance(), "fraction");
    print(prefix + "jobs_spread", result.spread(), "fraction");
  }

  private static void print(String figure, double value, String unit) {
    System.out.printf(
        Locale.ROOT,
        "{\"figure\": \"%s\", \"value\": %.3f, \"unit\": \"%s\"}%n",
        figure,
        value,
        unit);
  }
}
