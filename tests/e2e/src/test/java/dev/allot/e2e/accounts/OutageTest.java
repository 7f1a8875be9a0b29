package dev.allot.e2e.accounts;

import static dev.allot.testing.LedgerClient.charge;
import static dev.allot.testing.LedgerClient.recent;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.allot.api.internal.v1.Charge;
import dev.allot.api.v1.JobState;
import dev.allot.api.v1.Quantities;
import dev.allot.e2e.rig.Product;
import dev.allot.e2e.rig.SeparateCluster;
import dev.allot.platform.database.Columns;
import dev.allot.testing.Client;
import dev.allot.testing.LedgerClient;
import dev.allot.testing.Waiting;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/** The queue goes on while the accounting service is away. */
@Tag("faults")
class OutageTest {
  private final SeparateCluster cluster = SeparateCluster.withAccounts();
  private final Client api = cluster.admin;
  private final LedgerClient ledger = new LedgerClient(cluster.accounting);
  @TempDir Path work;

  @BeforeEach
  void awaitAccounting() {
    cluster.whenReachable(() -> api.usage(""));
  }

  @Test
  void aNewSchedulerAdmitsAndRanksByItsStoredCopy() throws Exception {
    api.createAccount("ours", "", Product.USER);
    api.createAccount("theirs", "", "ada");
    api.json(
        "POST accounts:batchChange",
        "{'changes': [{'setRecentUsage': {'account': 'theirs', 'user': 'ada', 'cpu': 1000}}]}");

    cluster.kill("accounting");
    cluster.kill("scheduler");
    cluster.start("scheduler");
    String id = cluster.whenReachable(() -> submit("ours"));

    assertThatThrownBy(() -> submit("theirs")).hasMessageContaining("theirs");
    assertThat(api.json("GET shares?accounts=theirs", "").at("/rows/0/rawUsage").asDouble())
        .isCloseTo(1000, within(1.0));
    assertThat(api.refusal(503, "POST accounts", "{'name': 'later'}"))
        .contains("accounting service");
    assertThat(api.awaitEnd(id).getState()).isEqualTo(JobState.JOB_STATE_COMPLETED);

    cluster.start("accounting");
    api.awaitLedger("ours");
    assertThat(recent(cluster.whenReachable(ledger::tree), "ours")).isPositive();
  }

  @Test
  void aNewSchedulerKnowsWhatWasSpentWhileAccountingWasAway() throws Exception {
    api.createAccount("course", "'terms': {'budget': {'cpus': 100}}", Product.USER);
    long now = Instant.now().toEpochMilli();
    Charge spent =
        charge("course", Product.USER, now - 98 * 60_000, now, 1).toBuilder()
            .setHeld(Quantities.newBuilder().setCpus(1))
            .build();
    cluster.kill("accounting");
    cluster.kill("scheduler");
    JdbcClient.create(new DriverManagerDataSource(cluster.database))
        .sql("INSERT INTO scheduler.outbox (charge) VALUES (?)")
        .param(spent.toByteArray())
        .update();
    cluster.start("scheduler");

    String id = cluster.whenReachable(() -> submit("course"));

    Waiting.await().until(() -> api.job(id).getReason().equals("AssocGrpCPUMinutesLimit"));
    api.call("POST", "jobs/" + id + ":cancel", "{}");
    cluster.start("accounting");
  }

  /** The outbox is filled as commits fill it, since so many real processes would take minutes. */
  @Test
  void theChargesOfTenThousandJobsWaitForAccountingAndCountOnce() throws Exception {
    api.createAccount("flood", "", "ada");
    long now = Instant.now().toEpochMilli();
    List<Charge> charges =
        Stream.generate(() -> charge("flood", "ada", now - 60_000, now, 1)).limit(10_000).toList();
    // The answer to a last delivery was lost, so these are in the ledger and the outbox both.
    ledger.record(charges.subList(0, 100).toArray(Charge[]::new));
    cluster.kill("accounting");
    JdbcClient jdbc = JdbcClient.create(new DriverManagerDataSource(cluster.database));
    jdbc.sql("INSERT INTO scheduler.outbox (charge) SELECT unnest(?::bytea[])")
        .params(Columns.of(charges).bytes(Charge::toByteArray).arrays())
        .update();
    Callable<Long> waiting =
        () -> jdbc.sql("SELECT count(*) FROM scheduler.outbox").query(Long.class).single();
    assertThat(api.refusal(503, "GET usage", "")).contains("accounting service");
    assertThat(waiting.call()).isGreaterThanOrEqualTo(10_000);

    cluster.start("accounting");

    Waiting.await().until(waiting, count -> count == 0);
    assertThat(api.usage("flood").getJobs()).isEqualTo(10_000);
    assertThat(api.usage("flood").getRunSeconds()).isEqualTo(600_000);
  }

  private String submit(String account) {
    return api.submit(Client.script(work, "true").setAccount(account));
  }
}
