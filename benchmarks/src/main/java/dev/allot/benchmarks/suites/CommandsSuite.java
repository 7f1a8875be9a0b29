package dev.allot.benchmarks.suites;

import dev.allot.benchmarks.rig.AllotCluster;
import dev.allot.benchmarks.rig.ClusterUnderTest;
import dev.allot.benchmarks.rig.Harness;
import dev.allot.benchmarks.rig.JobShape;
import dev.allot.benchmarks.rig.RawHttpConnection;
import dev.allot.benchmarks.rig.Results;
import dev.allot.benchmarks.rig.SlurmCluster;
import dev.allot.benchmarks.rig.SyntheticWorkload;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import tools.jackson.databind.json.JsonMapper;

/** Times the Slurm-named commands, Allot's beside Slurm's, as a shell sees them. */
public final class CommandsSuite {
  private static final int NODES = 8;
  private static final int CPUS = 32;
  private static final int ROUNDS = 3;
  private static final int CALLS = 21;
  private static final int LONG_QUEUE = 100_000;
  private static final int WARM_UP_CALLS = 3000;
  private static final int FIRST_CALLS = 11;

  /** The calls after it get a warm process of their own. */
  private static final String NEW_PROCESS =
      "export XDG_RUNTIME_DIR=$(mktemp -dp .) ALLOT_WARM_SECONDS=1; XDG_RUNTIME_DIR=$PWD/$XDG_RUNTIME_DIR";

  /** Each has the ids of the jobs that sbatch has just queued, in turn. */
  private static final List<Call> TIMED =
      List.of(
          new Call("sbatch", "sbatch --parsable job.sh >>ids"),
          new Call("squeue", "squeue"),
          new Call("sinfo", "sinfo"),
          new Call("sacct", "sacct -j $id"),
          new Call("scontrol_show_job", "scontrol show job $id"),
          new Call("scancel", "scancel $id"));

  private record Call(String name, String line) {}

  private CommandsSuite() {}

  public static void measure(Harness harness) throws Exception {
    Files.writeString(
        harness.folder().resolve("job.sh"), "#!/bin/sh\n#SBATCH --hold --time=5\ntrue\n");
    harness.run(Map.of(), harness.home().resolve("libexec/allot-rehearse").toString());
    AllotCluster allot =
        new AllotCluster(harness, "4g", List.of("--allot.scheduler.url=http://127.0.0.1:6820"));
    allot.addSimulatedNodes(NODES, CPUS).endJobsOn(0);
    allot.addUsers(
        IntStream.range(0, SyntheticWorkload.USERS)
            .mapToObj(user -> user == 0 ? "root" : "u" + user)
            .toList());
    try (SlurmCluster slurm = new SlurmCluster(harness, NODES, CPUS, true)) {
      List<ClusterUnderTest> both = List.of(slurm, allot);
      calls(both, "_on_new_services", "", 1);
      loops(both, "_on_new_services", 1);
      warmServices(allot);
      calls(both, "_on_new_process", NEW_PROCESS, ROUNDS);
      loops(both, "", ROUNDS);
      calls(both, "", "", ROUNDS);
      calls(both, "_by_login", allot.addLoginNode(), ROUNDS);
    }
    firstCalls(allot);
    try (SlurmCluster slurm = new SlurmCluster(harness, NODES, CPUS)) {
      // With nothing to schedule, neither takes time from the other's listing.
      slurm.command("scontrol", "update", "PartitionName=batch", "State=DOWN");
      allot.call("PATCH", "partitions/batch", "{'paused': true}");
      List<JobShape> shapes = BackfillSuite.mixed(10_000);
      slurm.submit(4, LONG_QUEUE, shapes);
      allot.submit(4, LONG_QUEUE, shapes);
      longQueue(List.of(slurm, allot));
    }
  }

