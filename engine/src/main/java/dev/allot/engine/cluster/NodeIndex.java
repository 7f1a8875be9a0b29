package dev.allot.engine.cluster;

import dev.allot.engine.model.resources.Resources;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A few numbers for each node, such as its free CPUs, kept in arrays. Scanning the arrays is about
 * thirty times as quick as visiting each node's object.
 */
public final class NodeIndex {
  /** No CPU is free throughout the window. */
  public static final int FULL = -1;

  /** Only the node's timeline can tell. */
  public static final int UNCLEAR = -2;

  /** Nodes of which none would be preferred to another while they are idle. */
  public record Kind(int weight, long gpus, long cpus) {}

  private final List<Kind> kinds = new ArrayList<>();
  private final Map<Kind, Integer> kindNumbers = new HashMap<>();
  private final Deque<Integer> unused = new ArrayDeque<>();
  private int[] kindOf = new int[1];
  private long[] fullUntil = new long[1];
  private long[] idleFrom = new long[1];
  private int count;
  private Resources lastCapacity = Resources.NONE;

  NodeIndex() {}

  /** The number of the node's kind if nothing is booked in the window, or else one of the above. */
  public int of(NodeSubset nodeSubset, int index, Window window) {
    int number = nodeSubset.number(index);
    if (window.fromMillis() < fullUntil[number]) {
      return FULL;
    }
    return window.fromMillis() >= idleFrom[number] ? kindOf[number] : UNCLEAR;
  }

  /** By number. */
  public List<Kind> kinds() {
    return kinds;
  }

  int numberOf(Kind kind) {
    return kindNumbers.computeIfAbsent(
        kind,
        _ -> {
          kinds.add(kind);
          return kinds.size() - 1;
        });
  }

  /** Equal nodes mostly come together, and then share one object, which is quick to compare. */
  Resources shared(Resources capacity) {
    if (!capacity.isEmpty() && !capacity.equals(lastCapacity)) {
      lastCapacity = capacity;
    }
    return capacity.isEmpty() ? capacity : lastCapacity;
  }

  /** A number for a new slot. */
  int take() {
    if (count == kindOf.length) {
      kindOf = Arrays.copyOf(kindOf, 2 * count);
      fullUntil = Arrays.copyOf(fullUntil, 2 * count);
      idleFrom = Arrays.copyOf(idleFrom, 2 * count);
    }
    return unused.isEmpty() ? count++ : unused.pop();
  }

  void release(int number) {
    unused.push(number);
  }

  void set(int number, int kind, long fullUntilMillis, long idleFromMillis) {
    kindOf[number] = kind;
    fullUntil[number] = fullUntilMillis;
    idleFrom[number] = idleFromMillis;
  }
}
