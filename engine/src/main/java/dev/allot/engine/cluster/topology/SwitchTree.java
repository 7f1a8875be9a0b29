package dev.allot.engine.cluster.topology;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Gatherers;
import java.util.stream.Stream;

/**
 * The switches under one root, each with a single parent. They are numbered so that a switch comes
 * after all those below it, and the root is last.
 */
final class SwitchTree {
  static final int NONE = -1;

  /** A switch without its name: the parallel switches of a fat tree have equal shapes. */
  private record Shape(List<String> nodes, List<Integer> children) {}

  private final List<List<Integer>> children = new ArrayList<>();
  private final List<Integer> parents = new ArrayList<>();
  private final List<Integer> levels = new ArrayList<>();
  private final Map<String, Integer> leaves = new HashMap<>();

  private int[] leavesByRank = new int[0];

  private SwitchTree() {}

  /** A tree for each root that differs from the others, and one for the nodes under none. */
  static List<SwitchTree> of(Topology.Tree topology, List<String> nodes) {
    Map<String, Topology.Switch> byName = new HashMap<>();
    topology.switches().forEach(one -> byName.put(one.name(), one));
    Map<Shape, Integer> shapes = new LinkedHashMap<>();
    Map<String, Integer> shapeOf = new HashMap<>();
    topology.switches().forEach(one -> classify(one, byName, shapes, shapeOf));
    List<Shape> distinct = List.copyOf(shapes.keySet());
    BitSet below = new BitSet();
    distinct.forEach(shape -> shape.children().forEach(below::set));
    List<SwitchTree> trees = new ArrayList<>();
    for (int root = below.nextClearBit(0);
        root < distinct.size();
        root = below.nextClearBit(root + 1)) {
      SwitchTree tree = new SwitchTree();
      tree.grow(root, distinct, new BitSet());
      trees.add(tree);
    }
    return withStrays(trees, nodes);
  }

  /** Blocks as a tree with a level for each size, and a root over them all. */
  static List<SwitchTree> of(Topology.Blocks topology, List<String> nodes) {
    SwitchTree tree = new SwitchTree();
    List<Integer> level =
        topology.blocks().stream().map(block -> tree.add(block, List.of())).toList();
    for (int i = 1; i < topology.sizes().size(); i++) {
      int merged = topology.sizes().get(i) / topology.sizes().get(i - 1);
      level =
          level.stream()
              .gather(Gatherers.windowFixed(merged))
              .map(group -> tree.add(List.of(), group))
              .toList();
    }
    tree.add(List.of(), level);
    return withStrays(List.of(tree), nodes);
  }

  int size() {
    return levels.size();
  }

  int level(int number) {
    return levels.get(number);
  }

  int parent(int number) {
    return parents.get(number);
  }

  List<Integer> children(int number) {
    return children.get(number);
  }

  int leafOf(OfferedNode offeredNode) {
    return offeredNode.rank() < 0 ? leafOf(offeredNode.node()) : leavesByRank[offeredNode.rank()];
  }

  int leafOf(String node) {
    return leaves.getOrDefault(node, NONE);
  }

  private static int classify(
      Topology.Switch one,
      Map<String, Topology.Switch> byName,
      Map<Shape, Integer> shapes,
      Map<String, Integer> shapeOf) {
    Integer known = shapeOf.get(one.name());
    if (known != null) {
      return known;
    }
    SortedSet<Integer> children = new TreeSet<>();
    for (String child : one.switches()) {
      children.add(classify(requireNonNull(byName.get(child)), byName, shapes, shapeOf));
    }
    int shape =
        shapes.computeIfAbsent(new Shape(one.nodes(), List.copyOf(children)), _ -> shapes.size());
    shapeOf.put(one.name(), shape);
    return shape;
  }

  private static List<SwitchTree> withStrays(List<SwitchTree> trees, List<String> nodes) {
    SwitchTree strays = new SwitchTree();
    strays.add(
        nodes.stream()
            .filter(node -> trees.stream().allMatch(tree -> tree.leafOf(node) == NONE))
            .toList(),
        List.of());
    List<SwitchTree> all = Stream.concat(trees.stream(), Stream.of(strays)).toList();
    for (SwitchTree tree : all) {
      tree.leavesByRank = nodes.stream().mapToInt(tree::leafOf).toArray();
    }
    return all;
  }

  /** What is reached on several paths belongs to the first. */
  private int grow(int shape, List<Shape> shapes, BitSet reached) {
    reached.set(shape);
    List<Integer> below = new ArrayList<>();
    for (int child : shapes.get(shape).children()) {
      if (!reached.get(child)) {
        below.add(grow(child, shapes, reached));
      }
    }
    return add(shapes.get(shape).nodes(), below);
  }

  private int add(List<String> nodes, List<Integer> below) {
    int number = size();
    nodes.forEach(node -> leaves.putIfAbsent(node, number));
    below.forEach(child -> parents.set(child, number));
    children.add(below);
    parents.add(NONE);
    levels.add(below.stream().mapToInt(child -> level(child) + 1).max().orElse(0));
    return number;
  }
}
