package dev.allot.simulator;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.allot.engine.Engine;
import dev.allot.engine.cluster.topology.Layout;
import dev.allot.engine.events.EngineSettings;
import dev.allot.engine.events.Event;
import dev.allot.engine.model.jobs.JobSpec;
import dev.allot.engine.model.resources.Node;
import dev.allot.engine.model.resources.NodeAllocation;
import dev.allot.engine.model.resources.Request;
import dev.allot.engine.model.resources.Resources;
import dev.allot.simulator.machine.Machine;
import dev.allot.simulator.machine.MachineParser;
import dev.allot.simulator.replay.NamedPolicy;
import dev.allot.simulator.replay.Replay;
import dev.allot.simulator.report.ReplayMetrics;
import dev.allot.simulator.workload.LoggedJob;
import dev.allot.slurm.values.HostList;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class PlacementQualityTest {
  @TempDir Path folder;

  static Stream<Arguments> recorded() throws IOException {
    try (InputStream lines =
        PlacementQualityTest.class.getResourceAsStream("/recorded/topology.jsonl")) {
      return new String(lines.readAllBytes(), UTF_8)
          .lines()
          .map(line -> JsonParser.parseString(line).getAsJsonObject())
          .map(one -> Arguments.of(one.get("id").getAsString(), one));
    }
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("recorded")
  void aJobIsUnderNoMoreSwitchesThanSlurmPutItUnder(String id, JsonObject recorded)
      throws IOException {
    List<String> conf =
        recorded.getAsJsonArray("topology").asList().stream()
            .map(JsonElement::getAsString)
            .toList();
    Machine machine =
        MachineParser.of(Files.write(folder.resolve("topology.conf"), conf).toString(), 1, _ -> {});
    Engine engine =
        new Engine(
            new EngineSettings(1000, 10, HostList.ORDER),
            NamedPolicy.DEFAULT.policy(),
            List.of(),
            0);
    Set<String> taken = new HashSet<>(hosts(recorded, "busy"));
    taken.addAll(hosts(recorded, "drained"));
    List<Node> nodes =
        machine.nodes().stream()
            .map(
                node ->
                    new Node(
                        node.name(),
                        node.capacity(),
                        List.of(),
                        Set.of(),
                        0,
                        !taken.contains(node.name())))
            .toList();
    engine.apply(new Event.Inventory(nodes, machine.topology()), 1);
    JobSpec spec = JobSpec.of("ada", Request.ofNodes(recorded.get("nodes").getAsInt()));

    engine.apply(new Event.Submit(List.of(new Event.Submission(spec, false))), 1);
    List<String> ours =
        engine.decide(1).jobs().getFirst().presentRun().parts().stream()
            .map(NodeAllocation::node)
            .toList();

    List<String> slurms = hosts(recorded, "chosen");
    Layout layout = Layout.of(machine.topology(), nodes.stream().map(Node::name).toList());
    assertThat(ours).as(id).hasSameSizeAs(slurms).noneMatch(taken::contains);
    assertThat(Arrays.compare(topFirst(layout, ours), topFirst(layout, slurms)))
        .isLessThanOrEqualTo(0);
  }

  @ParameterizedTest
  @ValueSource(strings = {"torus:4x4x4", "torus:8x8", "mesh:10x6"})
  void theHilbertCurveGivesFewerHopsThanRows(String shape) {
    Random random = new Random(1);
    List<LoggedJob> synthetic =
        IntStream.range(0, 500)
            .mapToObj(
                i ->
                    new LoggedJob(
                        i, i * 100L, random.nextInt(1, 1000), random.nextInt(2, 20), 1000, 1, -1))
            .toList();

    assertThat(meanHops(synthetic, shape)).isLessThan(meanHops(synthetic, shape + ":rows"));
  }

  @ParameterizedTest
  @CsvSource({"mesh:4x2, n0 n3 n4, 2.667", "torus:4x2, n0 n3 n4, 1.333"})
  void hopsAreTheMeanOverPairsOfNodes(String shape, String nodes, double hops) {
    List<NodeAllocation> parts =
        Stream.of(nodes.split(" "))
            .map(node -> new NodeAllocation(node, 1, Resources.NONE, List.of()))
            .toList();

    assertThat(MachineParser.of(shape, 1, _ -> {}).spread(parts)).isCloseTo(hops, within(0.001));
  }

  private static double meanHops(List<LoggedJob> jobs, String shape) {
    Machine machine = MachineParser.of(shape, 1, _ -> {});
    return new ReplayMetrics(
            "",
            Replay.run(jobs, machine, NamedPolicy.DEFAULT.policy(), _ -> {}),
            machine.processors())
        .meanSpread();
  }

  private static List<String> hosts(JsonObject recorded, String field) {
    String list = recorded.get(field).getAsString();
    return list.isEmpty() ? List.of() : HostList.expand(list);
  }

  private static int[] topFirst(Layout layout, List<String> nodes) {
    return layout.switchesOver(nodes).reversed().stream().mapToInt(count -> count).toArray();
  }
}
