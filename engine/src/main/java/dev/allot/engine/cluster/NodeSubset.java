package dev.allot.engine.cluster;

import java.util.AbstractList;
import java.util.List;
import java.util.RandomAccess;

/** Some of a cluster's nodes, with where their {@link NodeIndex} are. */
public final class NodeSubset extends AbstractList<BookedNode> implements RandomAccess {
  private final BookedNode[] slots;
  private final int[] numbers;

  public NodeSubset(List<BookedNode> members) {
    slots = members.toArray(BookedNode[]::new);
    numbers = members.stream().mapToInt(BookedNode::number).toArray();
  }

  @Override
  public BookedNode get(int index) {
    return slots[index];
  }

  @Override
  public int size() {
    return slots.length;
  }

  int number(int index) {
    return numbers[index];
  }
}
