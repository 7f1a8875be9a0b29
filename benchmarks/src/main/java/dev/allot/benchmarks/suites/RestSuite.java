package dev.allot.benchmarks.suites;

import dev.allot.benchmarks.rig.AllotCluster;
import dev.allot.benchmarks.rig.CpuStopwatch;
import dev.allot.benchmarks.rig.Harness;
import dev.allot.benchmarks.rig.JobShape;
import dev.allot.benchmarks.rig.RawHttpConnection;
import dev.allot.benchmarks.rig.Results;
import java.util.List;
import java.util.stream.IntStream;

/** How many submissions and JSON lists of 100 jobs the REST gateway serves to eight clients. */
public final class RestSuite {
  private static final int CLIENTS = 8;
  private static final int LISTS = 500;
  private static final int JOBS = 20_000;

  private RestSuite() {}

  public static void measure(Harness harness) throws Exception {
    Results figures = new Results();
    AllotCluster allot = new AllotCluster(harness);
    allot.addSimulatedNodes(4, 64);
    allot.addUsers(100);
    allot.call("PATCH", "policy", "{'paused': true}");
    List<JobShape> jobs =
        IntStream.range(0, 100).mapToObj(JobShape.small("/bin/true")::by).toList();
    for (int round = -4; round < 5; round++) {
      Results kept = round < 0 ? new Results() : figures;
      CpuStopwatch watch = allot.stopwatch();
      allot.submit(CLIENTS, JOBS, jobs);
      watch.stop(kept, "submit", JOBS);
      watch = allot.stopwatch();
      Harness.together(
          CLIENTS,
          user -> {
            byte[] request =
                allot.query(user, "jobs?states=PENDING&owners=u" + user, "application/json");
            try (RawHttpConnection http = allot.connect()) {
              for (int list = 0; list < LISTS; list++) {
                http.send(request);
              }
            }
          });
      watch.stop(kept, "list", 100L * CLIENTS * LISTS);
    }
    figures.print();
  }
}
