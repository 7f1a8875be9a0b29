package dev.allot.cli.steps.pmi;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** Tells MPI which ranks share a node, as runs of (first node, nodes, ranks on each). */
final class ProcessMapping {
  private record Block(int first, int nodes, int each) {}

  private ProcessMapping() {}

  static String of(int[] nodeOfRank) {
    List<Block> blocks = new ArrayList<>();
    for (int rank = 0; rank < nodeOfRank.length; ) {
      int node = nodeOfRank[rank];
      int each = 0;
      for (; rank < nodeOfRank.length && nodeOfRank[rank] == node; rank++) {
        each++;
      }
      Block last = blocks.isEmpty() ? null : blocks.getLast();
      if (last != null && last.each() == each && last.first() + last.nodes() == node) {
        blocks.set(blocks.size() - 1, new Block(last.first(), last.nodes() + 1, each));
      } else {
        blocks.add(new Block(node, 1, each));
      }
    }
    return blocks.stream()
        .map(block -> "(" + block.first() + "," + block.nodes() + "," + block.each() + ")")
        .collect(Collectors.joining(",", "(vector,", ")"));
  }
}