  private static void calls(List<ClusterUnderTest> both, String stage, String setting, int rounds)
      throws Exception {
    Results figures = new Results();
    for (int round = 0; round < rounds; round++) {
      for (ClusterUnderTest cluster : both) {
        cluster.shell("sbatch --parsable job.sh >ids");
        for (Call call : TIMED) {
          for (double millis :
              times(cluster, setting, call.line(), CALLS + 1).subList(1, CALLS + 1)) {
            figures.add(cluster.name() + "_" + call.name() + stage, millis, "ms");
          }
        }
        cluster.shell("scancel -n job.sh");
      }
    }
    TIMED.forEach(call -> ratio(figures, call.name() + stage));
    figures.print();
  }

  private static void loops(List<ClusterUnderTest> both, String stage, int rounds)
      throws Exception {
    Results figures = new Results();
    for (int round = 0; round < rounds; round++) {
      for (ClusterUnderTest cluster : both) {
        figures.add(
            cluster.name() + "_loop" + stage,
            times(cluster, NEW_PROCESS, "for _ in {1..1000}; do sbatch job.sh; done", 1).getFirst(),
            "ms");
        cluster.shell("scancel -n job.sh");
      }
    }
    ratio(figures, "loop" + stage);
    figures.print();
  }

  /** As a site's services are, which have answered everyone's calls for days. */
  private static void warmServices(AllotCluster allot) throws Exception {
    Harness.together(
        4,
        _ -> {
          try (RawHttpConnection http = allot.connect()) {
            byte[] submission = allot.submission(new JobShape(0, 1, 5, "true", System.getenv()));
            for (int call = 0; call < WARM_UP_CALLS / 4; call++) {
              String id = JsonMapper.shared().readTree(http.send(submission)).get("id").asString();
              for (String route : List.of("nodes", "partitions", "jobs?ids=" + id)) {
                http.send(allot.query(0, route, "application/x-protobuf"));
              }
              allot.call("POST", "jobs/" + id + ":cancel", "{}");
            }
          }
        });
  }

  /** A call that starts the warm process, beside one that does without. */
  private static void firstCalls(AllotCluster allot) throws Exception {
    Results figures = new Results();
    allot.shell("sbatch --parsable job.sh >ids");
    for (int round = 0; round < FIRST_CALLS; round++) {
      for (Call call : TIMED) {
        figures.add(
            "allot_first_" + call.name(),
            times(allot, NEW_PROCESS, call.line(), 1).getFirst(),
            "ms");
        figures.add(
            "allot_direct_" + call.name(),
            times(allot, "export ALLOT_WARM_SECONDS=0", call.line(), 1).getFirst(),
            "ms");
      }
    }
    allot.shell("scancel -n job.sh");
    figures.print();
  }

  private static void longQueue(List<ClusterUnderTest> both) throws Exception {
    Results figures = new Results();
    for (int round = -1; round < 5; round++) {
      for (ClusterUnderTest cluster : both) {
        double millis = times(cluster, "", "squeue >queue", 1).getFirst();
        figures.add(
            cluster.name() + (round < 0 ? "_first_long_squeue" : "_long_squeue"), millis, "ms");
        figures.add(
            cluster.name() + "_lines", Double.parseDouble(cluster.shell("wc -l <queue")), "lines");
      }
    }
    ratio(figures, "long_squeue");
    figures.print();
  }

  private static void ratio(Results figures, String name) {
    figures.ratio(name + "_ratio", "allot_" + name, "slurm_" + name);
  }

  /** The milliseconds of so many runs of a line, in a shell that has run the setting. */
  private static List<Double> times(
      ClusterUnderTest cluster, String setting, String line, int count)
      throws IOException, InterruptedException {
    String script =
        """
        %s
        mapfile -t ids <ids
        for ((call = 0; call < %d; call++)); do
          id=${ids[call %% ${#ids[@]}]} began=${EPOCHREALTIME/./}
          { %s; } >/dev/null
          echo $((${EPOCHREALTIME/./} - began))
        done
        """
            .formatted(setting, count, line);
    return cluster.shell(script).lines().map(micros -> Double.parseDouble(micros) / 1000).toList();
  }
}
