package dev.allot.nodes.drivers.managers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import dev.allot.api.internal.v1.ControlRequest;
import dev.allot.api.internal.v1.ControlResponse;
import dev.allot.api.internal.v1.ManagedJob;
import dev.allot.api.internal.v1.RunId;
import dev.allot.api.internal.v1.RunSignal;
import dev.allot.api.internal.v1.Synced;
import dev.allot.api.v1.Node;
import dev.allot.api.v1.NodeState;
import dev.allot.nodes.MemoryNodeStore;
import dev.allot.nodes.core.NodeCore;
import dev.allot.nodes.core.Timeouts;
import dev.allot.nodes.drivers.managers.formats.ReportedNode;
import dev.allot.nodes.spi.streams.StreamSender;
import io.grpc.StatusRuntimeException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.source.MapConfigurationPropertySource;

class DriverPartsTest {
  private static ManagerSettings settings(String... pairs) {
    Map<String, String> properties = new HashMap<>();
    Stream.of(pairs)
        .map(pair -> pair.split("=", 2))
        .forEach(pair -> properties.put("allot.managers.m." + pair[0], pair[1]));
    return ManagerSettings.all(new Binder(new MapConfigurationPropertySource(properties))).get("m");
  }

  private static MergedReports.Opinion says(ReportedNode.Vote vote) {
    return new MergedReports.Opinion(vote, vote.name(), "", List.of(), Map.of());
  }

