package dev.allot.benchmarks.suites;

import dev.allot.benchmarks.rig.AllotCluster;
import dev.allot.benchmarks.rig.Harness;
import dev.allot.benchmarks.rig.RawHttpConnection;
import dev.allot.benchmarks.rig.Results;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Sends a steady 500 jobs a second through 1,000 nodes, and looks for drift over time. */
public final class SoakSuite {
  private static final int CLIENTS = 10;
  private static final int PER_SECOND = 500;
  private static final int QUARTERS = 4;

  private SoakSuite() {}

  public static void measure(Harness harness, int minutes) throws Exception {
    BusyCluster site = new BusyCluster(harness, 1000);
    List<byte[]> requests = site.workload.serial().stream().map(site.allot::submission).toList();
    load(site.allot, requests, 60);
    Results figures = new Results();
    for (int quarter = 1; quarter <= QUARTERS; quarter++) {
      long before = site.allot.completed();
      long began = System.nanoTime();
      List<Double> millis = load(site.allot, requests, minutes * 60 / QUARTERS);
      String prefix = "quarter_" + quarter + "_";
      figures.add(
          prefix + "completed",
          (site.allot.completed() - before) / Harness.secondsSince(began),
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
    Harness.together(
        CLIENTS,
        client -> {
          try (RawHttpConnection http = allot.connect()) {
            for (int number = client; number < seconds * PER_SECOND; number += CLIENTS) {
              long due = began + number * (1_000_000_000L / PER_SECOND);
              Thread.sleep(Duration.ofNanos(Math.max(0, due - System.nanoTime())));
              http.send(requests.get(number % requests.size()));
              millis.add(Harness.secondsSince(due) * 1000);
            }
          }
        });
    return millis;
  }
}
