package dev.allot.scheduler;

import static dev.allot.scheduler.TestCluster.USER;
import static dev.allot.testing.LedgerClient.charge;
import static dev.allot.testing.LedgerClient.recent;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.allot.api.v1.JobState;
import dev.allot.api.v1.Role;
import dev.allot.testing.Client;
import dev.allot.testing.LedgerClient;
import dev.allot.testing.Waiting;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import org.assertj.core.data.Percentage;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** How accounts and awards decide what runs, and what the jobs are then charged. */
class AccountsAndJobsTest extends SiteFixture {
  private static final long HOUR = 3_600_000;

  private final LedgerClient ledger = TestCluster.shared().ledger;
  private final LocalDate began = LocalDate.now(ZoneOffset.UTC).minusDays(100);

  @Test
  void aChangeAppliesToTheQueueByTheTimeItIsAnswered() throws Exception {
    api.createAccount("closed", "");
    assertThatThrownBy(() -> submitAs("closed", "true", "--hold")).hasMessageContaining("closed");

    api.json("POST accounts/closed/members", "{'user': '" + USER + "'}");
    String id = submitAs("closed", "true", "--hold");

    assertThat(api.refusal(400, "DELETE accounts/closed", "")).contains("such as " + id);
    assertThat(
            get("shares?accounts=closed")
                .get("rows")
                .valueStream()
                .map(row -> row.get("level").asString()))
        .containsExactly("Infinity", "Infinity");
    assertThat(
            api.as("stranger", Role.ROLE_USER).json("GET shares?accounts=closed", "").get("rows"))
        .hasSize(1);
  }

  @Test
  void whenAnAwardEndsRunningJobsGoOnAndOthersNeedTheRenewal() throws Exception {
    // These zones are 25 hours apart, so a day of the first is over in the second.
    ZoneId behind = ZoneId.of("Pacific/Pago_Pago");
    LocalDate last = LocalDate.now(behind);
    api.json("PATCH programme", "{'timeZone': '" + behind + "'}");
    api.createAccount("ending", "'awardOnly': true", USER);
    api.createAccount("ending-def", "", USER);
    api.json("PATCH accounts/ending/members/" + USER, "{'isDefault': true}");
    api.json(
        "POST awards",
        "{'account': 'ending', 'startDate': '%s', 'endDate': '%s', 'coreYears': 1}"
            .formatted(began, last));
    ledger.record(
        charge("ending", USER, System.currentTimeMillis() - HOUR, System.currentTimeMillis(), 1));
    String running = submitAs("", Client.untilExists("go"), "-N 4");
    assertThat(api.awaitState(running, JobState.JOB_STATE_RUNNING).getAccount())
        .isEqualTo("ending");
    String waiting = submitAs("ending", "true", "");

    api.json("PATCH programme", "{'timeZone': 'Pacific/Kiritimati'}");

    JsonNode row = get("shares?accounts=ending").at("/rows/0");
    assertThat(row.get("source").asString()).isEqualTo("SHARE_SOURCE_LAPSED");
    assertThat(row.get("rawUsage").asDouble()).isGreaterThan(3500);
    assertThatThrownBy(() -> submitAs("ending", "true", "")).hasMessageContaining("award");
    assertThat(api.job(submitAs("", "true", "--hold")).getAccount()).isNotEqualTo("ending");
    assertThat(api.job(running).getState()).isEqualTo(JobState.JOB_STATE_RUNNING);
    assertThat(api.job(waiting).getState()).isEqualTo(JobState.JOB_STATE_PENDING);

    api.json(
        "POST awards",
        "{'name': 'renewal', 'account': 'ending', 'startDate': '%s', 'coreYears': 1}"
            .formatted(last.plusDays(1)));
    go();
    assertThat(api.awaitEnd(waiting).getState()).isEqualTo(JobState.JOB_STATE_COMPLETED);
    assertThat(api.job(submitAs("", "true", "--hold")).getAccount()).isEqualTo("ending");
  }

  @Test
  void anAwardRaisesAWaitingJobAboveItsRival() throws Exception {
    long now = System.currentTimeMillis();
    api.createAccount("modest", "", USER);
    api.createAccount("winner", "", USER);
    ledger.record(
        charge("modest", USER, now - HOUR, now, 100), charge("winner", USER, now - HOUR, now, 200));
    api.json("PATCH programme", "{'cores': 1000}");
    api.awaitState(
        submitAs("modest", Client.untilExists("go"), "-N 4"), JobState.JOB_STATE_RUNNING);
    String modest = submitAs("modest", "true", "");
    String winner = submitAs("winner", "true", "");
    assertThat(priority(winner)).isLessThan(priority(modest));

    api.json(
        "POST awards",
        "{'name': 'prize', 'account': 'winner', 'startDate': '%s', 'coreYears': 900}"
            .formatted(began));

    assertThat(priority(winner)).isGreaterThan(priority(modest));
    assertThat(get("shares?accounts=winner").at("/rows/0/shares").asDouble())
        .isCloseTo(get("awards/prize:progress").at("/cpu/targetRate").asDouble(), within(1e-6));
  }

