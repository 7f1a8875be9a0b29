package dev.allot.e2e.database;

import static dev.allot.api.v1.JobState.JOB_STATE_COMPLETED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.api.v1.Job;
import dev.allot.e2e.rig.Product;
import dev.allot.e2e.rig.SeparateCluster;
import dev.allot.testing.Client;
import dev.allot.testing.Scratch;
import dev.allot.testing.Waiting;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The services behind a real PgBouncer, and through a failover to a real standby. */
@Tag("faults")
class PoolerAndFailoverTest {
  private final Path folder = Scratch.folder("database");

  PoolerAndFailoverTest() throws IOException {}

  @ParameterizedTest
  @ValueSource(strings = {"transaction", "session"})
  void jobsRunAndAreChargedBehindAPooler(String mode) throws Exception {
    try (Replicas database = new Replicas(folder);
        SeparateCluster cluster = start(database.pool(mode))) {
      Client admin = cluster.admin;
      List<String> ids =
          Stream.generate(() -> admin.submit(Client.script(folder, "true"))).limit(30).toList();
      assertThat(ids).map(id -> admin.awaitEnd(id).getState()).containsOnly(JOB_STATE_COMPLETED);
      admin.awaitLedger("lab");
      assertThat(admin.call("GET", "report?kind=REPORT_KIND_USAGE", "")).contains("totals");
      assertThat(admin.call("GET", "diagnosis", ""))
          .contains("leads, with epoch 1.")
          .doesNotContain("SEVERITY_FAILED");
    }
  }

  /** A stopped server is one whose machine has vanished: it closes no connection. */
  @ParameterizedTest
  @CsvSource({"STOP, true", "KILL, false"})
  void theServicesFollowAFailoverAndLoseNothing(String signal, boolean primaryFirst)
      throws Exception {
    try (Replicas database = new Replicas(folder);
        SeparateCluster cluster = start(database.url(primaryFirst))) {
      Client admin = cluster.admin;
      String running =
          admin.submit(Client.script(folder, "touch up; " + Client.untilExists("after")));
      Waiting.await().until(() -> Files.exists(folder.resolve("up")));
      database.failOver(signal);
      long began = System.nanoTime();
      String next =
          cluster.whenReachable(
              () -> admin.submit(Client.script(folder, "touch after").setRequestId("next")));
      assertThat(List.of(next, running))
          .map(admin::awaitEnd)
          .allSatisfy(
              job ->
                  assertThat(job)
                      .extracting(Job::getState, Job::getAttempt)
                      .containsExactly(JOB_STATE_COMPLETED, 1));
      admin.awaitLedger("lab");
      System.out.printf(
          "After %s, a new job had run and was charged within %d ms of the promotion.%n",
          signal, (System.nanoTime() - began) / 1_000_000);
    }
  }

  private SeparateCluster start(String url) throws Exception {
    SeparateCluster cluster = new SeparateCluster(folder);
    Stream.of("accounting", "node", "scheduler")
        .forEach(part -> cluster.replaceArgument(part, cluster.database, url));
    cluster.start();
    cluster.whenReachable(() -> cluster.admin.usage(""));
    cluster.admin.createAccount("lab", "", Product.USER);
    return cluster;
  }
}
