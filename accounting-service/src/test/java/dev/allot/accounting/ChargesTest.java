package dev.allot.accounting;

import static dev.allot.testing.LedgerClient.charge;
import static dev.allot.testing.LedgerClient.recent;
import static io.grpc.Status.Code.ALREADY_EXISTS;
import static io.grpc.Status.Code.FAILED_PRECONDITION;
import static io.grpc.Status.Code.NOT_FOUND;
import static io.grpc.Status.Code.PERMISSION_DENIED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.google.protobuf.util.Timestamps;
import dev.allot.api.internal.v1.AccountTree;
import dev.allot.api.internal.v1.Charge;
import dev.allot.api.v1.Quantities;
import dev.allot.api.v1.Ranking;
import dev.allot.api.v1.Role;
import dev.allot.engine.model.accounts.Decay;
import dev.allot.testing.Client;
import java.io.IOException;
import java.time.LocalDate;
import java.util.List;
import org.assertj.core.data.Percentage;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Charges, their decay, and refunds. */
class ChargesTest extends AccountingFixture {

  private final long now = System.currentTimeMillis();

  @Test
  void decayIsTheSameAfterLateRepeatedAndReorderedCharges() throws Exception {
    admin.createAccount("prompt", "", "ada");
    admin.createAccount("late", "", "ada");
    long from = now - 3 * WEEK;
    ledger.record(charge("prompt", "ada", from, from + 2 * WEEK, 2));
    Charge first = charge("late", "ada", from, from + WEEK, 2);
    Charge overshoot = charge("late", "ada", from + WEEK, now, 2);
    Charge givenBack = charge("late", "ada", now, from + 2 * WEEK, 2);

    assertThat(
            List.of(
                ledger.record(givenBack),
                ledger.record(overshoot, overshoot),
                ledger.record(first, givenBack)))
        .containsExactly(1, 1, 1);

    AccountTree tree = ledger.tree();
    double expected =
        2 * Decay.WEEK.accrued(from, from + 2 * WEEK, Timestamps.toMillis(tree.getTime()));
    assertThat(recent(tree, "prompt")).isCloseTo(expected, within(1e-3));
    assertThat(recent(tree, "late")).isCloseTo(expected, within(1e-3));
  }

  @Test
  void usageThatIsSetStandsForWhatCameBeforeAndOutlivesItsMemberAndAccount() throws Exception {
    admin.createAccount("faculty", "");
    admin.createAccount("brought", "'parent': 'faculty'", "ada");
    call("UpdateProgramme", "{'programme': {'halfLife': '3000000000s'}}");
    call(
        "BatchChangeAccounts",
        "{'changes': [{'setRecentUsage': {'account': 'brought', 'user': 'ada', 'cpu': 1000}}]}");
    ledger.record(charge("brought", "ada", now - WEEK, now - HOUR, 50));

    call("DeleteAccount", "{'name': 'brought'}");

    assertThat(recent(ledger.tree(), "faculty")).isCloseTo(1000, within(0.01));
  }

  @Test
  void aRefundLowersReportsAndRanksByWhatIsLeftOfTheCharge() throws Exception {
    admin.createAccount("wronged", "'coordinators': ['chief']", "ada");
    long noon = noon(7);
    Charge lost = charge("wronged", "ada", now - 2 * HOUR, now - HOUR, 10);
    ledger.record(lost, charge("wronged", "ada", noon, noon + HOUR, 8));
    String ofJob = "'refund': {'jobId': " + lost.getRun().getJob() + ", 'reason': 'A node failed'}";
    String amount = "'refund': {'account': 'wronged', 'coreHours': 6, 'reason': 'Slow disks'}";
    String withId = "{'requestId': 'r1', ";

    assertThat(call("CreateRefund", "{" + ofJob + "}").get("coreHours").asDouble()).isEqualTo(10);
    assertThat(call("CreateRefund", withId + amount + "}"))
        .isEqualTo(call("CreateRefund", withId + amount + "}"));

    assertThat(refusal(FAILED_PRECONDITION, admin, "CreateRefund", "{" + ofJob + "}"))
        .contains("refunded already");
    assertThat(refusal(FAILED_PRECONDITION, admin, "CreateRefund", "{" + amount + "}"))
        .contains("Only 2 core-hours");
    refusal(ALREADY_EXISTS, admin, "CreateRefund", withId + ofJob + "}");
    AccountTree tree = ledger.tree();
    assertThat(recent(tree, "wronged"))
        .isCloseTo(
            2 * Decay.WEEK.accrued(noon, noon + HOUR, Timestamps.toMillis(tree.getTime())),
            within(1e-3));
    Client chief = user("chief");
    assertThat(
            call(chief, "GetUsage", "{'user': 'ada'}")
                .at("/total/coreEquivalentSeconds")
                .asDouble())
        .isCloseTo(7200, within(1e-3));
    String charges = "{'jobId': " + lost.getRun().getJob() + "}";
    assertThat(column(call(chief, "ListCharges", charges).get("charges"), "refunded"))
        .containsExactly("true");
    refusal(PERMISSION_DENIED, user("stranger"), "ListCharges", charges);
    assertThat(
            column(
                call("ListAuditEntries", "{'account': 'wronged', 'pageSize': 2}").get("entries"),
                "reason"))
        .containsExactly("Slow disks", "A node failed");
  }

  private static double used(Client client, String fields) throws IOException {
    return call(client, "GetUsage", "{" + fields + "}")
            .at("/total/coreEquivalentSeconds")
            .asDouble()
        / 3600;
  }

  private static long noon(int daysAgo) {
    return noon(LocalDate.now(ZONE).minusDays(daysAgo));
  }

