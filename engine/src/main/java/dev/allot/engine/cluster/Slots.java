package dev.allot.engine.cluster;

import java.util.AbstractList;
import java.util.List;
import java.util.RandomAccess;

/** Some of a cluster's nodes, with where their {@link Glances} are. */
public final class Slots extends AbstractList<Slot> implements RandomAccess {
  private final Slot[] slots;
  private final int[] numbers;

  public Slots(List<Slot> members) {
    slots = members.toArray(Slot[]::new);
    numbers = members.stream().mapToInt(Slot::number).toArray();
  }

  @Override
  public Slot get(int index) {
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
