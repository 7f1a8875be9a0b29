package dev.allot.engine.placement;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.TreeMap;

/**
 * Places the components of a heterogeneous job one after another, each beside those before it.
 *
 * @param places what each component has been given, or nothing if they do not all fit
 * @param lacking in that case, the component that found no room in the first order tried
 */
public record JointPlacement<T>(List<T> places, int lacking) {
  private static final int MOST_ORDERS = 4;

  /** Gives one component a place, and keeps that from the others until it is given back. */
  public interface Trial<T> {
    Optional<T> take(int component);

    void giveBack(int component, T place);
  }

  /**
   * A component that finds no room goes first in the next try. All places are given back.
   *
   * @param order the indices of the components, those with the least choice first
   */
  public static <T> JointPlacement<T> of(List<Integer> order, Trial<T> trial) {
    List<Integer> next = new ArrayList<>(order);
    int firstLacking = -1;
    for (int tries = 0; tries < Math.min(MOST_ORDERS, order.size()); tries++) {
      SequencedMap<Integer, T> taken = new LinkedHashMap<>();
      for (int component : next) {
        Optional<T> place = trial.take(component);
        if (place.isEmpty()) {
          break;
        }
        taken.put(component, place.get());
      }
      taken.reversed().forEach(trial::giveBack);
      if (taken.size() == next.size()) {
        return new JointPlacement<>(List.copyOf(new TreeMap<>(taken).values()), -1);
      }
      if (taken.isEmpty()) {
        return new JointPlacement<>(List.of(), next.getFirst());
      }
      Collections.rotate(next.subList(0, taken.size() + 1), 1);
      firstLacking = firstLacking < 0 ? next.getFirst() : firstLacking;
    }
    return new JointPlacement<>(List.of(), firstLacking);
  }

  public boolean found() {
    return !places.isEmpty();
  }
}
