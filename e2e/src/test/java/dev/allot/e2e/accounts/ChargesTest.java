package dev.allot.e2e.accounts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.google.protobuf.util.Timestamps;
import dev.allot.api.internal.v1.AccountTree;
import dev.allot.api.internal.v1.Charge;
import dev.allot.api.v1.Role;
import dev.allot.e2e.rig.Client;
import dev.allot.e2e.rig.Product;
import dev.allot.engine.accounts.Decay;
import java.time.LocalDate;
import java.util.List;
import org.assertj.core.data.Percentage;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Charges, their decay, and refunds. */
@Tag("clusters")
class ChargesTest extends AccountsFixture {
  /** One test stops decay for a moment. */
  private static final Percentage NEARLY = Percentage.withPercentage(0.01);

  private final long now = System.currentTimeMillis();

  @Test
  void decayIsTheSameAfterLateRepeatedAndReorderedCharges() throws Exception {
    account("prompt", "", "ada");
    account("late", "", "ada");
    long from = now - 3 * WEEK;
    record(charge("prompt", "ada", from, from + 2 * WEEK, 2));
    Charge first = charge("late", "ada", from, from + WEEK, 2);
    Charge overshoot = charge("late", "ada", from + WEEK, now, 2);
    Charge givenBack = charge("late", "ada", now, from + 2 * WEEK, 2);

    assertThat(List.of(record(givenBack), record(overshoot, overshoot), record(first, givenBack)))
        .containsExactly(1, 1, 1);

    AccountTree tree = tree();
    double expected =
        2 * Decay.WEEK.accrued(from, from + 2 * WEEK, Timestamps.toMillis(tree.getTime()));
    assertThat(recent(tree, "prompt")).isCloseTo(expected, NEARLY);
    assertThat(recent(tree, "late")).isCloseTo(recent(tree, "prompt"), within(1e-3));
  }

  @Test
  void usageThatIsSetStandsForWhatCameBeforeAndOutlivesItsMemberAndAccount() throws Exception {
    account("faculty", "");
    account("brought", "'parent': 'faculty'", "ada");
    call("PATCH programme", "{'halfLife': '3000000000s'}");
    call(
        "POST accounts:batchChange",
        "{'changes': [{'setRecentUsage': {'account': 'brought', 'user': 'ada', 'cpu': 1000}}]}");
    record(charge("brought", "ada", now - WEEK, now - HOUR, 50));

    call("DELETE accounts/brought", "");

    assertThat(get("shares?accounts=faculty").at("/rows/0/rawUsage").asDouble())
        .isCloseTo(1000, within(0.01));
  }

  @Test
  void aRefundLowersReportsAndRanksByWhatIsLeftOfTheCharge() throws Exception {
    account("wronged", "'coordinators': ['chief']", "ada");
    long noon =
        LocalDate.now(ZONE).minusDays(7).atTime(12, 0).atZone(ZONE).toInstant().toEpochMilli();
    Charge lost = charge("wronged", "ada", now - 2 * HOUR, now - HOUR, 10);
    record(lost, charge("wronged", "ada", noon, noon + HOUR, 8));
    String ofJob = "{'jobId': " + lost.getRun().getJob() + ", 'reason': 'A node failed'}";
    String amount = "{'account': 'wronged', 'coreHours': 6, 'reason': 'Slow disks'}";

    assertThat(call("POST refunds", ofJob).get("coreHours").asDouble()).isEqualTo(10);
    assertThat(call("POST refunds?requestId=r1", amount))
        .isEqualTo(call("POST refunds?requestId=r1", amount));

    assertThat(refusal(400, api, "POST refunds", ofJob)).contains("refunded already");
    assertThat(refusal(400, api, "POST refunds", amount)).contains("Only 2 core-hours");
    refusal(409, api, "POST refunds?requestId=r1", ofJob);
    AccountTree tree = tree();
    assertThat(recent(tree, "wronged"))
        .isCloseTo(
            2 * Decay.WEEK.accrued(noon, noon + HOUR, Timestamps.toMillis(tree.getTime())), NEARLY);
    Client chief = api.as("chief", Role.ROLE_USER);
    assertThat(call(chief, "GET usage?user=ada", "").at("/total/coreEquivalentSeconds").asDouble())
        .isCloseTo(7200, within(1e-3));
    String charges = "GET charges?jobId=" + lost.getRun().getJob();
    assertThat(column(call(chief, charges, "").get("charges"), "refunded")).containsExactly("true");
    refusal(403, api.as("stranger", Role.ROLE_USER), charges, "");
    assertThat(column(get("audit?account=wronged&pageSize=2").get("entries"), "reason"))
        .containsExactly("Slow disks", "A node failed");
  }

  @Test
  void aScavengerJobIsVisiblyFreeAndBillingWeightsSetThePrice() throws Exception {
    call("POST qos", "{'name': 'scavenger', 'usageFactor': 0}");
    call(
        "POST partitions",
        "{'name': 'billed', 'nodes': 'ALL', 'billing': {'cpu': 1.5, 'memoryGib': 2}}");
    account("thrifty", "", Product.USER);

    String id = submit("thrifty", "sleep 0.1", "--qos=scavenger -p billed -c 2 --mem=512M");
    api.awaitEnd(id);
    api.awaitLedger("thrifty");

    JsonNode charge = get("charges?jobId=" + id).at("/charges/0");
    assertThat(charge.get("qos").asString()).isEqualTo("scavenger");
    assertThat(charge.get("equivalents").asDouble()).isEqualTo(4);
    assertThat(charge.get("runSeconds").asDouble()).isPositive();
    assertThat(charge.get("usageFactor").asDouble()).isZero();
    assertThat(charge.get("equivalentSeconds").asDouble()).isZero();
    assertThat(recent(tree(), "thrifty")).isZero();
  }
}
