package dev.allot.accounting;

import static dev.allot.testing.LedgerClient.charge;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.google.protobuf.util.Durations;
import com.google.protobuf.util.Timestamps;
import dev.allot.api.internal.v1.CapacityRecord;
import dev.allot.api.internal.v1.Charge;
import dev.allot.api.internal.v1.LedgerServiceGrpc;
import dev.allot.api.internal.v1.RecordCapacityRequest;
import dev.allot.api.internal.v1.RunSummary;
import dev.allot.api.v1.Consumption;
import dev.allot.api.v1.Quantities;
import dev.allot.api.v1.Role;
import dev.allot.testing.Client;
import io.grpc.Status;
import java.io.IOException;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** Reports, read both from the sums by month and from the ledger itself. */
class ReportsTest extends AccountingFixture {
  private static final ZonedDateTime YEAR = ZonedDateTime.of(2021, 1, 1, 0, 0, 0, 0, ZONE);
  private static final long START = YEAR.toInstant().toEpochMilli();
  private static final String PERIOD = period(START, YEAR.plusYears(1).toInstant().toEpochMilli());
  private static final int CPU_HOURS = 1;
  private static final int CHARGED = 6;

  @BeforeEach
  void addAccounts() throws Exception {
    admin.createAccount("uni", "'organization': 'The University'");
    admin.createAccount("lab", "'parent': 'uni', 'coordinators': ['chief']", "ada", "bob");
    admin.createAccount("firm", "", "cy");
  }

  private static String period(long since, long until) {
    return "'since': '%s', 'until': '%s'"
        .formatted(Instant.ofEpochMilli(since), Instant.ofEpochMilli(until));
  }

  private static Charge run(String account, String user, long from, long to, int cpus) {
    return charge(account, user, from, to, cpus).toBuilder()
        .setPartition("batch")
        .setQos("normal")
        .setNodes(1)
        .setBilling(cpus)
        .setHeld(Quantities.newBuilder().setCpus(cpus).setMemoryMib(1024))
        .build();
  }

  private static JsonNode report(Client client, String kind, String by, String fields)
      throws IOException {
    return call(
        client,
        "GetReport",
        "{'kind': 'REPORT_KIND_%s', 'groupBy': ['REPORT_GROUPING_%s'], %s}"
            .formatted(kind, by, fields));
  }

