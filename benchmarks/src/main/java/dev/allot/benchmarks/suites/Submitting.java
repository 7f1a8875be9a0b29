package dev.allot.benchmarks.suites;

import dev.allot.benchmarks.rig.AllotCluster;
import dev.allot.benchmarks.rig.Bench;
import dev.allot.benchmarks.rig.ClusterUnderTest;
import dev.allot.benchmarks.rig.JobShape;
import dev.allot.benchmarks.rig.Results;
import dev.allot.benchmarks.rig.SlurmCluster;
import dev.allot.benchmarks.rig.Stopwatch;
import dev.allot.benchmarks.rig.SyntheticWorkload;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Jobs are accepted and not started. Slurm gets a new cluster each round, and Allot's queue grows.
 */
public final class Submitting {
  private static final int ROUNDS = 3;
  private static final int WARM_UP = 100_000;

  private Submitting() {}

  public static void measure(Bench bench) throws Exception {
    Results figures = new Results();
    AllotCluster allot = new AllotCluster(bench);
    allot.addSimulatedNodes(4, 64);
    allot.addUsers(SyntheticWorkload.USERS);
    allot.call("PATCH", "policy", "{'paused': true}");
    List<JobShape> asks =
        IntStream.range(0, SyntheticWorkload.USERS)
            .mapToObj(JobShape.small("/bin/true")::by)
            .toList();
    allot.submit(32, WARM_UP, asks);
    batches(allot, asks, WARM_UP);
    for (int round = 0; round < ROUNDS; round++) {
      for (int clients : List.of(8, 64)) {
        try (SlurmCluster slurm = new SlurmCluster(bench, 4, 64)) {
          slurm.command("scontrol", "update", "PartitionName=batch", "State=DOWN");
          slurm.submit(clients, 1000, asks);
          singly(slurm, clients, 4000, asks, figures);
        }
        singly(allot, clients, 20_000, asks, figures);
      }
      Stopwatch watch = allot.stopwatch();
      batches(allot, asks, 100_000);
      watch.stop(figures, "allot_grpc_batches", 100_000);
    }
    figures.ratio("rest_8_ratio", "allot_rest_8", "slurm_rest_8");
    figures.ratio("rest_64_ratio", "allot_rest_64", "slurm_rest_64");
    figures.ratio("grpc_batches_ratio", "allot_grpc_batches", "slurm_rest_8");
    figures.print();
  }

  private static void singly(
      ClusterUnderTest cluster, int clients, int count, List<JobShape> asks, Results figures)
      throws Exception {
    Stopwatch watch = cluster.stopwatch();
    cluster.submit(clients, count, asks);
    watch.stop(figures, cluster.name() + "_rest_" + clients, count);
  }

  private static void batches(AllotCluster allot, List<JobShape> asks, int count) throws Exception {
    allot.submitInBatches(4, count / 1000, user -> Collections.nCopies(1000, asks.get(user)));
  }
}
