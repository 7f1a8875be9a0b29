package dev.allot.benchmarks.suites;

import dev.allot.benchmarks.rig.AllotCluster;
import dev.allot.benchmarks.rig.CpuStopwatch;
import dev.allot.benchmarks.rig.Harness;
import dev.allot.benchmarks.rig.JobShape;
import dev.allot.benchmarks.rig.Results;
import dev.allot.benchmarks.rig.SimulatedNodes;
import dev.allot.benchmarks.rig.SyntheticWorkload;
import java.time.Duration;
import java.util.Map;
import java.util.stream.IntStream;

/** A cluster of simulated 16-core nodes and 1,000 users, for the suites with long queues. */
final class BusyCluster {
  static final int CPUS = 16;

  final AllotCluster allot;
  final SimulatedNodes nodes;
  final SyntheticWorkload workload = new SyntheticWorkload();

  BusyCluster(Harness harness, int nodeCount) throws Exception {
    allot = new AllotCluster(harness);
    nodes = allot.addSimulatedNodes(nodeCount, CPUS);
    allot.addUsers(SyntheticWorkload.USERS);
  }

  /** Fills all but some nodes with jobs that never end, and that have different limits. */
  void occupy(int nodeCount) throws Exception {
    nodes.endJobsOn(0);
    long before = nodes.launches();
    allot.submitInBatches(
        1,
        SyntheticWorkload.USERS,
        user ->
            IntStream.range(0, nodeCount)
                .filter(node -> node % SyntheticWorkload.USERS == user)
                .mapToObj(node -> new JobShape(user, CPUS, 600 + node % 840, "true", Map.of()))
                .toList());
    Harness.await("a full cluster", 250, () -> nodes.launches() >= before + nodeCount);
  }

  /** Measures the jobs that complete in some seconds. Each has also started, or another has. */
  void watch(int seconds, Results figures, String name) throws Exception {
    long completed = allot.completed();
    long launches = nodes.launches();
    CpuStopwatch watch = allot.stopwatch();
    Thread.sleep(Duration.ofSeconds(seconds));
    long jobs = allot.completed() - completed;
    watch.stop(figures, name, jobs);
    figures.add(name + "_launches", (nodes.launches() - launches) / watch.seconds(), "nodes/s");
  }
}
