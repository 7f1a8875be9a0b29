package dev.allot.e2e;

import static dev.allot.testing.Waiting.await;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.api.v1.BatchSubmitJobsRequest;
import dev.allot.cli.Main;
import dev.allot.e2e.rig.Product;
import dev.allot.e2e.rig.Up;
import dev.allot.testing.Client;
import dev.allot.testing.Scratch;
import dev.allot.testing.TestDatabases;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Workflow engines poll without mercy, and must not get in the way of scheduling. */
@Tag("workflows")
class PollingTest {
  private static final int QUEUED = 100_000;
  private static final int POLLERS = 100;
  private static String database;
  private static Up up;
  private static Path work;

  @BeforeAll
  static void queueManyJobs() throws Exception {
    database = TestDatabases.create();
    work = Scratch.folder("polling");
    up = new Up(Product.HOME.resolve("allot"), work, "--database-url=" + database);
    BatchSubmitJobsRequest batch =
        BatchSubmitJobsRequest.newBuilder()
            .addAllRequests(
                Collections.nCopies(1000, Client.script(work, "true").setHold(true).build()))
            .build();
    for (int sent = 0; sent < QUEUED; sent += 1000) {
      up.admin.jobs().batchSubmitJobs(batch);
    }
  }

  @AfterAll
  static void stop() {
    up.close();
  }

  @Test
  void pollsOfTheQueueNeedNoDatabaseAndJobsRunMeanwhile() throws Exception {
    try (Connection lock = lockJobs()) {
      poll("squeue -h -o %t -j ", 0).forEach(answer -> assertThat(answer.join()).isEqualTo("PD\n"));
      lock.rollback();
    }
    List<CompletableFuture<String>> polls = poll("squeue -h -o %t -j ", 0);
    assertThat(up.admin.awaitEnd(up.admin.submit(Client.script(work, "true"))).getExitCode())
        .isZero();
    assertThat(polls).map(CompletableFuture::join).containsOnly("PD\n");
  }

  @Test
  void sacctOfOneJobIsAnIndexLookupWhateverTheDatesAndFewRunAtOnce() throws Exception {
    // Jobs that have not ended are answered from memory.
    up.shell(
        work, "scancel $(seq %d %d %d)".formatted(QUEUED / POLLERS - 1, QUEUED / POLLERS, QUEUED));
    String statistics = "SELECT %s FROM pg_stat_user_tables WHERE relname = 'jobs'";
    long read = number(statistics.formatted("seq_tup_read + idx_tup_fetch"));
    long lookups = number(statistics.formatted("idx_scan"));
    List<CompletableFuture<String>> polls;
    try (Connection lock = lockJobs()) {
      polls = poll("sacct -n --format State,ExitCode -P -S 1970-01-01 -j ", -1);
      // Only a search names both ids and times, unlike the scheduler's own reads of history.
      String waiting =
          "SELECT count(*) FROM pg_stat_activity WHERE wait_event_type = 'Lock' AND datname = current_database() AND query LIKE '%id in (%submit_millis<=%'";
      await().until(() -> number(waiting) >= 2);
      assertThat(up.shell(work, "squeue -h -o %t -j 1")).isEqualTo("PD");
      assertThat(number(waiting)).as("searches of one user at once").isEqualTo(2);
      lock.rollback();
    }
    assertThat(polls)
        .map(CompletableFuture::join)
        .allMatch(answer -> answer.matches("CANCELLED by \\w+\\|0:0\n"));
    await().until(() -> number(statistics.formatted("idx_scan")) >= lookups + POLLERS);
    assertThat(number(statistics.formatted("seq_tup_read + idx_tup_fetch")) - read)
        .isLessThan(QUEUED);
  }

  private static List<CompletableFuture<String>> poll(String command, int offset) {
    Map<String, String> environment =
        Map.of(
            "ALLOT_URL",
            up.admin.url(),
            "ALLOT_TOKEN",
            up.admin.token(),
            "ALLOT_RETRY_SECONDS",
            "60");
    return IntStream.rangeClosed(1, POLLERS)
        .mapToObj(
            poller ->
                CompletableFuture.supplyAsync(
                    () -> {
                      ByteArrayOutputStream out = new ByteArrayOutputStream();
                      Main.run(
                          List.of(
                              (command + (poller * (QUEUED / POLLERS) + offset)).split(" ", -1)),
                          environment,
                          work,
                          InputStream.nullInputStream(),
                          out,
                          OutputStream.nullOutputStream());
                      return out.toString(UTF_8);
                    },
                    Thread::startVirtualThread))
        .toList();
  }

  private static Connection lockJobs() throws SQLException {
    Connection connection = DriverManager.getConnection(database);
    connection.setAutoCommit(false);
    try (Statement statement = connection.createStatement()) {
      statement.execute("LOCK scheduler.jobs");
    }
    return connection;
  }

  private static long number(String query) throws SQLException {
    try (Connection connection = DriverManager.getConnection(database);
        Statement statement = connection.createStatement();
        ResultSet row = statement.executeQuery(query)) {
      assertThat(row.next()).isTrue();
      return row.getLong(1);
    }
  }
}
