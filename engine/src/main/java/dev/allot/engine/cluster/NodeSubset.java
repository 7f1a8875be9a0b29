package dev.allot.engine.cluster;

import java.util.AbstractList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.RandomAccess;
import org.jspecify.annotations.Nullable;

/** Some of a cluster's nodes, together with their positions in the {@link NodeIndex}. */
public final class NodeSubset extends AbstractList<BookedNode> implements RandomAccess {
  private final BookedNode[] bookedNodes;
  private final int[] numbers;
  private final Map<String, Long> capacities = new HashMap<>();
  private @Nullable BitSet bits;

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

  /** Whether all of the other's nodes are among these. */
  public boolean includes(NodeSubset other) {
    BitSet outside = (BitSet) other.bits().clone();
    outside.andNot(bits());
    return outside.isEmpty();
  }

  private BitSet bits() {
    if (bits == null) {
      bits = new BitSet();
      Arrays.stream(numbers).forEach(bits::set);
    }
    return bits;
  }

  int number(int index) {
    return numbers[index];
  }
}
