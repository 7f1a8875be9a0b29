package dev.allot.benchmarks.suites;

import dev.allot.api.v1.Job;
import dev.allot.api.v1.JobState;
import dev.allot.api.v1.ListJobsRequest;
import dev.allot.api.v1.ListJobsResponse;
import dev.allot.benchmarks.rig.AllotCluster;
import dev.allot.benchmarks.rig.ClusterUnderTest;
import dev.allot.benchmarks.rig.Harness;
import dev.allot.benchmarks.rig.JobShape;
import dev.allot.benchmarks.rig.Results;
import dev.allot.benchmarks.rig.SlurmCluster;
import dev.allot.benchmarks.rig.SyntheticWorkload;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;

/** Times a backfill pass, in Allot and in Slurm, on a full cluster of 128 nodes. */
public final class BackfillSuite {
  private static final int ROUNDS = 3;
  private static final int NODES = 128;
  private static final int DEPTH = 500;
  private static final int WARM_UP_PASSES = 10;
  private static final String BACKFILL = "Backfilling stats";

  private BackfillSuite() {}

  public static void measure(Harness harness) throws Exception {
    Results figures = new Results();
    AllotCluster allot = new AllotCluster(harness);
    allot.addSimulatedNodes(NODES, 32).endJobsOn(0);
    allot.addUsers(SyntheticWorkload.USERS);
    allot.submit(
        1,
        NODES,
        IntStream.range(0, NODES)
            .mapToObj(node -> new JobShape(node, 32, 60 + 5 * node, "true", Map.of()))
            .toList());
    try (SlurmCluster slurm = new SlurmCluster(harness, NODES, 32)) {
      Harness.together(
          NODES,
          node ->
              slurm.command("salloc", "--no-shell", "-N1", "--exclusive", "-t" + (60 + 5 * node)));
      List<ClusterUnderTest> both = List.of(slurm, allot);
      for (ClusterUnderTest cluster : both) {
        cluster.submit(4, 10_000, mixed(10_000));
      }
      for (int pass = 0; pass < WARM_UP_PASSES; pass++) {
        passOfAllot(allot, new Results());
      }
      for (int round = 0; round < ROUNDS; round++) {
        cycleOfSlurm(slurm, figures);
        passOfAllot(allot, figures);
      }
      figures.ratio("backfill_ratio", "slurm_backfill", "allot_backfill");
      figures.print();
    }
  }

  static List<JobShape> mixed(int count) {
    RandomGenerator random = new SplittableRandom(1);
    List<Integer> tasks = List.of(1, 1, 1, 4, 8, 32, 64, 256);
    return IntStream.range(0, count)
        .mapToObj(
            user ->
                new JobShape(
                    user,
                    tasks.get(random.nextInt(tasks.size())),
                    30 << random.nextInt(5),
                    "true",
                    Map.of("PATH", "/bin")))
        .toList();
  }

  /** Slurm skips a cycle when nothing has changed, so it is given one more job. */
  private static void cycleOfSlurm(SlurmCluster slurm, Results figures) throws Exception {
    long before = slurm.statistic(BACKFILL, "Total cycles");
    slurm.submit(1, 1, mixed(1));
    Harness.await(
        "a backfill cycle", 1000, () -> slurm.statistic(BACKFILL, "Total cycles") > before);
    figures.add("slurm_backfill", slurm.statistic(BACKFILL, "Last cycle") / 1000.0, "ms");
    figures.add(
        "slurm_backfill_tried",
        (double) slurm.statistic(BACKFILL, "Last depth cycle (try sched)"),
        "jobs");
  }

  /** A change of policy makes Allot forget its plans, so the pass begins from nothing. */
  private static void passOfAllot(AllotCluster allot, Results figures) throws Exception {
    allot.call("PATCH", "policy", "{'backfill': {'depth': 0}}");
    long began = System.nanoTime();
    allot.call("PATCH", "policy", "{'backfill': {'depth': " + DEPTH + "}}");
    figures.add("allot_backfill", Harness.secondsSince(began) * 1000, "ms");
    ListJobsRequest.Builder pending =
        ListJobsRequest.newBuilder().addStates(JobState.JOB_STATE_PENDING).setPageSize(5000);
    long planned = 0;
    do {
      ListJobsResponse page = allot.jobs(0).listJobs(pending.build());
      planned += page.getJobsList().stream().filter(Job::hasPlannedStart).count();
      pending.setPageToken(page.getNextPageToken());
    } while (!pending.getPageToken().isEmpty());
    if (planned < DEPTH) {
      throw new IllegalStateException("The pass made only " + planned + " reservations");
    }
    figures.add("allot_backfill_reservations", (double) planned, "jobs");
  }
}
