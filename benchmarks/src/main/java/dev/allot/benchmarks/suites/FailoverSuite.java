package dev.allot.benchmarks.suites;

import dev.allot.benchmarks.rig.AllotCluster;
import dev.allot.benchmarks.rig.Harness;
import dev.allot.benchmarks.rig.JobShape;
import dev.allot.benchmarks.rig.RawHttpConnection;
import dev.allot.benchmarks.rig.Results;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Times how soon a standby scheduler takes submissions, with 100,000 jobs queued. */
public final class FailoverSuite {
  private static final int ROUNDS = 3;
  private static final int QUEUED = 100_000;
  private static final String BOTH = "http://127.0.0.1:6820,http://127.0.0.2:6820";

  private FailoverSuite() {}

  public static void measure(Harness harness) throws Exception {
    Results figures = new Results();
    BusyCluster site = new BusyCluster(harness, 1000);
    AllotCluster allot = site.allot;
    site.occupy(1000);
    site.workload.queue(allot, QUEUED);
    List<String> hosts = new ArrayList<>(List.of("127.0.0.1", "127.0.0.2"));
    for (int round = 0; round < 2 * ROUNDS; round++) {
      String standby = hosts.getLast();
      allot.startScheduler(standby);
      Harness.await(
          "a warm standby",
          1000,
          () -> allot.metric(standby, 6830, "allot_standby_jobs") >= QUEUED);
      String name = round % 2 == 0 ? "after_kill" : "after_stop";
      Process leader = allot.scheduler(hosts.getFirst());
      long began = System.nanoTime();
      if (round % 2 == 0) {
        leader.destroyForcibly();
      } else {
        leader.destroy();
        Harness.await("the leader's end", 10, () -> !isLeading(allot, hosts.getFirst()));
      }
      Map<Integer, Double> seconds = new ConcurrentHashMap<>();
      Harness.together(
          2,
          client -> {
            if (client == 0) {
              Harness.await(
                  "a submission",
                  50,
                  () -> {
                    try (RawHttpConnection http = allot.connect(standby)) {
                      return http.send(allot.submission(JobShape.small("true"))).length > 0;
                    }
                  });
            } else {
              allot.command(BOTH, List.of("sbatch", "-t5", "--wrap=true"));
            }
            seconds.put(client, Harness.secondsSince(began));
          });
      seconds.forEach(
          (client, value) -> figures.add((client == 0 ? "rest_" : "sbatch_") + name, value, "s"));
      leader.waitFor();
      Collections.reverse(hosts);
    }
    figures.print();
  }

  private static boolean isLeading(AllotCluster allot, String host) {
    try {
      return allot.metric(host, 6830, "allot_scheduler_leading") > 0;
    } catch (IOException _) {
      return false;
    }
  }
}
