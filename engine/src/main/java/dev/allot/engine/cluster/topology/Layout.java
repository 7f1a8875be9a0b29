package dev.allot.engine.cluster.topology;

import java.util.List;
import java.util.function.ToIntFunction;

/** A network topology, prepared so that nodes close to each other can be chosen quickly. */
public interface Layout {
  /** A layout of these nodes, given in the order of their names. */
  static Layout of(Topology topology, List<String> nodes) {
    return switch (topology) {
      case Topology.Flat _ -> new LineLayout(nodes, true);
      case Topology.Grid grid -> LineLayout.through(grid, nodes);
      case Topology.Tree tree -> new TreeLayout(SwitchTree.of(tree, nodes), List.of());
      case Topology.Blocks blocks -> new TreeLayout(SwitchTree.of(blocks, nodes), blocks.sizes());
    };
  }

  /**
   * Spots that are close together, whose sizes add up to the need, and that include all required
   * ones; or none. Among equals it takes those that come first.
   */
  <S extends OfferedNode> List<S> select(List<S> offeredNodes, ToIntFunction<S> size, long need);

  /** The largest groups of these spots within which a job of this many nodes may lie. */
  <S extends OfferedNode> List<List<S>> domains(List<S> offeredNodes, int nodes);

  default boolean hasBlocks() {
    return false;
  }

  /**
   * How many switches these nodes are under at each level, leaves first; empty if there are none.
   */
  List<Integer> switchesOver(List<String> nodes);
}
