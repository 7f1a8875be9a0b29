package dev.allot.engine.cluster.topology;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.ToIntFunction;

/** Chooses among nodes that are equally close in the network. */
final class NodeTieBreaker {
  private NodeTieBreaker() {}

  static <S extends OfferedNode> long total(List<S> offeredNodes, ToIntFunction<S> size) {
    long sum = 0;
    for (S offered : offeredNodes) {
      sum += size.applyAsInt(offered);
    }
    return sum;
  }

  /**
   * The required spots, and then as few others as meet the need, or all if they do not: the
   * largest, and for the remainder the first that is enough.
   */
  static <S extends OfferedNode> List<S> take(
      List<S> offeredNodes, ToIntFunction<S> size, long need) {
    List<S> chosen = new ArrayList<>();
    List<S> rest = new ArrayList<>();
    for (S offered : offeredNodes) {
      (offered.required() ? chosen : rest).add(offered);
    }
    long left = need - total(chosen, size);
    List<S> largestFirst = new ArrayList<>(rest);
    largestFirst.sort(Comparator.comparingInt(size).reversed());
    for (int i = 0; i < largestFirst.size() && left > 0; i++) {
      S next = largestFirst.get(i);
      if (size.applyAsInt(next) > left) {
        Set<S> taken = Collections.newSetFromMap(new IdentityHashMap<>());
        taken.addAll(chosen);
        long remainder = left;
        next =
            rest.stream()
                .filter(
                    offered -> size.applyAsInt(offered) >= remainder && !taken.contains(offered))
                .findFirst()
                .orElse(next);
      }
      chosen.add(next);
      left -= size.applyAsInt(next);
    }
    return chosen;
  }
}
