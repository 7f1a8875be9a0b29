package dev.allot.accounting;

import static dev.allot.testing.LedgerClient.charge;
import static io.grpc.Status.Code.FAILED_PRECONDITION;
import static io.grpc.Status.Code.INVALID_ARGUMENT;
import static io.grpc.Status.Code.NOT_FOUND;
import static io.grpc.Status.Code.PERMISSION_DENIED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.allot.api.internal.v1.ReadAccountsRequest;
import dev.allot.api.v1.AwardServiceGrpc;
import dev.allot.api.v1.ExportQuotasRequest;
import dev.allot.api.v1.QuotaFormat;
import dev.allot.testing.Waiting;
import java.time.LocalDate;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Awards from their import to the turn of their year. */
class AwardsTest extends AccountingFixture {
  private static final double HOURS_A_YEAR = 365 * 24;

  private final LocalDate began = LocalDate.now(ZONE).minusDays(100);

  @Test
  void anImportIsAllOrNothingAndMayBeRepeated() throws Exception {
    ledger.tree(ReadAccountsRequest.newBuilder().setCores(4).build());
    String good =
        """
        {'source': 'line 2', 'parent': 'rac', 'coordinators': ['curie'], 'members': ['joliot'], 'award': {'account': 'RRG-curie',
          'name': 'radium', 'startDate': '%s', 'coreYears': 500, 'gpuYears': 2, 'gpuType': 'H100', 'storage': {'project': {'bytes': 4096}}}}
        """
            .formatted(began);
    String bad =
        "{'source': 'line 3', 'award': {'account': 'b', 'startDate': '1/4/27'}}, {'source': 'line 4', 'award': {'account': 'c', 'startDate': '2027-04-01', 'coreYears': -1}}";

    assertThat(
            refusal(
                INVALID_ARGUMENT, admin, "ImportAwards", "{'awards': [" + good + ", " + bad + "]}"))
        .contains("line 3: award.startDate", "line 4: award.coreYears");
    JsonNode dry = call("ImportAwards", "{'validateOnly': true, 'awards': [" + good + "]}");
    refusal(NOT_FOUND, admin, "GetAccount", "{'name': 'rac'}");

    assertThat(call("ImportAwards", "{'awards': [" + good + "]}")).isEqualTo(dry);
    assertThat(dry.get("createdAccounts").valueStream().map(JsonNode::asString))
        .containsExactly("rac", "rrg-curie");
    assertThat(dry.get("warnings").toString())
        .contains("More is awarded than the cluster has", "of 4.0");
    assertThat(call(user("joliot"), "GetAward", "{'name': 'radium'}").get("rguYears").asDouble())
        .isEqualTo(24.4);
    refusal(PERMISSION_DENIED, user("stranger"), "GetAwardProgress", "{'name': 'radium'}");

    call("AmendAward", "{'name': 'radium', 'coreYears': 800, 'reason': 'Appeal'}");
    assertThat(call("ImportAwards", "{'awards': [" + good + "]}").get("unchangedAwards").asInt())
        .isEqualTo(1);
    JsonNode cpu =
        call("ListAwardProgress", "{'accounts': ['rrg-curie'], 'current': true}")
            .at("/awards/0/cpu");
    assertThat(cpu.get("targetToDate").asDouble()).isBetween(136.0, 141.0);
    assertThat(cpu.get("targetRate").asDouble()).isBetween(912.0, 914.0);
    assertThat(ledger.tree().getTargetsList().getLast().getCores())
        .isCloseTo(cpu.get("targetRate").asDouble(), within(1e-6));
    Waiting.await()
        .until(
            () ->
                admin
                    .http("GET", "/actuator/prometheus", "")
                    .body()
                    .contains(
                        "allot_award_awarded_years{account=\"rrg-curie\",award=\"radium\",ranking=\"cpu\",service=\"accounting\"} 800.0"));

    assertThat(setquota()).isEqualTo("rrg-curie 4 4 0 0\n");
    assertThat(call("ListQuotas", "{}").at("/quotas/0/storage/project/bytes").asString())
        .isEqualTo("4096");
    assertThat(refusal(FAILED_PRECONDITION, admin, "DeleteAccount", "{'name': 'rrg-curie'}"))
        .contains("yet to end");
    call("DeleteAward", "{'name': 'radium'}");
    assertThat(setquota()).isEqualTo("rrg-curie 1 1 1 1\n");
  }