  @ParameterizedTest
  @CsvSource({
    "false, UP, DOWN, DOWN",
    "false, CLOSED, UP, CLOSED",
    "false, UP, NONE, ''",
    "false, NONE, NONE, NONE",
    "true, UP, DOWN, ''",
    "true, DOWN, UP, ''",
    "true, DOWN, CLOSED, DOWN",
    "true, NONE, DOWN, NONE"
  })
  void managersThatDisagreeGiveTheStateThatThePolicySays(
      boolean optimistic, ReportedNode.Vote first, ReportedNode.Vote second, String reason) {
    NodeCore core =
        new NodeCore(
            new Timeouts(Duration.ofMinutes(5), Duration.ofMinutes(5)),
            new MemoryNodeStore(),
            InstantSource.system());
    core.openScheduler(
            new StreamSender<>() {
              @Override
              public void send(ControlResponse message) {}

              @Override
              public void close(StatusRuntimeException reason) {}
            })
        .onMessage(
            ControlRequest.newBuilder()
                .setEpoch(1)
                .setStreamNumber(1)
                .setSynced(Synced.getDefaultInstance())
                .build());
    MergedReports reports = new MergedReports(optimistic);
    ManagerSettings settings =
        settings(
            "urls.cluster-query=file:///a",
            "urls.workload-query=file:///b",
            "urls.job-start=exec:///c",
            "urls.job-cancel=exec:///d");
    ManagedNodes nodes =
        new ManagedNodes(
            "a",
            settings,
            reports,
            new ManagerDriver(
                "a",
                settings,
                new JdbcManagerStore(null, "a", 1),
                reports,
                _ -> {},
                InstantSource.system()));
    nodes.listed(
        List.of(new ReportedNode("n1", first, first.name(), 4, 1024, List.of(), Map.of())));
    nodes.tell(core.driverEvents(), "", Set.of(), _ -> false, Instant.now());
    reports.post("b", Map.of("n1", says(second)), core.driverEvents());
    Node node = core.operations().get("n1");
    assertThat(node.getReason()).endsWith(reason);
    assertThat(node.getState())
        .isEqualTo(reason.isEmpty() ? NodeState.NODE_STATE_IDLE : NodeState.NODE_STATE_DRAINED);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "urls.job-start=exec:///c|needs urls.workload-query",
        "urls.node-power=file:///c|urls.node-power is",
        "urls.licence-query=lmstat -a|urls.licence-query is",
        "most-jobs=5|needs urls.job-start",
        "drain-when=hot|the condition",
        "timeout=0|out of range",
        "pol-interval=5|Failed to bind"
      })
  void aSettingThatCannotWorkStopsTheStart(String pair, String message) {
    assertThatThrownBy(() -> settings("urls.cluster-query=file:///a", pair))
        .hasMessageContaining(message);
  }

  /** Started jobs 1 to 3 on n1, of a manager that has no job-signal. */
  private static ManagedJobs threeJobs(String cancelUrl, InstantSource clock) {
    ManagerSettings settings =
        settings(
            "urls.cluster-query=file:///a",
            "urls.workload-query=file:///b",
            "urls.job-start=exec:///c",
            "urls.job-cancel=" + cancelUrl);
    ManagerStore store =
        new ManagerStore() {
          @Override
          public List<ManagedJob> jobs() {
            return Stream.of(1, 2, 3)
                .map(
                    id -> {
                      ManagedJob.Builder job =
                          ManagedJob.newBuilder().setKey("key" + id).setId("j" + id);
                      job.getRunBuilder()
                          .setNode("n1")
                          .getReportBuilder()
                          .setId(runId(id))
                          .getStartBuilder();
                      return job.build();
                    })
                .toList();
          }

          @Override
          public void save(List<ManagedJob> jobs) {}

          @Override
          public void delete(String key) {}

          @Override
          public List<String> features() {
            return List.of();
          }

          @Override
          public void saveFeatures(List<String> features) {}
        };
    CallHealth health = new CallHealth("m", settings.failTime(), clock);
    return new ManagedJobs(
        "m",
        settings,
        store,
        new ActionCalls(settings, new ScriptRunner(settings), health, clock),
        (_, _) -> {},
        clock);
  }

  private static RunId runId(int job) {
    return RunId.newBuilder().setJob(job).setAttempt(1).build();
  }

  @Test
  void jobsWhoseCallsHangDoNotStarveALaterOne() throws Exception {
    AtomicLong second = new AtomicLong(1000);
    InstantSource clock = () -> Instant.ofEpochSecond(second.get());
    List<String> calls = new CopyOnWriteArrayList<>();
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          try (exchange) {
            calls.add(new String(exchange.getRequestBody().readAllBytes(), StandardCharsets.UTF_8));
            second.addAndGet(30);
            exchange.sendResponseHeaders(504, -1);
          }
        });
    server.start();
    try {
      ManagedJobs jobs =
          threeJobs("http://localhost:" + server.getAddress().getPort() + "/", clock);
      Stream.of(1, 2, 3).forEach(id -> jobs.drop("n1", runId(id)));
      for (int round = 0; round < 3; round++) {
        jobs.advance(Workload.UNKNOWN, true, clock.instant().plusSeconds(10));
      }
      assertThat(calls).containsExactly("arg=j1", "arg=j2", "arg=j3");
    } finally {
      server.stop(0);
    }
  }

  @Test
  void aSignalThatFailedDoesNotKeepItsManagerFailing() throws Exception {
    ManagedJobs jobs = threeJobs("exec:///d", InstantSource.system());
    jobs.signal("n1", RunSignal.newBuilder().setId(runId(1)).setName("USR1").build());
    assertThat(jobs.hasProblems()).isFalse();
  }

  @Test
  void anActionOverHttpPostsItsArgumentsAndHasADeadline() throws Exception {
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/echo",
        exchange -> {
          try (exchange) {
            exchange.sendResponseHeaders(200, 0);
            exchange.getRequestBody().transferTo(exchange.getResponseBody());
          }
        });
    server.createContext("/hang", exchange -> exchange.sendResponseHeaders(200, 0));
    server.start();
    try {
      String base = "http://localhost:" + server.getAddress().getPort();
      ScriptRunner scripts =
          new ScriptRunner(
              settings(
                  "urls.cluster-query=" + base + "/none", "urls.node-power=" + base + "/echo"));
      assertThat(scripts.call(Action.NODE_POWER, "a,b", "o&n")).isEqualTo("arg=a%2Cb&arg=o%26n");
      assertThatThrownBy(() -> scripts.call(Action.NODE_POWER, "ERROR"))
          .hasMessageContaining("it printed");
      assertThatThrownBy(() -> scripts.call(Action.NODE_POWER))
          .hasMessageContaining("printed nothing");
      assertThatThrownBy(() -> scripts.call(Action.CLUSTER_QUERY)).hasMessageContaining("404");
      assertThatThrownBy(
              () ->
                  new ScriptRunner(
                          settings("urls.cluster-query=" + base + "/hang", "timeout=200ms"))
                      .call(Action.CLUSTER_QUERY))
          .hasMessageContaining("timed out");
    } finally {
      server.stop(0);
    }
  }
}
