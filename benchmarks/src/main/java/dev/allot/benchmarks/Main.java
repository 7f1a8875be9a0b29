package dev.allot.benchmarks;

import dev.allot.benchmarks.rig.Bench;
import dev.allot.benchmarks.suites.Backfilling;
import dev.allot.benchmarks.suites.DeepQueue;
import dev.allot.benchmarks.suites.Failover;
import dev.allot.benchmarks.suites.Neighbours;
import dev.allot.benchmarks.suites.Polling;
import dev.allot.benchmarks.suites.ShortJobs;
import dev.allot.benchmarks.suites.Soak;
import dev.allot.benchmarks.suites.Submitting;
import java.nio.file.Path;
import java.util.List;

/** Runs one suite. {@code benchmarks/run} starts this in namespaces of its own. */
public final class Main {
  private Main() {}

  /** Takes Allot's home, an empty folder, the suite's name, and the suite's own arguments. */
  public static void main(String[] arguments) throws Exception {
    List<String> own = List.of(arguments).subList(3, arguments.length);
    int status = 1;
    try {
      Bench bench = new Bench(Path.of(arguments[0]), Path.of(arguments[1]));
      switch (arguments[2]) {
        case "submit" -> Submitting.measure(bench);
        case "short-jobs" -> ShortJobs.measure(bench);
        case "backfill" -> Backfilling.measure(bench);
        case "deep-queue" ->
            DeepQueue.measure(bench, own.isEmpty() ? 1_000_000 : Integer.parseInt(own.getFirst()));
        case "polling" -> Polling.measure(bench);
        case "neighbours" -> Neighbours.measure(bench, own);
        case "failover" -> Failover.measure(bench);
        case "soak" -> Soak.measure(bench, own.isEmpty() ? 20 : Integer.parseInt(own.getFirst()));
        default -> throw new IllegalArgumentException("There is no suite " + arguments[2]);
      }
      status = 0;
    } catch (Exception failure) {
      System.getLogger(Main.class.getName())
          .log(System.Logger.Level.ERROR, "The suite failed", failure);
    } finally {
      // The clusters end with the namespace.
      System.exit(status);
    }
  }
}
