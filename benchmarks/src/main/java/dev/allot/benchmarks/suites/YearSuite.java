package dev.allot.benchmarks.suites;

import com.google.common.collect.Iterators;
import dev.allot.benchmarks.rig.AllotCluster;
import dev.allot.benchmarks.rig.Harness;
import dev.allot.benchmarks.rig.JobShape;
import dev.allot.benchmarks.rig.Results;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.ZonedDateTime;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * Measures reports and history over a synthetic year, checks their sums, and measures what they
 * cost the scheduler.
 */
public final class YearSuite {
  private static final int ROUNDS = 3;
  private static final int LOAD_USERS = 200;
  private static final int JOBS_PER_USER = 100;
  private static final List<String> REPORTS =
      List.of(
          "usage month",
          "usage tree",
          "usage institution month",
          "usage user",
          "usage partition",
          "usage gpu_type",
          "cluster month",
          "waits size",
          "waits standing",
          "awards account",
          "awards month",
          "waste user account");

  private final SyntheticYear year = new SyntheticYear();
  private final Results figures = new Results();
  private final Iterator<String> turns = Iterators.cycle(REPORTS);
  private final AllotCluster allot;

  private YearSuite(AllotCluster allot) {
    this.allot = allot;
  }

  public static void measure(Harness harness, int jobs) throws Exception {
    YearSuite suite = new YearSuite(new AllotCluster(harness));
    try (SingleConnectionDataSource database = suite.allot.connectToDatabase()) {
      JdbcClient sql = JdbcClient.create(database);
      suite.year.addAccounts(suite.allot);
      suite.year.addJobs(suite.allot, sql, jobs, suite.figures);
      suite.reports();
      suite.sums(sql);
    }
    suite.history(jobs);
    suite.scheduling();
  }

  private void reports() throws IOException {
    for (int round = 0; round < ROUNDS; round++) {
      for (String report : REPORTS) {
        time(report, report, year.start, year.end);
      }
      for (String report :
          List.of("usage tree", "waits standing", "awards account", "waste user account")) {
        time(
            report + ", from and to the middle of a month",
            report,
            year.start.plusDays(15),
            year.end.minusDays(15));
      }
    }
    figures.print();
  }

  private void time(String name, String report, ZonedDateTime since, ZonedDateTime until)
      throws IOException {
    long began = System.nanoTime();
    String _ = report(report, since, until);
    figures.add(name, Harness.secondsSince(began), "s");
  }

  private void sums(JdbcClient sql) throws IOException {
    JsonNode months = JsonMapper.shared().readTree(report("usage month", year.start, year.end));
    double total = months.at("/totals/0/values/1").asDouble();
    JsonNode cluster =
        JsonMapper.shared()
            .readTree(report("cluster month", year.start, year.end))
            .at("/totals/0/values");
    double capacity =
        (double) Duration.between(year.start, year.end).toHours()
            * SyntheticYear.NODES
            * SyntheticYear.CPUS;
    figures.add("runs in the year", months.at("/totals/0/values/0").asDouble(), "runs");
    figures.add("the year", total, "CPU-hours");
    figures.add(
        "the months less the year",
        months.get("rows").valueStream().mapToDouble(row -> row.at("/values/1").asDouble()).sum()
            - total,
        "CPU-hours");
    figures.add(
        "the ledger less the year",
        sql.sql(
                    "SELECT sum(sign * cpus * (to_millis - from_millis)) / 3.6e6 FROM accounting.ledger")
                .query(Double.class)
                .single()
            - total,
        "CPU-hours");
    figures.add(
        "allocated, idle, reserved and down less the capacity",
        IntStream.rangeClosed(1, 4).mapToDouble(index -> cluster.get(index).asDouble()).sum()
            - capacity,
        "CPU-hours");
    figures.print();
  }

  private void history(int jobs) throws IOException {
    RandomGenerator random = new SplittableRandom(2);
    for (int round = -200; round < 1000; round++) {
      long began = System.nanoTime();
      allot.call(
          "GET",
          "jobs?earlierAttempts=true&ids="
              + (1L + random.nextInt(jobs / SyntheticYear.COPIES)) * SyntheticYear.COPIES,
          "");
      if (round >= 0) {
        figures.add("one job's history", Harness.secondsSince(began) * 1000, "ms");
      }
    }
    figures.print();
  }

  private void scheduling() throws Exception {
    allot.addSimulatedNodes(SyntheticYear.NODES, SyntheticYear.CPUS);
    allot.actAs(
        IntStream.range(0, LOAD_USERS)
            .mapToObj(user -> "u" + user * (SyntheticYear.USERS / LOAD_USERS))
            .toList());
    for (int round = 0; round < ROUNDS; round++) {
      runJobs(new Results(), "warm-up");
    }
    for (int round = 0; round < ROUNDS; round++) {
      runJobs(figures, "quiet");
      runBesideReports("a report every 10 s", 10_000);
      runBesideReports("reports without a pause", 1);
    }
    figures.ratio("a report every 10 s, against quiet", "a report every 10 s", "quiet");
    figures.ratio("reports without a pause, against quiet", "reports without a pause", "quiet");
    figures.print();
  }

  private void runBesideReports(String name, long everyMillis) throws Exception {
    try (ScheduledExecutorService reader = Executors.newSingleThreadScheduledExecutor()) {
      Future<?> reading =
          reader.scheduleAtFixedRate(
              () -> {
                try {
                  String _ = report(turns.next(), year.start, year.end);
                } catch (IOException failure) {
                  throw new UncheckedIOException(failure);
                }
              },
              0,
              everyMillis,
              TimeUnit.MILLISECONDS);
      runJobs(figures, name);
      if (!reading.cancel(false)) {
        reading.get();
      }
    }
  }

  private void runJobs(Results results, String name) throws Exception {
    long before = allot.completed();
    long began = System.nanoTime();
    allot.submitInBatches(
        2, LOAD_USERS, user -> Collections.nCopies(JOBS_PER_USER, JobShape.small("true").by(user)));
    Harness.await("the jobs", 100, () -> allot.completed() >= before + LOAD_USERS * JOBS_PER_USER);
    results.add(name, LOAD_USERS * JOBS_PER_USER / Harness.secondsSince(began), "jobs/s");
  }

  /** The words are its kind, and then its groupings. */
  private String report(String words, ZonedDateTime since, ZonedDateTime until) throws IOException {
    return allot.call(
        "GET",
        "report?since=%s&until=%s&kind=REPORT_KIND_%s"
            .formatted(
                since.toInstant(),
                until.toInstant(),
                words.toUpperCase(Locale.ROOT).replace(" ", "&groupBy=REPORT_GROUPING_")),
        "");
  }
}
