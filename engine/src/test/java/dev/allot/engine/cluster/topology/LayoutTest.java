package dev.allot.engine.cluster.topology;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class LayoutTest {
  private record Free(String node, boolean required, boolean idle) implements OfferedNode {}

  static IntStream seeds() {
    return IntStream.range(0, 300);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void aTreePlacementUsesAsFewSwitchesAsBruteForceFinds(int seed) {
    Random random = new Random(seed);
    List<Topology.Switch> switches = new ArrayList<>();
    List<String> nodes = new ArrayList<>();
    grow(random.nextInt(1, 4), random, switches, nodes);
    Layout layout = Layout.of(new Topology.Tree(switches), nodes);
    Collections.shuffle(nodes, random);
    List<String> free = nodes.subList(0, Math.min(12, nodes.size()));
    int need = random.nextInt(1, free.size() + 1);
    String required = seed % 3 == 0 ? free.getFirst() : "";

    List<String> chosen = select(layout, free, required, need);

    int[] best =
        IntStream.range(0, 1 << free.size())
            .filter(
                subset ->
                    Integer.bitCount(subset) == need && (required.isEmpty() || (subset & 1) == 1))
            .mapToObj(
                subset ->
                    IntStream.range(0, free.size())
                        .filter(i -> (subset >> i & 1) == 1)
                        .mapToObj(free::get)
                        .toList())
            .map(subset -> topFirst(layout, subset))
            .min(Arrays::compare)
            .orElseThrow();
    assertThat(chosen).hasSize(need).doesNotHaveDuplicates();
    assertThat(required.isEmpty() || chosen.contains(required)).isTrue();
    assertThat(topFirst(layout, chosen)).isEqualTo(best);
  }

  @Test
  void theTightestLeavesAreTakenAndParallelSpinesCountOnce() {
    List<String> nodes = names(13);
    List<String> leaves = List.of("two", "four", "seven");
    Layout layout =
        Layout.of(
            new Topology.Tree(
                List.of(
                    new Topology.Switch("two", nodes.subList(0, 2), List.of()),
                    new Topology.Switch("four", nodes.subList(2, 6), List.of()),
                    new Topology.Switch("seven", nodes.subList(6, 13), List.of()),
                    new Topology.Switch("spine1", List.of(), leaves),
                    new Topology.Switch("spine2", List.of(), leaves))),
            nodes);

    assertThat(select(layout, nodes, "", 3)).isSubsetOf(nodes.subList(2, 6));
    assertThat(select(layout, nodes, "", 9))
        .hasSize(9)
        .doesNotContainAnyElementsOf(nodes.subList(2, 6));
  }

  @Test
  void aJobNeverSpansUnconnectedSwitches() {
    List<String> nodes = names(5);
    Layout layout =
        Layout.of(
            new Topology.Tree(
                List.of(
                    new Topology.Switch("a", nodes.subList(0, 2), List.of()),
                    new Topology.Switch("b", nodes.subList(2, 4), List.of()))),
            nodes);

    assertThat(select(layout, nodes, "", 3)).isEmpty();
    assertThat(select(layout, List.of("n4"), "", 1)).containsExactly("n4");
  }

  @Test
  void aLineGivesTheTightestRunOrElseTheShortestStretch() {
    Layout layout = Layout.of(Topology.FLAT, names(14));
    List<String> free = List.of("n0", "n1", "n2", "n7", "n8", "n10", "n11", "n12");

    assertThat(select(layout, free, "", 2)).containsExactly("n7", "n8");
    assertThat(select(layout, free, "", 5)).containsExactly("n7", "n8", "n10", "n11", "n12");
  }

  @ParameterizedTest
  @CsvSource({"2, 1", "2, 5", "3, 1", "3, 4"})
  void theHilbertCurveVisitsEveryPointOneStepAtATime(int axes, int bits) {
    Topology.Grid grid =
        new Topology.Grid(Collections.nCopies(axes, 1 << bits), false, List.of(), true);
    int[][] curve = new int[1 << (axes * bits)][];
    for (int place = 0; place < curve.length; place++) {
      curve[(int) Hilbert.rank(grid.coordinates(place), bits)] = grid.coordinates(place);
    }

    for (int rank = 1; rank < curve.length; rank++) {
      int[] from = curve[rank - 1];
      int[] to = curve[rank];
      assertThat(IntStream.range(0, axes).map(axis -> Math.abs(from[axis] - to[axis])).sum())
          .isEqualTo(1);
    }
  }

  private static String grow(
      int level, Random random, List<Topology.Switch> switches, List<String> nodes) {
    List<String> below = new ArrayList<>();
    for (int i = random.nextInt(1, 4); i > 0; i--) {
      below.add(
          level == 0
              ? "n" + (nodes.size() + below.size())
              : grow(level - 1, random, switches, nodes));
    }
    nodes.addAll(level == 0 ? below : List.of());
    switches.add(
        new Topology.Switch(
            "s" + switches.size(), level == 0 ? below : List.of(), level == 0 ? List.of() : below));
    return switches.getLast().name();
  }

  private static List<String> names(int count) {
    return IntStream.range(0, count).mapToObj(i -> "n" + i).toList();
  }

  private static List<String> select(Layout layout, List<String> free, String required, int need) {
    List<Free> offeredNodes =
        free.stream().map(node -> new Free(node, node.equals(required), true)).toList();
    return layout.select(offeredNodes, _ -> 1, need).stream().map(Free::node).toList();
  }

  private static int[] topFirst(Layout layout, List<String> nodes) {
    return layout.switchesOver(nodes).reversed().stream().mapToInt(count -> count).toArray();
  }
}
