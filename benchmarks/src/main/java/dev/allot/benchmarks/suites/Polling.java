package dev.allot.benchmarks.suites;

import dev.allot.benchmarks.rig.AllotCluster;
import dev.allot.benchmarks.rig.Bench;
import dev.allot.benchmarks.rig.Crowd;
import dev.allot.benchmarks.rig.KeptConnection;
import dev.allot.benchmarks.rig.Results;
import dev.allot.benchmarks.rig.Wish;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** The rate at which jobs start and finish with 100,000 queued, with and without pollers. */
public final class Polling {
  private static final int ROUNDS = 3;
  private static final int NODES = 128;
  private static final int POLLERS = 100;
  private static final int QUEUED = 100_000;
  private static final int SECONDS = 8;

  private Polling() {}

  public static void measure(Bench bench) throws Exception {
    Results figures = new Results();
    Backlog site = new Backlog(bench, NODES);
    List<Wish> serial = site.crowd.serial();
    site.nodes.endJobsOn(0);
    long submitted = 0;
    for (int round = -2; round < ROUNDS; round++) {
      for (boolean polled : List.of(false, true)) {
        int each = (int) (QUEUED - submitted + site.allot.completed()) / Crowd.USERS;
        site.allot.submitInBatches(
            2, Crowd.USERS, user -> Collections.nCopies(each, serial.get(user)));
        submitted += (long) each * Crowd.USERS;
        Results kept = round < 0 ? new Results() : figures;
        site.nodes.endJobsOn(NODES);
        List<Double> millis = Collections.synchronizedList(new ArrayList<>());
        Bench.together(
            polled ? POLLERS + 1 : 1,
            number -> {
              if (number == 0) {
                site.watch(SECONDS, kept, polled ? "polled" : "undisturbed");
              } else {
                poll(site.allot, number, millis);
              }
            });
        site.nodes.endJobsOn(0);
        if (polled) {
          kept.add("polls", (double) millis.size() / SECONDS, "calls/s");
          kept.add("poll_p50", Results.percentile(millis, 50), "ms");
        }
      }
    }
    figures.add("drop", 100 * (1 - figures.median("polled") / figures.median("undisturbed")), "%");
    figures.print();
  }

  /** Lists all of a user's waiting and running jobs, as JSON, once a second. */
  private static void poll(AllotCluster allot, int user, List<Double> millis) throws Exception {
    byte[] request = allot.query(user, "jobs?pageSize=1000&states=PENDING,RUNNING&owners=u" + user);
    long began = System.nanoTime();
    try (KeptConnection http = allot.connect()) {
      for (int second = 0; second < SECONDS && Bench.secondsSince(began) < SECONDS; second++) {
        Thread.sleep(
            Math.max(
                0, (long) (1000 * (second + (user - 1.0) / POLLERS - Bench.secondsSince(began)))));
        long sent = System.nanoTime();
        http.send(request);
        millis.add(Bench.secondsSince(sent) * 1000);
      }
    }
  }
}
