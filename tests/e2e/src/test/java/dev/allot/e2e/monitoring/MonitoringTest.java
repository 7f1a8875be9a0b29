package dev.allot.e2e.monitoring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.api.v1.JobState;
import dev.allot.e2e.rig.Child;
import dev.allot.e2e.rig.Product;
import dev.allot.e2e.rig.SeparateCluster;
import dev.allot.standalone.Addresses;
import dev.allot.testing.Client;
import dev.allot.testing.Scratch;
import dev.allot.testing.Waiting;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * A busy cluster with standbys, as Prometheus, a trace collector and {@code allot doctor} see it.
 */
@Tag("tools")
@EnabledOnOs(value = OS.LINUX, disabledReason = "needs a second loopback address")
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class MonitoringTest {
  private static final Pattern METRIC = Pattern.compile("\\b(allot|grpc_server|hikaricp|jvm)_\\w+");
  private static final Pattern LABEL_VALUES = Pattern.compile("label_values\\((.+), (\\w+)\\)");

  private final Deque<AutoCloseable> open = new ArrayDeque<>();
  private Path folder;
  private Collector collector;
  private SeparateCluster cluster;
  private Prometheus prometheus;
  private String completed;

  @BeforeAll
  void startABusyCluster() throws Exception {
    folder = Scratch.folder("monitoring");
    collector = opened(new Collector());
    cluster = opened(new SeparateCluster(folder));
    for (String part : List.of("accounting", "node", "scheduler")) {
      cluster.addArguments(
          part,
          "--logging.structured.format.console=ecs",
          "--allot.traces=" + collector.url(),
          "--management.tracing.sampling.probability=1");
    }
    cluster.addReplicas();
    cluster.start();
    cluster.start("node-2");
    cluster.start("scheduler-2");
    Addresses ports = cluster.addresses();
    // Replicas of accounting all report the same, so one that is scraped twice stands for two.
    Map<String, String> targets =
        Map.of(
            "scheduler-1", Addresses.local(ports.schedulerMetrics()),
            "scheduler-2", SeparateCluster.SECOND_HOST + ":" + ports.schedulerMetrics(),
            "nodes-1", Addresses.local(ports.nodesMetrics()),
            "nodes-2", SeparateCluster.SECOND_HOST + ":" + ports.nodesMetrics(),
            "accounting-1", Addresses.local(ports.accountingMetrics()),
            "accounting-2", Addresses.local(ports.accountingMetrics()));
    prometheus = opened(new Prometheus(folder, targets, cluster.admin));
    award("physics", 2);
    award("biology", 1);
    // A rate needs a scrape from before the work.
    Waiting.await()
        .untilAsserted(
            () -> {
              JsonNode scraped = prometheus.get("targets");
              assertThat(scraped.findValuesAsString("health"))
                  .as("%s", scraped.findValues("lastError"))
                  .hasSize(targets.size())
                  .containsOnly("up");
            });

    completed = submit("true", "");
    cluster.admin.awaitEnd(completed);
    cluster.admin.awaitEnd(submit("false", ""));
    cluster.admin.awaitState(submit(Client.untilExists("go"), "-c 3"), JobState.JOB_STATE_RUNNING);
    submit("true", "-c 4");
    submit("true", "--hold");
  }

  @AfterAll
  void stop() throws Exception {
    Files.createFile(folder.resolve("go"));
    for (AutoCloseable part : open) {
      part.close();
    }
  }

  @Test
  void everyQueryOfEveryDashboardReturnsData() throws Exception {
    for (Dashboard dashboard : Dashboard.all()) {
      for (JsonNode panel : dashboard.panels()) {
        for (String query : dashboard.queries(panel)) {
          Waiting.await()
              .untilAsserted(
                  () -> assertThat(prometheus.values(query)).as(query).anyMatch(Double::isFinite));
        }
      }
      for (JsonNode variable : dashboard.variables()) {
        Matcher choices = LABEL_VALUES.matcher(dashboard.expand(variable.get("query").asString()));
        if (choices.matches()) {
          assertThat(prometheus.values(choices.group(1))).as(choices.group()).isNotEmpty();
        }
      }
    }
  }

  @Test
  void twoReplicasAreNotCountedTwice() {
    Dashboard overview = Dashboard.named("cluster");
    awaitValues(overview.query("CPUs in use"), 0.75);
    awaitValues(overview.query("Running jobs"), 1.0);
    awaitValues(overview.query("Pending jobs"), 2.0);
    awaitValues(overview.query("Queue by reason"), 1.0, 1.0);
    awaitValues(overview.query("Nodes"), 1.0);
    awaitValues(Dashboard.named("awards").query("Awarded"), 3.0);
    awaitValues(Dashboard.named("awards").query("Awards in force"), 2.0);
    awaitValues(Dashboard.named("control-plane").query("Leaders"), 1.0, 1.0);
    awaitValues(Dashboard.named("control-plane").query("Replicas"), 2.0, 2.0, 2.0);
  }

  @Test
  void eachChangeOfAJobCountsOnce() {
    awaitValues("sum(allot_job_wait_seconds_count)", 3.0);
    Map.of("pending", 5.0, "running", 3.0, "completed", 1.0, "failed", 1.0)
        .forEach(
            (state, jobs) ->
                awaitValues("sum(allot_job_changes_total{state='" + state + "'})", jobs));
  }

  @Test
  void alertsNameMetricsThatExistAndAllEvaluate() throws Exception {
    Set<String> metrics =
        DefinitionsTest.rules().stream()
            .flatMap(rule -> METRIC.matcher(rule.get("expr").asString()).results())
            .map(MatchResult::group)
            // These exist only with TLS, and with another manager.
            .filter(
                metric ->
                    !Set.of("allot_certificate_expiry_seconds", "allot_manager_down")
                        .contains(metric))
            .collect(Collectors.toSet());

    assertThat(metrics).isNotEmpty();
    for (String metric : metrics) {
      Waiting.await()
          .untilAsserted(() -> assertThat(prometheus.values(metric)).as(metric).isNotEmpty());
    }
    assertThat(prometheus.get("rules").findValuesAsString("health"))
        .hasSameSizeAs(DefinitionsTest.rules())
        .containsOnly("ok");
    awaitValues("ALERTS{severity='critical'}");
  }

  @Test
  void labelsCarryRoutesAndNeverWhatACallerWrote() throws Exception {
    cluster.admin.http("GET", "/v1/no-such-route", "");
    cluster.admin.http("GET", "/v1/jobs/987654", "");

    awaitValues("http_server_requests_seconds_count{uri='/v1/jobs/{id}'}", 1.0);
    assertThat(prometheus.get("label/uri/values").toString())
        .doesNotContain("987654", "no-such-route");
  }

  @Test
  void oneTraceSpansAnHttpCallTheSchedulerAndAccounting() throws Exception {
    cluster.admin.call("GET", "accounts/physics", "");

    Waiting.await()
        .untilAsserted(
            () ->
                assertThat(ancestry("allot-accounting", "allot.v1.AccountService/GetAccount"))
                    .endsWith("allot-scheduler http get /v1/accounts/{name}")
                    .contains("allot-scheduler allot.v1.AccountService/GetAccount"));
    assertThat(collector.spans()).noneMatch(span -> span.name().contains("actuator"));
  }

  @Test
  void aJsonLogLineCarriesTheJobsId() {
    Waiting.await()
        .untilAsserted(
            () ->
                assertThat(logLines("Job " + completed + " is COMPLETED"))
                    .singleElement()
                    .satisfies(
                        line -> {
                          assertThat(line.get("job").asString()).isEqualTo(completed);
                          assertThat(line.get("owner").asString()).isEqualTo(Product.USER);
                          assertThat(line.at("/service/name").asString())
                              .isEqualTo("allot-scheduler");
                        }));
  }

  @Test
  @Order(Integer.MAX_VALUE)
  void doctorPassesUntilAccountingStopsAndThenSaysWhatToDo() throws Exception {
    Child healthy = doctor();
    assertThat(healthy.awaitExit()).as(healthy.output()).isZero();
    assertThat(healthy.output())
        .containsPattern("scheduler +leader +ok")
        .containsPattern("nodes +leader +ok")
        .containsPattern("accounting +database +ok")
        .doesNotContain("failed");

    cluster.kill("accounting");

    Child ill = doctor();
    assertThat(ill.awaitExit()).as(ill.output()).isEqualTo(1);
    assertThat(ill.output())
        .containsPattern("scheduler +leader +ok")
        .containsPattern("accounting +service +failed")
        .contains("Read its log", "charges wait");
    awaitValues("max(allot_outbox_failing)", 1.0);
    awaitValues("ALERTS{alertname='AllotServiceAbsent', service='accounting'}", 1.0);
  }

  private <T extends AutoCloseable> T opened(T part) {
    open.push(part);
    return part;
  }

  private void award(String account, int coreYears) throws Exception {
    String body =
        """
        {'awards': [{'members': ['%s'], 'award': {'account': '%s', 'startDate': '%s', 'coreYears': %d}}]}
        """
            .formatted(
                Product.USER, account, LocalDate.now(ZoneOffset.UTC).minusDays(100), coreYears);
    Waiting.await().until(() -> cluster.admin.http("GET", "/v1/awards", "").statusCode() == 200);
    cluster.admin.call("POST", "awards:import", body);
  }

  private String submit(String body, String options) {
    return cluster.admin.submit(
        Client.script(folder, "#SBATCH -A physics " + options + "\n" + body)
            .setLoginEnvironment(false)
            .putEnvironment("PATH", "/usr/bin:/bin"));
  }

  private void awaitValues(String query, Double... values) {
    Waiting.await()
        .untilAsserted(
            () -> assertThat(prometheus.values(query)).as(query).containsExactly(values));
  }

  /** A span, its parent, and so on to the root of its trace. */
  private List<String> ancestry(String service, String name) {
    List<Collector.Span> spans = collector.spans();
    List<String> line = new ArrayList<>();
    Optional<Collector.Span> next =
        spans.stream()
            .filter(span -> span.service().equals(service) && span.name().equals(name))
            .findFirst();
    while (next.isPresent()) {
      Collector.Span child = next.get();
      line.add(child.service() + " " + child.name());
      next =
          spans.stream()
              .filter(
                  span -> span.trace().equals(child.trace()) && span.id().equals(child.parent()))
              .findFirst();
    }
    return line;
  }

  private List<JsonNode> logLines(String text) throws IOException {
    List<JsonNode> lines = new ArrayList<>();
    try (DirectoryStream<Path> logs = Files.newDirectoryStream(folder, "process-*.log")) {
      for (Path log : logs) {
        Files.readAllLines(log).stream()
            .filter(line -> line.contains(text))
            .map(JsonMapper.shared()::readTree)
            .forEach(lines::add);
      }
    }
    return lines;
  }

  private Child doctor() throws IOException {
    return new Child(
        folder,
        Map.of("ALLOT_URL", cluster.admin.url(), "ALLOT_TOKEN", cluster.admin.token()),
        List.of(Product.HOME.resolve("bin/allot").toString(), "doctor"));
  }
}
