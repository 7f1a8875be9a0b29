package dev.allot.nodes.drivers.kubernetes;

import static java.util.Objects.requireNonNull;

import dev.allot.api.v1.Switch;
import dev.allot.api.v1.Topology;
import dev.allot.api.v1.Tree;
import dev.allot.slurm.values.HostList;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Makes a fat tree of the nodes' labels. */
final class LabelTopology {
  private static final int MAX_NAME = 56;

  private final Tree.Builder tree = Tree.newBuilder();
  private final Set<String> names = new HashSet<>();
  private final SortedMap<String, List<String>> places;

  private LabelTopology(SortedMap<String, List<String>> places) {
    this.places = places;
  }

  /** A label that no node has makes no level, and with no level the network is flat. */
  static Topology of(SortedMap<String, List<String>> places, int labels) {
    List<Integer> levels =
        IntStream.range(0, labels)
            .filter(
                level -> places.values().stream().anyMatch(place -> !place.get(level).isEmpty()))
            .boxed()
            .toList();
    if (levels.isEmpty()) {
      return Topology.getDefaultInstance();
    }
    LabelTopology topology = new LabelTopology(places);
    topology.add("cluster", List.copyOf(places.keySet()), levels);
    return Topology.newBuilder().setTree(topology.tree).build();
  }

  private String add(String value, List<String> nodes, List<Integer> levels) {
    String stem =
        value.isEmpty() ? "unlabelled" : value.substring(0, Math.min(value.length(), MAX_NAME));
    String name = stem;
    for (int number = 2; !names.add(name); number++) {
      name = stem + "." + number;
    }
    Switch.Builder added = Switch.newBuilder().setName(name);
    if (levels.isEmpty()) {
      added.setNodes(HostList.compress(nodes));
    } else {
      List<String> children = new ArrayList<>();
      nodes.stream()
          .collect(
              Collectors.groupingBy(
                  node -> requireNonNull(places.get(node)).get(levels.getFirst()),
                  TreeMap::new,
                  Collectors.toList()))
          .forEach(
              (label, below) -> children.add(add(label, below, levels.subList(1, levels.size()))));
      added.setSwitches(String.join(",", children));
    }
    tree.addSwitches(added);
    return name;
  }
}
