package dev.allot.benchmarks;

import dev.allot.benchmarks.rig.Harness;
import dev.allot.benchmarks.suites.BackfillSuite;
import dev.allot.benchmarks.suites.CommandsSuite;
import dev.allot.benchmarks.suites.DeepQueueSuite;
import dev.allot.benchmarks.suites.FailoverSuite;
import dev.allot.benchmarks.suites.NeighboursSuite;
import dev.allot.benchmarks.suites.PollingSuite;
import dev.allot.benchmarks.suites.RestSuite;
import dev.allot.benchmarks.suites.ShortJobsSuite;
import dev.allot.benchmarks.suites.SoakSuite;
import dev.allot.benchmarks.suites.StepsSuite;
import dev.allot.benchmarks.suites.SubmitSuite;
import dev.allot.benchmarks.suites.YearSuite;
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
      Harness harness = new Harness(Path.of(arguments[0]), Path.of(arguments[1]));
      switch (arguments[2]) {
        case "submit" -> SubmitSuite.measure(harness);
        case "rest" -> RestSuite.measure(harness);
        case "short-jobs" -> ShortJobsSuite.measure(harness);
        case "steps" -> StepsSuite.measure(harness);
        case "backfill" -> BackfillSuite.measure(harness);
        case "commands" -> CommandsSuite.measure(harness);
        case "deep-queue" ->
            DeepQueueSuite.measure(
                harness, own.isEmpty() ? 1_000_000 : Integer.parseInt(own.getFirst()));
        case "year" ->
            YearSuite.measure(
                harness, own.isEmpty() ? 5_000_000 : Integer.parseInt(own.getFirst()));
        case "polling" -> PollingSuite.measure(harness);
        case "neighbours" -> NeighboursSuite.measure(harness, own);
        case "failover" -> FailoverSuite.measure(harness);
        case "soak" ->
            SoakSuite.measure(harness, own.isEmpty() ? 20 : Integer.parseInt(own.getFirst()));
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
