package dev.allot.e2e.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.testing.Waiting;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/** Compares what clients were told with the jobs' own marks and with the ledger's rows. */
final class Audit {
  /** What a script's shell may take before its first mark and after its last, on a busy machine. */
  private static final long SLACK_MILLIS = 10_000;

  private Audit() {}

  static void check(Site site, Load load) throws IOException {
    Portal portal = new Portal(site);
    Map<Long, Long> runMillis = new HashMap<>();
    for (Map.Entry<String, String> told : load.told.entrySet()) {
      String id = told.getValue();
      JsonNode job =
          Waiting.await()
              .pollInSameThread()
              .until(() -> portal.get("/v1/jobs/" + id), one -> one.has("endTime"));
      assertThat(job.get("state").asString()).as("%s", job).endsWith("COMPLETED");
      List<String[]> marks =
          Files.readAllLines(load.marks.resolve(told.getKey())).stream()
              .map(line -> line.split(" ", -1))
              .toList();
      assertThat(marks.stream().map(mark -> mark[0] + " " + mark[1]))
          .as("%s ran once, to its end", told)
          .containsExactly("start " + id, "end " + id);
      long marked = Long.parseLong(marks.getLast()[2]) - Long.parseLong(marks.getFirst()[2]);
      long reported = Duration.parse("PT" + job.get("runTime").asString()).toMillis();
      assertThat(reported)
          .as("the run time of %s", told)
          .isBetween(marked - 2, marked + SLACK_MILLIS);
      runMillis.put(Long.parseLong(id), reported);
    }
    for (Part scheduler : site.schedulers) {
      Waiting.await()
          .until(
              () ->
                  portal
                      .ask(scheduler, "GET", "/v1/jobs/" + load.told.get("long1") + "/output", "")
                      .filter(answer -> answer.body().equals("waiting\n"))
                      .isPresent());
    }
    assertThat(runMillis).as("no id was given twice").hasSameSizeAs(load.told);
    assertThat(site.sql.sql("SELECT count(*) FROM scheduler.jobs").query(Integer.class).single())
        .as("no request gave two jobs")
        .isEqualTo(load.told.size());
    assertThat(
            site.sql
                .sql("SELECT max(attempt) FROM scheduler.job_changes")
                .query(Integer.class)
                .single())
        .as("nothing was requeued")
        .isOne();
    Waiting.await()
        .until(
            () ->
                site.sql.sql("SELECT count(*) FROM scheduler.outbox").query(Integer.class).single()
                    == 0);
    Map<Long, Long> charged = new HashMap<>();
    site.sql
        .sql(
            "SELECT job, sum(sign * (to_millis - from_millis)) FROM accounting.ledger GROUP BY job")
        .query(
            row -> {
              charged.put(row.getLong(1), row.getLong(2));
            });
    assertThat(charged).as("the ledger").isEqualTo(runMillis);
  }
}
