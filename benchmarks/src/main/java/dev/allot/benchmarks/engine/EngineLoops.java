package dev.allot.benchmarks.engine;

import com.google.common.base.CaseFormat;
import dev.allot.benchmarks.rig.Results;
import dev.allot.benchmarks.rig.SyntheticWorkload;
import dev.allot.engine.events.Decisions;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.Options;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.VerboseMode;

/** JMH benchmarks of the engine. Each times whole decisions, as the writer would see them. */
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@Warmup(iterations = 5, time = 1)
@Measurement(iterations = 5, time = 1)
@Fork(
    value = 1,
    jvmArgs = {
      "-Xms2g",
      // In a virtual machine, the first use of each page of the heap costs more than the loops do.
      "-XX:+AlwaysPreTouch",
      "-XX:+UseCompactObjectHeaders",
      "-XX:+UseTransparentHugePages",
      "--sun-misc-unsafe-memory-access=allow"
    })
public class EngineLoops {
  /** 100,000 idle nodes in a fat tree, all or a scattered half of them in service. */
  @State(Scope.Thread)
  public static class FatTree {
    final EngineFixture whole = new EngineFixture(100_000, 1);
    final EngineFixture scattered = new EngineFixture(100_000, 0.5);
  }

  /** 10,000 nodes, of which one is partly used. */
  @State(Scope.Thread)
  public static class Quiet {
    final EngineFixture machine = new EngineFixture(10_000, 1);

    public Quiet() {
      machine.submit("ada", 0, 1, 60);
      machine.decide();
    }
  }

  /** 10,000 full nodes, and 100,000 jobs of 1,000 users waiting. */
  @State(Scope.Thread)
  public static class Full {
    final EngineFixture machine = new EngineFixture(10_000, 1);

    public Full() {
      for (int job = 0; job < 1000; job++) {
        machine.submit("ada", 10, 10 * EngineFixture.CPUS, 600 + job);
      }
      while (machine.engine.snapshot().jobsOnNodes() < 1000) {
        machine.decide();
      }
      SyntheticWorkload workload = new SyntheticWorkload();
      for (int user = 0; user < SyntheticWorkload.USERS; user++) {
        workload
            .of(user, 100, 0)
            .forEach(
                shape -> machine.submit("u" + shape.user(), 0, shape.tasks(), shape.minutes()));
      }
    }
  }

  /** Takes a pattern for the names of the loops to run. */
  public static void main(String[] arguments) throws RunnerException {
    Options options =
        new OptionsBuilder()
            .include(arguments.length == 0 ? "EngineLoops" : arguments[0])
            .verbosity(VerboseMode.SILENT)
            .shouldFailOnError(true)
            .build();
    Results results = new Results();
    for (RunResult run : new Runner(options).run()) {
      String name =
          CaseFormat.LOWER_CAMEL.to(CaseFormat.LOWER_UNDERSCORE, run.getPrimaryResult().getLabel());
      run.getAggregatedResult()
          .getIterationResults()
          .forEach(iteration -> results.add(name, iteration.getPrimaryResult().getScore(), "ms"));
    }
    results.print();
  }

  @Benchmark
  public void wideJobOnIdleTree(FatTree state) {
    startAndEnd(state.whole, 4096, 4096 * EngineFixture.CPUS);
  }

  @Benchmark
  public void wideJobOnScatteredTree(FatTree state) {
    startAndEnd(state.scattered, 4096, 4096 * EngineFixture.CPUS);
  }

  @Benchmark
  public void serialJob(Quiet state) {
    startAndEnd(state.machine, 0, 1);
  }

  @Benchmark
  public void wholeNodeJob(Quiet state) {
    startAndEnd(state.machine, 1, EngineFixture.CPUS);
  }

  @Benchmark
  public Decisions passOverFullCluster(Full state) {
    state.machine.submit("ada", 0, 1, 60);
    return state.machine.decide();
  }

  private static void startAndEnd(EngineFixture machine, int nodes, int tasks) {
    machine.submit("ada", nodes, tasks, 60);
    machine.end(machine.decide());
  }
}
