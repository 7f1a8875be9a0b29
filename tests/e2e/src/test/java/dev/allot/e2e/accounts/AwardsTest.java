package dev.allot.e2e.accounts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.allot.api.v1.JobState;
import dev.allot.api.v1.Role;
import dev.allot.e2e.rig.Client;
import dev.allot.e2e.rig.Product;
import dev.allot.testing.Waiting;
import java.nio.file.Files;
import java.time.LocalDate;
import java.time.ZoneId;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Awards from their import to the turn of their year. */
@Tag("clusters")
class AwardsTest extends AccountsFixture {
  private static final double HOURS_A_YEAR = 365 * 24;

  private final LocalDate began = LocalDate.now(ZONE).minusDays(100);

  @Test
  void anImportIsAllOrNothingAndMayBeRepeated() throws Exception {
    String good =
        """
        {'source': 'line 2', 'parent': 'rac', 'coordinators': ['curie'], 'members': ['joliot'], 'award': {'account': 'RRG-curie',
          'name': 'radium', 'startDate': '%s', 'coreYears': 500, 'gpuYears': 2, 'gpuType': 'H100', 'storage': {'project': {'bytes': 4096}}}}
        """
            .formatted(began);
    String bad =
        "{'source': 'line 3', 'award': {'account': 'b', 'startDate': '1/4/27'}}, {'source': 'line 4', 'award': {'account': 'c', 'startDate': '2027-04-01', 'coreYears': -1}}";

    assertThat(refusal(400, api, "POST awards:import", "{'awards': [" + good + ", " + bad + "]}"))
        .contains("line 3: award.startDate", "line 4: award.coreYears");
    JsonNode dry = call("POST awards:import", "{'validateOnly': true, 'awards': [" + good + "]}");
    refusal(404, api, "GET accounts/rac", "");

    assertThat(call("POST awards:import", "{'awards': [" + good + "]}")).isEqualTo(dry);
    assertThat(dry.get("createdAccounts").valueStream().map(JsonNode::asString))
        .containsExactly("rac", "rrg-curie");
    assertThat(dry.get("warnings").toString())
        .contains("More is awarded than the cluster has", "of 4.0");
    assertThat(
            call(api.as("joliot", Role.ROLE_USER), "GET awards/radium", "")
                .get("rguYears")
                .asDouble())
        .isEqualTo(24.4);
    refusal(403, api.as("stranger", Role.ROLE_USER), "GET awards/radium:progress", "");

    call("POST awards/radium:amend", "{'coreYears': 800, 'reason': 'Appeal'}");
    assertThat(
            call("POST awards:import", "{'awards': [" + good + "]}").get("unchangedAwards").asInt())
        .isEqualTo(1);
    JsonNode cpu = get("awards:progress?accounts=rrg-curie&current=true").at("/awards/0/cpu");
    assertThat(cpu.get("targetToDate").asDouble()).isBetween(136.0, 141.0);
    assertThat(cpu.get("targetRate").asDouble()).isBetween(912.0, 914.0);
    assertThat(get("shares?accounts=rrg-curie").at("/rows/0/shares").asDouble())
        .isCloseTo(cpu.get("targetRate").asDouble(), within(1e-6));
    Waiting.await()
        .until(
            () ->
                cluster
                    .accounting
                    .http("GET", "/actuator/prometheus", "")
                    .body()
                    .contains(
                        "allot_award_awarded_years{account=\"rrg-curie\",award=\"radium\",ranking=\"cpu\",service=\"accounting\"} 800.0"));

    String export = "quotas:export?format=setquota&fileSystem=project";
    assertThat(api.call("GET", export, "")).isEqualTo("rrg-curie 4 4 0 0\n");
    assertThat(get("quotas").at("/quotas/0/storage/project/bytes").asString()).isEqualTo("4096");
    assertThat(refusal(400, api, "DELETE accounts/rrg-curie", "")).contains("yet to end");
    call("DELETE awards/radium", "");
    assertThat(api.call("GET", export, "")).isEqualTo("rrg-curie 1 1 1 1\n");
  }

  @Test
  void usageIsDividedAtTheSitesMidnightWhenItsClocksChange() throws Exception {
    account("renewed", "", "ada");
    account("renewed-team", "'parent': 'renewed'", "bob");
    call("POST awards", "{'account': 'renewed', 'startDate': '2024-03-10', 'coreYears': 1}");
    call("POST awards", "{'account': 'renewed', 'startDate': '2025-03-10', 'coreYears': 1}");
    call("PATCH awards/renewed-2025", "{'priorUsage': {'coreYears': 0.5}}");
    record(charge("renewed-team", "bob", noon("2025-03-08"), noon("2025-03-10"), 1));

    JsonNode days = get("usage?account=renewed-team&groupBy=day");
    assertThat(column(days.get("rows"), "date"))
        .containsExactly("2025-03-08", "2025-03-09", "2025-03-10");
    assertThat(days.get("rows").valueStream().map(row -> row.get("runSeconds").asDouble() / 3600))
        .containsExactly(12.0, 23.0, 12.0);
    assertThat(days.at("/total/jobs").asString()).isEqualTo("1");
    JsonNode ended = get("awards/renewed-2024:progress").get("cpu");
    // That year began and ended at midnights an hour apart in UTC.
    assertThat(ended.get("used").asDouble() * (HOURS_A_YEAR - 1)).isCloseTo(35, within(1e-9));
    assertThat(ended.at("/days/364/rate").asDouble()).isCloseTo(1, within(1e-9));
    assertThat(column(ended.get("members"), "user")).containsExactly("bob");
    assertThat(get("awards/renewed-2025:progress").at("/cpu/used").asDouble())
        .isCloseTo(0.5 + 12 / HOURS_A_YEAR, within(1e-9));

    call("PATCH programme", "{'timeZone': 'UTC'}");
    assertThat(get("awards/renewed-2024:progress").at("/cpu/used").asDouble() * HOURS_A_YEAR)
        .isCloseTo(31, within(1e-9));
  }

