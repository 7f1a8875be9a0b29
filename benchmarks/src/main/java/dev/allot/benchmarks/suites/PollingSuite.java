package dev.allot.benchmarks.suites;

import dev.allot.benchmarks.rig.AllotCluster;
import dev.allot.benchmarks.rig.Harness;
import dev.allot.benchmarks.rig.JobShape;
import dev.allot.benchmarks.rig.RawHttpConnection;
import dev.allot.benchmarks.rig.Results;
import dev.allot.benchmarks.rig.SyntheticWorkload;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Measures how much 100 users who poll the queue slow the starting of jobs. */
public final class PollingSuite {
  private static final int ROUNDS = 3;
  private static final int NODES = 128;
  private static final int POLLERS = 100;
  private static final int QUEUED = 100_000;
  private static final int SECONDS = 8;

  private static final String UNDISTURBED = "undisturbed";

  /** The brief view in protobuf, which squeue asks for. */
  private static final String AS_SQUEUE = "polled_as_squeue";

  /** The basic view, with reasons and factors of priority, in JSON. */
  private static final String AS_JSON = "polled_as_json";

  private PollingSuite() {}

  public static void measure(Harness harness) throws Exception {
    Results figures = new Results();
    BusyCluster site = new BusyCluster(harness, NODES);
    List<JobShape> serial = site.workload.serial();
    site.nodes.endJobsOn(0);
    long submitted = 0;
    for (int round = -2; round < ROUNDS; round++) {
      for (String mode : List.of(UNDISTURBED, AS_SQUEUE, AS_JSON)) {
        boolean polled = !mode.equals(UNDISTURBED);
        int each = (int) (QUEUED - submitted + site.allot.completed()) / SyntheticWorkload.USERS;
        site.allot.submitInBatches(
            2, SyntheticWorkload.USERS, user -> Collections.nCopies(each, serial.get(user)));
        submitted += (long) each * SyntheticWorkload.USERS;
        Results kept = round < 0 ? new Results() : figures;
        site.nodes.endJobsOn(NODES);
        // The jobs that were kept running all end at once, which is no part of a steady rate.
        Thread.sleep(1000);
        List<Double> millis = Collections.synchronizedList(new ArrayList<>());
        Harness.together(
            polled ? POLLERS + 1 : 1,
            number -> {
              if (number == 0) {
                site.watch(SECONDS, kept, mode);
              } else {
                poll(site.allot, number, mode, millis);
              }
            });
        site.nodes.endJobsOn(0);
        if (polled) {
          kept.add(mode + "_calls", (double) millis.size() / SECONDS, "calls/s");
          kept.add(mode + "_p50", Results.percentile(millis, 50), "ms");
        }
      }
    }
    for (String mode : List.of(AS_SQUEUE, AS_JSON)) {
      figures.add(
          mode + "_drop", 100 * (1 - figures.median(mode) / figures.median(UNDISTURBED)), "%");
    }
    figures.print();
  }

  /** Lists all of a user's waiting and running jobs once a second. */
  private static void poll(AllotCluster allot, int user, String mode, List<Double> millis)
      throws Exception {
    String route = "jobs?pageSize=1000&states=PENDING,RUNNING&owners=u" + user;
    byte[] request =
        mode.equals(AS_JSON)
            ? allot.query(user, route, "application/json")
            : allot.query(user, route + "&view=BRIEF", "application/x-protobuf");
    long began = System.nanoTime();
    try (RawHttpConnection http = allot.connect()) {
      for (int second = 0; second < SECONDS && Harness.secondsSince(began) < SECONDS; second++) {
        Thread.sleep(
            Math.max(
                0,
                (long) (1000 * (second + (user - 1.0) / POLLERS - Harness.secondsSince(began)))));
        long sent = System.nanoTime();
        http.send(request);
        millis.add(Harness.secondsSince(sent) * 1000);
      }
    }
  }
}