  private static Map<String, Double> figures(JsonNode report, int column) {
    return report
        .get("rows")
        .valueStream()
        .collect(
            Collectors.toMap(
                row -> row.at("/labels/0").asString(),
                row -> Math.rint(row.get("values").get(column).asDouble() * 1e6) / 1e6));
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2, 3})
  void everyGroupingOfAnyPeriodAddsUpToTheCharges(int seed) throws Exception {
    Random random = new Random(seed);
    List<Charge> charges = new ArrayList<>();
    for (int step = 0; step < 60; step++) {
      long from = START + random.nextLong(-2 * WEEK, 52 * WEEK);
      Charge first =
          run(
              random.nextBoolean() ? "lab" : "firm",
              random.nextBoolean() ? "ada" : "bob",
              from,
              from + random.nextLong(6 * WEEK),
              random.nextInt(1, 9));
      long end = Timestamps.toMillis(first.getToTime());
      // The second interval goes on, or gives time back.
      Charge second =
          first.toBuilder()
              .setInterval(2)
              .setFromTime(first.getToTime())
              .setToTime(Timestamps.fromMillis(random.nextLong(from, end + WEEK)))
              .build();
      for (Charge one :
          random.nextBoolean() ? List.of(first, second, first) : List.of(second, first)) {
        ledger.record(one);
      }
      charges.add(first.toBuilder().setToTime(second.getToTime()).build());
      if (step == 25 * seed) {
        sumByMonth();
      }
    }
    long since = START + seed % 2 * random.nextLong(9 * WEEK);
    long until =
        YEAR.plusYears(1).toInstant().toEpochMilli() - seed % 2 * random.nextLong(9 * WEEK);
    double hours =
        charges.stream()
            .mapToDouble(
                one ->
                    (double) one.getHeld().getCpus()
                        * (double)
                            Math.max(
                                0,
                                Math.min(until, Timestamps.toMillis(one.getToTime()))
                                    - Math.max(since, Timestamps.toMillis(one.getFromTime())))
                        / HOUR)
            .sum();

    for (String by :
        List.of("MONTH", "ACCOUNT", "INSTITUTION", "USER", "PARTITION", "QOS", "GPU_TYPE")) {
      JsonNode report = report(admin, "USAGE", by, period(since, until));
      for (int column : List.of(CPU_HOURS, CHARGED)) {
        assertThat(figures(report, column).values().stream().mapToDouble(value -> value).sum())
            .as(by)
            .isCloseTo(hours, within(1e-4));
      }
    }
    assertThat(figures(report(admin, "USAGE", "TREE", period(since, until)), CPU_HOURS).get("root"))
        .isCloseTo(hours, within(1e-4));
  }

  @Test
  void monthsAreTheProgrammesAndARefundLowersOnlyWhatWasCharged() throws Exception {
    sumByMonth();
    long february = YEAR.plusMonths(1).toInstant().toEpochMilli();
    Charge lost = run("lab", "ada", february - HOUR, february + 2 * HOUR, 10);
    ledger.record(lost, run("firm", "cy", february, february + HOUR, 1));
    call("CreateRefund", "{'refund': {'jobId': " + lost.getRun().getJob() + ", 'reason': 'Lost'}}");

    assertThat(figures(report(admin, "USAGE", "MONTH", PERIOD), CPU_HOURS))
        .isEqualTo(Map.of("2021-01", 10.0, "2021-02", 21.0));
    assertThat(figures(report(admin, "USAGE", "INSTITUTION", PERIOD), CHARGED))
        .isEqualTo(Map.of("The University", 0.0, "(none)", 1.0));

    call("UpdateProgramme", "{'programme': {'timeZone': 'UTC'}}");
    assertThat(figures(report(admin, "USAGE", "MONTH", PERIOD), CPU_HOURS))
        .isEqualTo(Map.of("2021-02", 31.0));
  }

  @Test
  void eachSeesOnlyTheirPart() throws Exception {
    ledger.record(
        run("lab", "ada", START, START + HOUR, 1),
        run("lab", "bob", START, START + HOUR, 2),
        run("firm", "cy", START, START + HOUR, 4));

    assertThat(figures(report(user("ada"), "USAGE", "USER", PERIOD), CPU_HOURS))
        .containsOnlyKeys("ada");
    assertThat(figures(report(user("chief"), "USAGE", "USER", PERIOD), CPU_HOURS))
        .containsOnlyKeys("ada", "bob");
    assertThat(figures(report(user("ada"), "USAGE", "USER", "'user': 'cy', " + PERIOD), CPU_HOURS))
        .isEmpty();
    assertThat(figures(report(as("desk", Role.ROLE_STAFF), "USAGE", "USER", PERIOD), CPU_HOURS))
        .containsOnlyKeys("ada", "bob", "cy");
    refusal(
        Status.Code.PERMISSION_DENIED, user("ada"), "GetReport", "{'kind': 'REPORT_KIND_WAITS'}");
  }

  @Test
  void theClustersTimeAddsUpToItsCapacity() throws Exception {
    ledger
        .service()
        .stub(LedgerServiceGrpc::newBlockingStub)
        .recordCapacity(
            RecordCapacityRequest.newBuilder()
                .addRecords(
                    CapacityRecord.newBuilder()
                        .setTime(Timestamps.fromMillis(START - HOUR))
                        .setCpus(10)
                        .setDownCpus(2))
                .addRecords(
                    CapacityRecord.newBuilder()
                        .setTime(Timestamps.fromMillis(START + 4 * HOUR))
                        .setCpus(20)
                        .setReservedCpus(5))
                .build());
    ledger.record(run("lab", "ada", START + HOUR, START + 12 * HOUR, 3));

    assertThat(
            report(user("cy"), "CLUSTER", "MONTH", period(START, START + 10 * HOUR))
                .at("/totals/0/values")
                .valueStream()
                .limit(6)
                .map(JsonNode::asDouble))
        .containsExactly(160.0, 27.0, 95.0, 30.0, 8.0, 0.0);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void waitsWasteAndDeliveriesFollowTheRuns(boolean summed) throws Exception {
    if (summed) {
      sumByMonth();
    }
    call("CreateAward", "{'award': {'account': 'uni', 'startDate': '2021-01-01', 'coreYears': 2}}");
    Consumption quarter = Consumption.newBuilder().setUserCpuTime(Durations.fromHours(20)).build();
    Charge large =
        run("lab", "ada", START, START + 10 * HOUR, 8).toBuilder()
            .setSummary(
                RunSummary.newBuilder()
                    .setWaitMillis(3 * HOUR)
                    .setRunMillis(10 * HOUR)
                    .setConsumption(quarter))
            .build();
    Charge small =
        run("firm", "cy", START, START + HOUR, 1).toBuilder()
            .setSummary(RunSummary.newBuilder().setWaitMillis(HOUR).setRunMillis(HOUR))
            .build();
    ledger.record(large, small);
    ledger.record(large);

    assertThat(figures(report(admin, "WAITS", "SIZE", PERIOD), 1))
        .isEqualTo(Map.of("1 CPU", 1.0, "5 to 16 CPUs", 3.0));
    assertThat(figures(report(admin, "WAITS", "STANDING", PERIOD), 1))
        .isEqualTo(Map.of("no award", 1.0, "under target", 3.0));
    assertThat(figures(report(admin, "WASTE", "USER", PERIOD), 1))
        .isEqualTo(Map.of("ada", 60.0, "cy", 0.0));
    assertThat(figures(report(admin, "AWARDS", "ACCOUNT", PERIOD), 0))
        .isEqualTo(Map.of("uni", 2.0 * 365 * 24));
    assertThat(figures(report(admin, "AWARDS", "ACCOUNT", PERIOD), 1))
        .isEqualTo(Map.of("uni", 80.0));

    call("CreateAward", "{'award': {'account': 'lab', 'startDate': '2021-03-10', 'coreYears': 1}}");
    long tenth = YEAR.plusMonths(2).plusDays(9).toInstant().toEpochMilli();
    ledger.record(run("lab", "bob", tenth - HOUR, tenth + 2 * HOUR, 1));
    call(
        "CreateRefund",
        "{'refund': {'account': 'lab', 'coreHours': 30, 'date': '2021-01-01', 'reason': 'Slow'}}");
    assertThat(figures(report(admin, "AWARDS", "ACCOUNT", PERIOD), 1))
        .isEqualTo(Map.of("uni", 51.0, "lab", 2.0));
  }

  @Test
  void aBudgetCountsEachChargeOnceUntilItIsRefundedOrReset() throws Exception {
    call("UpdateAccount", "{'account': {'name': 'uni', 'terms': {'budget': {'cpus': 100000}}}}");
    Charge lost = run("lab", "ada", START, START + HOUR, 2);
    ledger.record(lost, run("lab", "ada", START, START + HOUR, 3));
    ledger.record(lost);
    assertThat(spentByAda()).isEqualTo(5 * 3600);

    call("CreateRefund", "{'refund': {'jobId': " + lost.getRun().getJob() + ", 'reason': 'Lost'}}");
    assertThat(spentByAda()).isEqualTo(3 * 3600);

    String reset = "{'changes': [{'resetBudget': {'account': 'lab'}}]}";
    refusal(Status.Code.PERMISSION_DENIED, user("chief"), "BatchChangeAccounts", reset);
    call("BatchChangeAccounts", reset);
    ledger.record(
        run("lab", "ada", START, START + HOUR, 7),
        run("lab", "ada", START, START + HOUR, 7).toBuilder().setPartition("new").build());
    assertThat(spentByAda()).isZero();
  }

  private long spentByAda() {
    return ledger.tree().getSpentList().stream()
        .filter(spent -> spent.getUser().equals("ada"))
        .mapToLong(spent -> spent.getSecondsOrDefault("cpu", 0))
        .sum();
  }
}