  @Test
  void whenAnAwardEndsRunningJobsGoOnAndOthersNeedTheRenewal() throws Exception {
    // These zones are 25 hours apart, so a day of the first is over in the second.
    ZoneId behind = ZoneId.of("Pacific/Pago_Pago");
    LocalDate last = LocalDate.now(behind);
    call("PATCH programme", "{'timeZone': '" + behind + "'}");
    account("ending", "'awardOnly': true", Product.USER);
    account("ending-def", "", Product.USER);
    call("PATCH accounts/ending/members/" + Product.USER, "{'isDefault': true}");
    call(
        "POST awards",
        "{'account': 'ending', 'startDate': '%s', 'endDate': '%s', 'coreYears': 1}"
            .formatted(began, last));
    record(
        charge(
            "ending",
            Product.USER,
            System.currentTimeMillis() - HOUR,
            System.currentTimeMillis(),
            1));
    String running = submit("", Client.untilExists("go"), "-c 4");
    assertThat(api.awaitState(running, JobState.JOB_STATE_RUNNING).getAccount())
        .isEqualTo("ending");
    String waiting = submit("ending", "true", "");

    call("PATCH programme", "{'timeZone': 'Pacific/Kiritimati'}");

    JsonNode row = get("shares?accounts=ending").at("/rows/0");
    assertThat(row.get("source").asString()).isEqualTo("SHARE_SOURCE_LAPSED");
    assertThat(row.get("rawUsage").asDouble()).isGreaterThan(3500);
    assertThatThrownBy(() -> submit("ending", "true", "")).hasMessageContaining("award");
    assertThat(api.job(submit("", "true", "--hold")).getAccount()).isNotEqualTo("ending");
    assertThat(api.job(running).getState()).isEqualTo(JobState.JOB_STATE_RUNNING);
    assertThat(api.job(waiting).getState()).isEqualTo(JobState.JOB_STATE_PENDING);

    call(
        "POST awards",
        "{'name': 'renewal', 'account': 'ending', 'startDate': '%s', 'coreYears': 1}"
            .formatted(last.plusDays(1)));
    Files.createFile(work.resolve("go"));
    assertThat(api.awaitEnd(waiting).getState()).isEqualTo(JobState.JOB_STATE_COMPLETED);
    assertThat(api.job(submit("", "true", "--hold")).getAccount()).isEqualTo("ending");
  }

  @Test
  void anAwardRaisesAWaitingJobAboveItsRival() throws Exception {
    long now = System.currentTimeMillis();
    account("modest", "", Product.USER);
    account("winner", "", Product.USER);
    record(
        charge("modest", Product.USER, now - HOUR, now, 100),
        charge("winner", Product.USER, now - HOUR, now, 200));
    call("PATCH programme", "{'cores': 1000}");
    api.awaitState(submit("modest", Client.untilExists("go"), "-c 4"), JobState.JOB_STATE_RUNNING);
    String modest = submit("modest", "true", "");
    String winner = submit("winner", "true", "");
    assertThat(priority(winner)).isLessThan(priority(modest));

    call(
        "POST awards",
        "{'name': 'prize', 'account': 'winner', 'startDate': '%s', 'coreYears': 900}"
            .formatted(began));

    assertThat(priority(winner)).isGreaterThan(priority(modest));
    call("DELETE awards/prize", "");
  }

  private double priority(String id) {
    return api.job(id).getPriorities(0).getPriority();
  }

  private static long noon(String date) {
    return LocalDate.parse(date).atTime(12, 0).atZone(ZONE).toInstant().toEpochMilli();
  }

  @Test
  void anImportChangesOnlyWhatItNamesUnlessItReplaces() throws Exception {
    String whole =
        "{'awards': [{'award': {'account': 'partial', 'startDate': '2090-06-01', 'endDate': '2092-05-31', 'coreYears': 300, 'gpuYears': 1, 'gpuType': 'h100', 'note': 'Kept', 'cloud': {'vcpus': 4}, 'storage': {'project': {'bytes': 40, 'files': 9}, 'home': {'bytes': 1}}}}]}";
    String some =
        "'defaultStartDate': '2090-04-01', 'awards': [{'zeroed': ['storage.home.bytes'], 'award': {'account': 'partial', 'cloud': {'gpus': 1}, 'storage': {'project': {'bytes': 50}}}}]}";
    call("POST awards:import", whole);

    assertThat(call("POST awards:import", "{" + some).at("/changes/0").asString())
        .isEqualTo(
            "cloud.gpus: none -> 1; storage.home.bytes: 1 -> none; storage.project.bytes: 40 -> 50");
    assertThat(call("POST awards:import", "{'replace': true, " + some).at("/changes/0").asString())
        .contains("coreYears: 300 -> none", "startDate: 2090-06-01 -> 2090-04-01");
    assertThat(refusal(400, api, "POST awards:import", whole.replace("h100", "a100")))
        .contains("has no RGU value");
    assertThat(
            refusal(
                400,
                api,
                "POST awards:import",
                "{'awards': [{'award': {'account': 'nothing', 'startDate': '2090-06-01'}}]}"))
        .contains("gives nothing");
    call("DELETE awards/partial-2090", "");
  }
}
