package dev.allot.engine.cluster;

import java.util.AbstractList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.RandomAccess;

/** Some of a cluster's nodes, together with their positions in the {@link NodeIndex}. */
public final class NodeSubset extends AbstractList<BookedNode> implements RandomAccess {
  private final BookedNode[] bookedNodes;
  private final int[] numbers;
  private final Map<String, Long> capacities = new HashMap<>();

  public NodeSubset(List<BookedNode> members) {
    bookedNodes = members.toArray(BookedNode[]::new);
    numbers = members.stream().mapToInt(BookedNode::number).toArray();
  }

  @Override
  public BookedNode get(int index) {
    return bookedNodes[index];
  }

  @Override
  public int size() {
    return bookedNodes.length;
  }

  /** How much of a resource they have in all. */
  public long capacity(String resource) {
    return capacities.computeIfAbsent(
        resource, _ -> stream().mapToLong(one -> one.node().capacity().get(resource)).sum());
  }

  int number(int index) {
    return numbers[index];
  }
}
