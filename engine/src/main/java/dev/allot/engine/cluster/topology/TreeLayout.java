package dev.allot.engine.cluster.topology;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.ToIntFunction;

/**
 * Places jobs on a tree of switches. A job goes under the lowest switch that can hold it, and uses
 * as few switches as possible at each level, from the top down. If that leaves a choice, it takes
 * the switch with the least room to spare.
 */
final class TreeLayout implements Layout {
  private final List<SwitchTree> trees;

  /** If not empty, a job of up to so many nodes must lie under one switch of that level. */
  private final List<Integer> blockSizes;

  TreeLayout(List<SwitchTree> trees, List<Integer> blockSizes) {
    this.trees = trees;
    this.blockSizes = blockSizes;
  }

  @Override
  public <S extends OfferedNode> List<S> select(
      List<S> offeredNodes, ToIntFunction<S> size, long need) {
    long required = offeredNodes.stream().filter(OfferedNode::required).count();
    Optional<TreeSearch.Choice<S>> best =
        trees.stream()
            .flatMap(
                tree -> new TreeSearch<>(tree, offeredNodes, size, need).best(required).stream())
            .min(TreeSearch.Choice.ORDER);
    return best.filter(choice -> choice.level() <= highestLevel(choice.offeredNodes().size()))
        .map(TreeSearch.Choice::offeredNodes)
        .orElse(List.of());
  }

  @Override
  public <S extends OfferedNode> List<List<S>> domains(List<S> offeredNodes, int nodes) {
    int highest = highestLevel(nodes);
    List<List<S>> domains = new ArrayList<>();
    for (SwitchTree tree : trees) {
      SortedMap<Integer, List<S>> byTop = new TreeMap<>();
      for (S offered : offeredNodes) {
        int top = tree.leafOf(offered);
        if (top != SwitchTree.NONE) {
          while (tree.parent(top) != SwitchTree.NONE && tree.level(top) < highest) {
            top = tree.parent(top);
          }
          byTop.computeIfAbsent(top, _ -> new ArrayList<>()).add(offered);
        }
      }
      domains.addAll(byTop.values());
    }
    return domains;
  }

  @Override
  public List<Integer> switchesOver(List<String> nodes) {
    SwitchTree tree =
        trees.stream()
            .filter(one -> nodes.stream().allMatch(node -> one.leafOf(node) != SwitchTree.NONE))
            .findFirst()
            .orElseThrow(() -> new IllegalArgumentException("No switch is over all of " + nodes));
    int[] counts = new int[tree.level(tree.size() - 1) + 1];
    BitSet counted = new BitSet();
    for (String node : nodes) {
      for (int at = tree.leafOf(node);
          at != SwitchTree.NONE && !counted.get(at);
          at = tree.parent(at)) {
        counted.set(at);
        counts[tree.level(at)]++;
      }
    }
    return Arrays.stream(counts).boxed().toList();
  }

  @Override
  public boolean hasBlocks() {
    return !blockSizes.isEmpty();
  }

  private int highestLevel(int nodes) {
    for (int level = 0; level < blockSizes.size(); level++) {
      if (nodes <= blockSizes.get(level)) {
        return level;
      }
    }
    return Integer.MAX_VALUE;
  }
}