  @Test
  void usageIsDividedAtTheSitesMidnightWhenItsClocksChange() throws Exception {
    admin.createAccount("renewed", "", "ada");
    admin.createAccount("renewed-team", "'parent': 'renewed'", "bob");
    call(
        "CreateAward",
        "{'award': {'account': 'renewed', 'startDate': '2024-03-10', 'coreYears': 1}}");
    call(
        "CreateAward",
        "{'award': {'account': 'renewed', 'startDate': '2025-03-10', 'coreYears': 1}}");
    call("UpdateAward", "{'award': {'name': 'renewed-2025', 'priorUsage': {'coreYears': 0.5}}}");
    ledger.record(
        charge(
            "renewed-team",
            "bob",
            noon(LocalDate.of(2025, 3, 8)),
            noon(LocalDate.of(2025, 3, 10)),
            1));

    JsonNode days =
        call("GetUsage", "{'account': 'renewed-team', 'groupBy': 'USAGE_GROUPING_DAY'}");
    assertThat(column(days.get("rows"), "date"))
        .containsExactly("2025-03-08", "2025-03-09", "2025-03-10");
    assertThat(days.get("rows").valueStream().map(row -> row.get("runSeconds").asDouble() / 3600))
        .containsExactly(12.0, 23.0, 12.0);
    assertThat(days.at("/total/jobs").asString()).isEqualTo("1");
    JsonNode ended = call("GetAwardProgress", "{'name': 'renewed-2024'}").get("cpu");
    // That year began and ended at midnights an hour apart in UTC.
    assertThat(ended.get("used").asDouble() * (HOURS_A_YEAR - 1)).isCloseTo(35, within(1e-9));
    assertThat(ended.at("/days/364/rate").asDouble()).isCloseTo(1, within(1e-9));
    assertThat(column(ended.get("members"), "user")).containsExactly("bob");
    assertThat(call("GetAwardProgress", "{'name': 'renewed-2025'}").at("/cpu/used").asDouble())
        .isCloseTo(0.5 + 12 / HOURS_A_YEAR, within(1e-9));

    call("UpdateProgramme", "{'programme': {'timeZone': 'UTC'}}");
    assertThat(
            call("GetAwardProgress", "{'name': 'renewed-2024'}").at("/cpu/used").asDouble()
                * HOURS_A_YEAR)
        .isCloseTo(31, within(1e-9));
  }

  @Test
  void anImportChangesOnlyWhatItNamesUnlessItReplaces() throws Exception {
    String whole =
        "{'awards': [{'award': {'account': 'partial', 'startDate': '2090-06-01', 'endDate': '2092-05-31', 'coreYears': 300, 'gpuYears': 1, 'gpuType': 'h100', 'note': 'Kept', 'cloud': {'vcpus': 4}, 'storage': {'project': {'bytes': 40, 'files': 9}, 'home': {'bytes': 1}}}}]}";
    String some =
        "'defaultStartDate': '2090-04-01', 'awards': [{'zeroed': ['storage.home.bytes'], 'award': {'account': 'partial', 'cloud': {'gpus': 1}, 'storage': {'project': {'bytes': 50}}}}]}";
    call("ImportAwards", whole);

    assertThat(call("ImportAwards", "{" + some).at("/changes/0").asString())
        .isEqualTo(
            "cloud.gpus: none -> 1; storage.home.bytes: 1 -> none; storage.project.bytes: 40 -> 50");
    assertThat(call("ImportAwards", "{'replace': true, " + some).at("/changes/0").asString())
        .contains("coreYears: 300 -> none", "startDate: 2090-06-01 -> 2090-04-01");
    assertThat(refusal(INVALID_ARGUMENT, admin, "ImportAwards", whole.replace("h100", "a100")))
        .contains("has no RGU value");
    assertThat(
            refusal(
                INVALID_ARGUMENT,
                admin,
                "ImportAwards",
                "{'awards': [{'award': {'account': 'nothing', 'startDate': '2090-06-01'}}]}"))
        .contains("gives nothing");
  }

  private String setquota() {
    ExportQuotasRequest request =
        ExportQuotasRequest.newBuilder()
            .setFormat(QuotaFormat.QUOTA_FORMAT_SETQUOTA)
            .setFileSystem("project")
            .build();
    return admin
        .stub(AwardServiceGrpc::newBlockingStub)
        .exportQuotas(request)
        .getData()
        .toStringUtf8();
  }
}