  private static Charge next(Charge last, long toMillis) {
    return last.toBuilder()
        .setInterval(last.getInterval() + 1)
        .setFromTime(last.getToTime())
        .setToTime(Timestamps.fromMillis(toMillis))
        .build();
  }

  @Test
  void refundsNeverExceedChargesOrHideLaterOnes() throws Exception {
    admin.createAccount("twice", "", "ada");
    long noon = noon(2);
    Charge first = charge("twice", "ada", noon, noon + HOUR, 10);
    ledger.record(first);
    call("CreateRefund", "{'refund': {'account': 'twice', 'coreHours': 7, 'reason': 'Slow'}}");

    assertThat(
            call(
                    "CreateRefund",
                    "{'refund': {'jobId': " + first.getRun().getJob() + ", 'reason': 'Lost'}}")
                .get("coreHours")
                .asDouble())
        .isCloseTo(3, within(1e-6));
    // The run turns out to have ended half-way.
    ledger.record(next(first, noon + HOUR / 2));
    ledger.record(charge("twice", "ada", noon + 2 * HOUR, noon + 3 * HOUR, 4));

    assertThat(used(admin, "'account': 'twice'")).isCloseTo(4, within(1e-6));
    AccountTree tree = ledger.tree();
    assertThat(recent(tree, "twice"))
        .isCloseTo(
            4
                * Decay.WEEK.accrued(
                    noon + 2 * HOUR, noon + 3 * HOUR, Timestamps.toMillis(tree.getTime())),
            Percentage.withPercentage(1));
  }

  @Test
  void aRunsMinutesCountOnceWhateverTheirOrder() throws Exception {
    admin.createAccount("folded", "", "ada");
    Charge first = charge("folded", "ada", noon(1), noon(1) + HOUR, 1);
    Charge second = next(first, noon(1) + 2 * HOUR);
    Charge third = next(second, noon(1) + 3 * HOUR);
    Charge fourth = next(third, noon(1) + 4 * HOUR);

    assertThat(
            List.of(
                ledger.record(third),
                ledger.record(second),
                ledger.record(first, third),
                ledger.record(fourth, second),
                ledger.record(fourth)))
        .containsExactly(1, 1, 1, 1, 0);
    assertThat(used(admin, "'account': 'folded'")).isCloseTo(4, within(1e-6));
  }

  @Test
  void anAccountsUsageIncludesThoseBelowAndIsRefusedToStrangers() throws Exception {
    admin.createAccount("college", "'coordinators': ['dean']");
    admin.createAccount("college-lab", "'parent': 'college'", "ada", "bob");
    ledger.record(
        charge("college-lab", "ada", noon(1), noon(1) + HOUR, 1),
        charge("college-lab", "bob", noon(1), noon(1) + HOUR, 2));
    Client ada = user("ada");
    Client stranger = user("stranger");

    assertThat(used(as("olga", Role.ROLE_OPERATOR), "'account': 'college'")).isEqualTo(3);
    assertThat(
            column(
                call(user("dean"), "GetUsage", "{'groupBy': 'USAGE_GROUPING_ACCOUNT'}").get("rows"),
                "account"))
        .containsExactly("college", "college-lab");
    assertThat(used(ada, "'account': 'college-lab'")).isEqualTo(3);
    assertThat(column(call(ada, "GetUsage", "{'account': 'college-lab'}").get("rows"), "user"))
        .containsExactly("(others)", "ada");
    assertThat(used(ada, "'account': 'college', 'user': 'ada'")).isEqualTo(1);
    refusal(PERMISSION_DENIED, stranger, "GetUsage", "{'account': 'college-lab'}");
    for (String method : List.of("ListAwardProgress", "ListQuotas", "ListMembers")) {
      refusal(PERMISSION_DENIED, stranger, method, "{'accounts': ['college-lab']}");
    }
    refusal(PERMISSION_DENIED, user("dean"), "GetUsage", "{'user': 'stranger'}");
    refusal(NOT_FOUND, admin, "GetUsage", "{'account': 'colege'}");
  }

  @Test
  void aGpuWithNoValueIsChargedFromItsStartOnceItHasOne() throws Exception {
    admin.createAccount("novel", "", "ada");
    call(
        "CreateAward",
        "{'award': {'name': 'novel', 'account': 'novel', 'startDate': '"
            + LocalDate.now(ZONE).minusDays(9)
            + "', 'rguYears': 1}}");
    Charge first =
        charge("novel", "ada", noon(1), noon(1) + HOUR, 0).toBuilder()
            .setRanking(Ranking.RANKING_GPU)
            .setUnpriced(true)
            .setWeight(8)
            .setHeld(Quantities.newBuilder().setCpus(1).setGpus(2).putOthers("gpu:x9", 2))
            .build();
    ledger.record(first);

    assertThat(call("GetUsage", "{'account': 'novel'}").at("/total/unpricedGpuSeconds").asDouble())
        .isEqualTo(7200);
    JsonNode unknown = call("GetAwardProgress", "{'name': 'novel'}");
    assertThat(unknown.at("/unpricedGpuTypes/0").asString()).isEqualTo("x9");
    assertThat(unknown.has("gpu")).isFalse();

    call("UpdateProgramme", "{'programme': {'rgus': {'x9': 5}}}");
    ledger.record(next(first, noon(1) + 2 * HOUR));

    assertThat(
            call("GetUsage", "{'account': 'novel'}").at("/total/rguEquivalentSeconds").asDouble())
        .isEqualTo(2 * 5 * 7200);
    assertThat(call("GetAwardProgress", "{'name': 'novel'}").at("/gpu/used").asDouble())
        .isCloseTo(20.0 / 8760, Percentage.withPercentage(1));
  }
}
