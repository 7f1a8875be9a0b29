package dev.allot.benchmarks.suites;

import dev.allot.benchmarks.rig.AllotCluster;
import dev.allot.benchmarks.rig.CpuStopwatch;
import dev.allot.benchmarks.rig.Harness;
import dev.allot.benchmarks.rig.JobShape;
import dev.allot.benchmarks.rig.Results;
import dev.allot.benchmarks.rig.SyntheticWorkload;
import java.util.Collections;
import java.util.List;

/** Measures how the cost of submitting and starting grows with the queue, on 10,000 nodes. */
public final class DeepQueueSuite {
  private static final int NODES = 10_000;
  private static final int ROUNDS = 3;
  private static final int SUBMISSIONS = 2000;

  /** While costs are compared, jobs come and go on only so many nodes, so that the queue stays. */
  private static final int TURNING_NODES = 64;

  private DeepQueueSuite() {}

  public static void measure(Harness harness, int deepest) throws Exception {
    Results figures = new Results();
    BusyCluster site = new BusyCluster(harness, NODES);
    AllotCluster allot = site.allot;
    List<JobShape> serial = site.workload.serial();
    allot.submit(16, 10_000, serial);
    allot.submitInBatches(
        2, SyntheticWorkload.USERS, user -> Collections.nCopies(20, serial.get(user)));
    Harness.await("the warm-up", 500, () -> allot.completed() >= 30_000);
    site.occupy(NODES);
    int queued = 0;
    for (int depth = 10_000; depth <= deepest; depth *= 10) {
      site.workload.queue(allot, depth - queued);
      queued = depth;
      for (int round = 0; round < ROUNDS; round++) {
        CpuStopwatch watch = allot.stopwatch();
        allot.submit(8, SUBMISSIONS, serial);
        watch.stop(figures, "submit_at_" + depth, SUBMISSIONS);
        long before = allot.completed();
        long launches = site.nodes.launches();
        watch = allot.stopwatch();
        site.nodes.endJobsOn(TURNING_NODES);
        Harness.await("some starts", 500, () -> allot.completed() >= before + SUBMISSIONS);
        site.nodes.endJobsOn(0);
        long jobs = allot.completed() - before;
        watch.stop(figures, "start_at_" + depth, jobs);
        // Which jobs come first differs with the depth, and a wider one costs more.
        figures.add(
            "start_at_" + depth + "_width",
            (double) (site.nodes.launches() - launches) / jobs,
            "nodes/job");
      }
      figures.add("live_heap_at_" + depth, allot.liveHeapMib("scheduler"), "MiB");
      figures.print();
    }

    site.nodes.endJobsOn(NODES);
    site.watch(15, new Results(), "warm-up");
    for (int round = 0; round < ROUNDS; round++) {
      site.watch(10, figures, "started_and_finished");
    }
    site.nodes.endJobsOn(0);
    figures.add("live_heap_of_node_service", allot.liveHeapMib("nodes"), "MiB");
    figures.add("waiting_at_restart", allot.metric("allot_jobs_waiting"), "jobs");
    figures.print();

    allot.scheduler("127.0.0.1").destroyForcibly().waitFor();
    long began = System.nanoTime();
    allot.startScheduler("127.0.0.1");
    Harness.await(
        "the restart",
        250,
        () -> {
          allot.submit(1, 1, serial.subList(0, 1));
          return true;
        });
    figures.add("restart", Harness.secondsSince(began), "s");
    long launches = site.nodes.launches();
    site.nodes.endJobsOn(TURNING_NODES);
    Harness.await("a start", 50, () -> site.nodes.launches() > launches);
    figures.add("restart_until_a_start", Harness.secondsSince(began), "s");
    figures.print();
  }
}
