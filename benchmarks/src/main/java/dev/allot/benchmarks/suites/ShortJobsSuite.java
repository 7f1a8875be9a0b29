package dev.allot.benchmarks.suites;

import static java.util.Objects.requireNonNull;

import dev.allot.benchmarks.rig.AllotCluster;
import dev.allot.benchmarks.rig.ClusterUnderTest;
import dev.allot.benchmarks.rig.CpuStopwatch;
import dev.allot.benchmarks.rig.Harness;
import dev.allot.benchmarks.rig.JobShape;
import dev.allot.benchmarks.rig.RawHttpConnection;
import dev.allot.benchmarks.rig.Results;
import dev.allot.benchmarks.rig.SlurmCluster;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.random.RandomGenerator;

/** Measures the throughput and latency of short real jobs, in Allot and in Slurm. */
public final class ShortJobsSuite {
  private static final int ROUNDS = 3;
  private static final int JOBS = 1500;
  private static final int LATENCY_SAMPLES = 100;
  private static final int SETTLING_MILLIS = 100;
  private static final List<JobShape> TRUE = List.of(JobShape.small("/bin/true"));

  private ShortJobsSuite() {}

  public static void measure(Harness harness) throws Exception {
    Results figures = new Results();
    Files.writeString(harness.folder().resolve("true.sh"), TRUE.getFirst().script());
    harness.run(Map.of(), "mkfifo", "started");
    AllotCluster allot = new AllotCluster(harness);
    allot.addAgents(4, 64);
    allot.stopwatch().weigh(figures, "allot_idle_memory");
    run(allot, 6000, new Results());
    Map<String, List<Double>> latencies =
        Map.of("allot", new ArrayList<>(), "slurm", new ArrayList<>());
    try (SlurmCluster slurm = new SlurmCluster(harness, 4, 64)) {
      slurm.stopwatch().weigh(figures, "slurm_idle_memory");
      for (int round = 0; round < ROUNDS; round++) {
        for (ClusterUnderTest cluster : List.of(slurm, allot)) {
          run(cluster, JOBS, figures);
        }
      }
      RandomGenerator random = new SplittableRandom(1);
      for (int sample = 0; sample < LATENCY_SAMPLES; sample++) {
        // Random, so that submissions do not fall in step with a timer.
        Thread.sleep(random.nextInt(1000));
        for (ClusterUnderTest cluster : List.of(slurm, allot)) {
          requireNonNull(latencies.get(cluster.name())).add(latency(harness, cluster));
        }
      }
    }
    for (int percent : List.of(50, 99)) {
      new TreeMap<>(latencies)
          .forEach(
              (name, all) ->
                  figures.add(
                      name + "_latency_p" + percent, Results.percentile(all, percent), "ms"));
      figures.ratio(
          "latency_p" + percent + "_ratio",
          "slurm_latency_p" + percent,
          "allot_latency_p" + percent);
    }
    figures.ratio("singly_ratio", "allot_singly", "slurm_singly");
    figures.ratio("array_ratio", "allot_array", "slurm_array");
    figures.print();
  }

  /** From the first submission until the last job is counted as completed. */
  private static void run(ClusterUnderTest cluster, int jobs, Results figures) throws Exception {
    long before = cluster.completed();
    CpuStopwatch watch = cluster.stopwatch();
    cluster.submit(8, jobs, TRUE);
    Harness.await("the jobs", 250, () -> cluster.completed() >= before + jobs);
    watch.stop(figures, cluster.name() + "_singly", jobs);

    watch = cluster.stopwatch();
    cluster.command("sbatch", "--array=1-" + jobs, "-t5", "-o", "/dev/null", "true.sh");
    Harness.await("the array", 250, () -> cluster.completed() >= before + 2L * jobs);
    watch.stop(figures, cluster.name() + "_array", jobs);
  }

  private static double latency(Harness harness, ClusterUnderTest cluster) throws Exception {
    Path fifo = harness.folder().resolve("started");
    byte[] request = cluster.submission(JobShape.small("echo > " + fifo));
    Thread.sleep(SETTLING_MILLIS);
    try (RawHttpConnection http = cluster.connect()) {
      long began = System.nanoTime();
      http.send(request);
      try (InputStream line = Files.newInputStream(fifo)) {
        line.transferTo(OutputStream.nullOutputStream());
      }
      return Harness.secondsSince(began) * 1000;
    }
  }
}
