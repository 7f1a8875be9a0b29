package dev.allot.benchmarks.suites;

import dev.allot.benchmarks.rig.AllotCluster;
import dev.allot.benchmarks.rig.ClusterUnderTest;
import dev.allot.benchmarks.rig.CpuStopwatch;
import dev.allot.benchmarks.rig.Harness;
import dev.allot.benchmarks.rig.JobShape;
import dev.allot.benchmarks.rig.Results;
import dev.allot.benchmarks.rig.SlurmCluster;
import dev.allot.benchmarks.rig.SyntheticWorkload;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

/** Measures how fast Allot and Slurm accept jobs while starts are paused. */
public final class SubmitSuite {
  private static final int ROUNDS = 3;
  private static final int WARM_UP = 100_000;

  private SubmitSuite() {}

  public static void measure(Harness harness) throws Exception {
    Results figures = new Results();
    AllotCluster allot = new AllotCluster(harness);
    allot.addSimulatedNodes(4, 64);
    allot.addUsers(SyntheticWorkload.USERS);
    allot.call("PATCH", "policy", "{'paused': true}");
    List<JobShape> shapes =
        IntStream.range(0, SyntheticWorkload.USERS)
            .mapToObj(JobShape.small("/bin/true")::by)
            .toList();
    allot.submit(32, WARM_UP, shapes);
    batches(allot, shapes, WARM_UP);
    for (int round = 0; round < ROUNDS; round++) {
      for (int clients : List.of(8, 64)) {
        try (SlurmCluster slurm = new SlurmCluster(harness, 4, 64)) {
          slurm.command("scontrol", "update", "PartitionName=batch", "State=DOWN");
          slurm.submit(clients, 1000, shapes);
          singly(slurm, clients, 4000, shapes, figures);
        }
        singly(allot, clients, 20_000, shapes, figures);
      }
      CpuStopwatch watch = allot.stopwatch();
      batches(allot, shapes, 100_000);
      watch.stop(figures, "allot_grpc_batches", 100_000);
    }
    figures.ratio("rest_8_ratio", "allot_rest_8", "slurm_rest_8");
    figures.ratio("rest_64_ratio", "allot_rest_64", "slurm_rest_64");
    figures.ratio("grpc_batches_ratio", "allot_grpc_batches", "slurm_rest_8");
    figures.print();
  }

  private static void singly(
      ClusterUnderTest cluster, int clients, int count, List<JobShape> shapes, Results figures)
      throws Exception {
    CpuStopwatch watch = cluster.stopwatch();
    cluster.submit(clients, count, shapes);
    watch.stop(figures, cluster.name() + "_rest_" + clients, count);
  }

  private static void batches(AllotCluster allot, List<JobShape> shapes, int count)
      throws Exception {
    allot.submitInBatches(4, count / 1000, user -> Collections.nCopies(1000, shapes.get(user)));
  }
}