  @Test
  void aScavengerJobIsVisiblyFreeAndIsCountedInRealCores() throws Exception {
    api.json("POST qos", "{'name': 'low', 'usageFactor': 0}");
    api.json(
        "POST partitions",
        "{'name': 'short', 'nodes': 'ALL', 'billing': {'cpu': 1.5, 'memoryGib': 2}}");
    api.createAccount("thrifty", "", USER);

    String id = submitAs("thrifty", "sleep 0.1", "--qos=low -p short -N 2 --mem=256M");
    api.awaitEnd(id);
    api.awaitLedger("thrifty");

    JsonNode charge = get("charges?jobId=" + id).at("/charges/0");
    assertThat(charge.get("qos").asString()).isEqualTo("low");
    assertThat(charge.get("equivalents").asDouble()).isEqualTo(2);
    assertThat(charge.get("runSeconds").asDouble()).isPositive();
    assertThat(charge.get("usageFactor").asDouble()).isZero();
    assertThat(charge.get("equivalentSeconds").asDouble()).isZero();
    assertThat(recent(ledger.tree(), "thrifty")).isZero();
  }

  @Test
  void billingWeightsCountInTheRanksAlone() throws Exception {
    api.json("POST partitions", "{'name': 'short', 'nodes': 'ALL', 'billing': {'cpu': 1000}}");
    api.createAccount("relative", "", USER);

    String id = submitAs("relative", "sleep 0.1", "-p short -N 2 --mem=256M");
    api.awaitEnd(id);
    api.awaitLedger("relative");

    double seconds = get("charges?jobId=" + id).at("/charges/0/runSeconds").asDouble();
    assertThat(api.usage("relative").getCoreEquivalentSeconds())
        .isCloseTo(2 * seconds, within(1e-6));
    assertThat(recent(ledger.tree(), "relative"))
        .isCloseTo(2000 * seconds, Percentage.withPercentage(1));
    api.json(
        "POST refunds",
        "{'account': 'relative', 'coreHours': " + seconds / 3600 + ", 'reason': 'Half'}");
    assertThat(recent(ledger.tree(), "relative"))
        .isCloseTo(1000 * seconds, Percentage.withPercentage(1));
  }

  @Test
  void anArraysChargesAndRefundAreThoseOfItsTasks() throws Exception {
    api.createAccount("many", "", USER);
    String id = submitAs("many", "sleep 0.1", "--array=1-3");
    api.awaitEnd(id);
    Waiting.await().until(() -> api.usage("many").getJobs() == 3);
    double hours = api.usage("many").getCoreEquivalentSeconds() / 3600;

    assertThat(get("charges?jobId=" + id).at("/charges/0/equivalentSeconds").asDouble() / 3600)
        .isPositive()
        .isCloseTo(hours, within(1e-6));
    assertThat(
            api.json("POST refunds", "{'jobId': " + id + ", 'reason': 'Bad node'}")
                .get("coreHours")
                .asDouble())
        .isCloseTo(hours, within(1e-6));
  }

  @Test
  void anAccountMayNameOnlyAQosThatExists() throws Exception {
    assertThat(api.refusal(400, "POST accounts", "{'name': 'a', 'terms': {'qos': ['absent']}}"))
        .contains("no QOS");
  }

  @Test
  void theSharesShowADeletedAccountsUsageUnderItsParent() throws Exception {
    api.createAccount("faculty", "");
    api.createAccount("brought", "'parent': 'faculty'", "ada");
    api.json("PATCH programme", "{'halfLife': '3000000000s'}");
    api.json(
        "POST accounts:batchChange",
        "{'changes': [{'setRecentUsage': {'account': 'brought', 'user': 'ada', 'cpu': 1000}}]}");

    api.json("DELETE accounts/brought", "");

    assertThat(get("shares?accounts=faculty").at("/rows/0/rawUsage").asDouble())
        .isCloseTo(1000, within(0.01));
  }

  @Test
  void anAwardBeyondWhatTheNodesHaveIsWarnedOf() throws Exception {
    api.createAccount("greedy", "");

    JsonNode award =
        api.json(
            "POST awards",
            "{'account': 'greedy', 'startDate': '%s', 'coreYears': 500}".formatted(began));

    assertThat(award.get("warnings").toString())
        .contains("More is awarded than the cluster has", "of 4.0");
  }

  private JsonNode get(String route) throws Exception {
    return api.json("GET " + route, "");
  }

  private double priority(String id) {
    return api.job(id).getPriorities(0).getPriority();
  }

  /** These jobs are often cancelled as they start, which must not cut a login profile short. */
  private String submitAs(String account, String body, String options) {
    String line = "#SBATCH " + (account.isEmpty() ? "" : "-A " + account) + " " + options + "\n";
    return api.submit(
        Client.script(work, line + body)
            .setLoginEnvironment(false)
            .putEnvironment("PATH", "/usr/bin:/bin"));
  }
}
