package dev.allot.benchmarks.suites;

import dev.allot.benchmarks.rig.AllotCluster;
import dev.allot.benchmarks.rig.Bench;
import dev.allot.benchmarks.rig.KeptConnection;
import dev.allot.benchmarks.rig.Results;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** A steady 500 jobs a second through 1,000 nodes, reported for each quarter of the time. */
public final class Soak {
  private static final int CLIENTS = 10;
  private static final int PER_SECOND = 500;
  private static final int QUARTERS = 4;

  private Soak() {}

  public static void measure(Bench bench, int minutes) throws Exception {
    Backlog site = new Backlog(bench, 1000);
    List<byte[]> requests = site.crowd.serial().stream().map(site.allot::submission).toList();
    load(site.allot, requests, 60);
    Results figures = new Results();
    for (int quarter = 1; quarter <= QUARTERS; quarter++) {
      long before = site.allot.completed();
      long began = System.nanoTime();
      List<Double> millis = load(site.allot, requests, minutes * 60 / QUARTERS);
      String prefix = "quarter_" + quarter + "_";
      figures.add(
          prefix + "completed",
          (site.allot.completed() - before) / Bench.secondsSince(began),
          "jobs/s");
      figures.add(prefix + "submit_p50", Results.percentile(millis, 50), "ms");
      figures.add(prefix + "submit_p99", Results.percentile(millis, 99), "ms");
      for (String part : List.of("scheduler", "nodes", "accounting")) {
        figures.add(prefix + "live_heap_" + part, site.allot.liveHeapMib(part), "MiB");
      }
      figures.print();
    }
  }

  /** Each answer is timed from when its request was due, so that a stall is not hidden. */
  private static List<Double> load(AllotCluster allot, List<byte[]> requests, int seconds)
      throws Exception {
    List<Double> millis = Collections.synchronizedList(new ArrayList<>());
    long began = System.nanoTime();
    Bench.together(
        CLIENTS,
        client -> {
          try (KeptConnection http = allot.connect()) {
            for (int number = client; number < seconds * PER_SECOND; number += CLIENTS) {
              long due = began + number * (1_000_000_000L / PER_SECOND);
              Thread.sleep(Duration.ofNanos(Math.max(0, due - System.nanoTime())));
              http.send(requests.get(number % requests.size()));
              millis.add(Bench.secondsSince(due) * 1000);
            }
          }
        });
    return millis;
  }
}
