package dev.allot.e2e.accounts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.google.protobuf.util.Timestamps;
import dev.allot.api.internal.v1.AccountTree;
import dev.allot.api.internal.v1.Charge;
import dev.allot.api.v1.Quantities;
import dev.allot.api.v1.Ranking;
import dev.allot.api.v1.Role;
import dev.allot.e2e.rig.Client;
import dev.allot.e2e.rig.Product;
import dev.allot.engine.model.accounts.Decay;
import dev.allot.testing.Waiting;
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
  void aScavengerJobIsVisiblyFreeAndIsCountedInRealCores() throws Exception {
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
    assertThat(charge.get("equivalents").asDouble()).isEqualTo(2);
    assertThat(charge.get("runSeconds").asDouble()).isPositive();
    assertThat(charge.get("usageFactor").asDouble()).isZero();
    assertThat(charge.get("equivalentSeconds").asDouble()).isZero();
    assertThat(recent(tree(), "thrifty")).isZero();
  }

  private double used(Client client, String query) throws Exception {
    return call(client, "GET usage?" + query, "").at("/total/coreEquivalentSeconds").asDouble()
        / 3600;
  }

  private static long noon(int daysAgo) {
    return LocalDate.now(ZONE)
        .minusDays(daysAgo)
        .atTime(12, 0)
        .atZone(ZONE)
        .toInstant()
        .toEpochMilli();
  }

  private static Charge next(Charge last, long toMillis) {
    return last.toBuilder()
        .setInterval(last.getInterval() + 1)
        .setFromTime(last.getToTime())
        .setToTime(Timestamps.fromMillis(toMillis))
        .build();
  }

  @Test
  void billingWeightsCountInTheRanksAlone() throws Exception {
    call("POST partitions", "{'name': 'weighted', 'nodes': 'ALL', 'billing': {'cpu': 1000}}");
    account("relative", "", Product.USER);

    String id = submit("relative", "sleep 0.1", "-p weighted -c 2 --mem=512M");
    api.awaitEnd(id);
    api.awaitLedger("relative");

    double seconds = get("charges?jobId=" + id).at("/charges/0/runSeconds").asDouble();
    assertThat(used(api, "account=relative") * 3600).isCloseTo(2 * seconds, NEARLY);
    assertThat(recent(tree(), "relative")).isCloseTo(2000 * seconds, Percentage.withPercentage(1));
    call(
        "POST refunds",
        "{'account': 'relative', 'coreHours': " + seconds / 3600 + ", 'reason': 'Half'}");
    assertThat(recent(tree(), "relative")).isCloseTo(1000 * seconds, Percentage.withPercentage(1));
  }

  @Test
  void refundsNeverExceedChargesOrHideLaterOnes() throws Exception {
    account("twice", "", "ada");
    long noon = noon(2);
    Charge first = charge("twice", "ada", noon, noon + HOUR, 10);
    record(first);
    call("POST refunds", "{'account': 'twice', 'coreHours': 7, 'reason': 'Slow'}");

    assertThat(
            call("POST refunds", "{'jobId': " + first.getRun().getJob() + ", 'reason': 'Lost'}")
                .get("coreHours")
                .asDouble())
        .isCloseTo(3, NEARLY);
    // The run turns out to have ended half-way.
    record(next(first, noon + HOUR / 2));
    record(charge("twice", "ada", noon + 2 * HOUR, noon + 3 * HOUR, 4));

    assertThat(used(api, "account=twice")).isCloseTo(4, NEARLY);
    AccountTree tree = tree();
    assertThat(recent(tree, "twice"))
        .isCloseTo(
            4
                * Decay.WEEK.accrued(
                    noon + 2 * HOUR, noon + 3 * HOUR, Timestamps.toMillis(tree.getTime())),
            Percentage.withPercentage(1));
  }

  @Test
  void aRunsMinutesCountOnceWhateverTheirOrder() throws Exception {
    account("folded", "", "ada");
    Charge first = charge("folded", "ada", noon(1), noon(1) + HOUR, 1);
    Charge second = next(first, noon(1) + 2 * HOUR);
    Charge third = next(second, noon(1) + 3 * HOUR);
    Charge fourth = next(third, noon(1) + 4 * HOUR);

    assertThat(
            List.of(
                record(third),
                record(second),
                record(first, third),
                record(fourth, second),
                record(fourth)))
        .containsExactly(1, 1, 1, 1, 0);
    assertThat(used(api, "account=folded")).isCloseTo(4, NEARLY);
  }

  @Test
  void anAccountsUsageIncludesThoseBelowAndIsRefusedToStrangers() throws Exception {
    account("college", "'coordinators': ['dean']");
    account("college-lab", "'parent': 'college'", "ada", "bob");
    record(
        charge("college-lab", "ada", noon(1), noon(1) + HOUR, 1),
        charge("college-lab", "bob", noon(1), noon(1) + HOUR, 2));
    Client ada = api.as("ada", Role.ROLE_USER);
    Client stranger = api.as("stranger", Role.ROLE_USER);

    assertThat(used(api.as("olga", Role.ROLE_OPERATOR), "account=college")).isEqualTo(3);
    assertThat(
            column(
                call(api.as("dean", Role.ROLE_USER), "GET usage?groupBy=account", "").get("rows"),
                "account"))
        .containsExactly("college", "college-lab");
    assertThat(used(ada, "account=college-lab")).isEqualTo(3);
    assertThat(column(call(ada, "GET usage?account=college-lab", "").get("rows"), "user"))
        .containsExactly("(others)", "ada");
    assertThat(used(ada, "account=college&user=ada")).isEqualTo(1);
    for (String route :
        List.of(
            "usage?account=",
            "awards:progress?accounts=",
            "quotas?accounts=",
            "members?accounts=")) {
      refusal(403, stranger, "GET " + route + "college-lab", "");
    }
    refusal(403, api.as("dean", Role.ROLE_USER), "GET usage?user=stranger", "");
    refusal(404, api, "GET usage?account=colege", "");
  }

  @Test
  void anArraysChargesAndRefundAreThoseOfItsTasks() throws Exception {
    account("many", "", Product.USER);
    String id = submit("many", "sleep 0.1", "--array=1-3");
    api.awaitEnd(id);
    Waiting.await().until(() -> api.usage("many").getJobs() == 3);
    double hours = used(api, "account=many");

    assertThat(get("charges?jobId=" + id).at("/charges/0/equivalentSeconds").asDouble() / 3600)
        .isPositive()
        .isCloseTo(hours, NEARLY);
    assertThat(
            call("POST refunds", "{'jobId': " + id + ", 'reason': 'Bad node'}")
                .get("coreHours")
                .asDouble())
        .isCloseTo(hours, NEARLY);
  }

  @Test
  void aGpuWithNoValueIsChargedFromItsStartOnceItHasOne() throws Exception {
    account("novel", "", "ada");
    call(
        "POST awards",
        "{'name': 'novel', 'account': 'novel', 'startDate': '"
            + LocalDate.now(ZONE).minusDays(9)
            + "', 'rguYears': 1}");
    Charge first =
        charge("novel", "ada", noon(1), noon(1) + HOUR, 0).toBuilder()
            .setRanking(Ranking.RANKING_GPU)
            .setUnpriced(true)
            .setWeight(8)
            .setHeld(Quantities.newBuilder().setCpus(1).setGpus(2).putOthers("gpu:x9", 2))
            .build();
    record(first);

    assertThat(get("usage?account=novel").at("/total/unpricedGpuSeconds").asDouble())
        .isEqualTo(7200);
    JsonNode unknown = get("awards/novel:progress");
    assertThat(unknown.at("/unpricedGpuTypes/0").asString()).isEqualTo("x9");
    assertThat(unknown.has("gpu")).isFalse();

    call("PATCH programme", "{'rgus': {'x9': 5}}");
    record(next(first, noon(1) + 2 * HOUR));

    assertThat(get("usage?account=novel").at("/total/rguEquivalentSeconds").asDouble())
        .isEqualTo(2 * 5 * 7200);
    assertThat(get("awards/novel:progress").at("/gpu/used").asDouble())
        .isCloseTo(20.0 / 8760, Percentage.withPercentage(1));
    call("DELETE awards/novel", "");
  }
}
