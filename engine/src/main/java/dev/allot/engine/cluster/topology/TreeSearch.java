package dev.allot.engine.cluster.topology;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the best switches for one job in one tree. The result is exact.
 *
 * <p>Each switch is given a higher cost than all lower switches together, so the cheapest choice
 * has the fewest switches at the top level, then at the next, and so on. For each switch, the
 * search keeps a frontier, which lists the most room that can be had below it for each cost. A
 * frontier stops at what the job needs, so the work depends on the number of leaf switches and not
 * of nodes.
 */
final class TreeSearch<S extends OfferedNode> {
  /**
   * The spots under a top switch.
   *
   * @param room all that is on offer under it
   */
  record Choice<S>(List<S> offeredNodes, int level, double cost, long room) {
    static final Comparator<Choice<?>> ORDER =
        Comparator.<Choice<?>>comparingInt(Choice::level)
            .thenComparingDouble(Choice::cost)
            .thenComparingLong(Choice::room);
  }

  /** A set of leaves: one leaf, or the union of two sets. */
  private record Point(
      double cost, long room, int leaf, @Nullable Point one, @Nullable Point other) {
    static final Point NOTHING = new Point(0, 0, SwitchTree.NONE, null, null);
  }

  private final SwitchTree tree;
  private final ToIntFunction<S> size;
  private final long need;
  private final Map<Integer, List<S>> byLeaf = new HashMap<>();
  private final long[] room;
  private final int[] required;

  TreeSearch(SwitchTree tree, List<S> offeredNodes, ToIntFunction<S> size, long need) {
    this.tree = tree;
    this.size = size;
    this.need = need;
    room = new long[tree.size()];
    required = new int[tree.size()];
    int lastLeaf = SwitchTree.NONE;
    List<S> ofLast = new ArrayList<>();
    for (S offered : offeredNodes) {
      int leaf = tree.leafOf(offered);
      if (leaf != SwitchTree.NONE) {
        if (leaf != lastLeaf) {
          lastLeaf = leaf;
          ofLast = byLeaf.computeIfAbsent(leaf, _ -> new ArrayList<>());
        }
        ofLast.add(offered);
        room[leaf] += size.applyAsInt(offered);
        required[leaf] += offered.required() ? 1 : 0;
      }
    }
    for (int number = 0; number < tree.size() - 1; number++) {
      room[tree.parent(number)] += room[number];
      required[tree.parent(number)] += required[number];
    }
  }

  Optional<Choice<S>> best(long allRequired) {
    List<Integer> holding =
        IntStream.range(0, tree.size())
            .filter(number -> room[number] >= need && required[number] == allRequired)
            .boxed()
            .sorted(Comparator.comparingInt(tree::level).thenComparingLong(number -> room[number]))
            .toList();
    int top = SwitchTree.NONE;
    Point cheapest = null;
    for (int number : holding) {
      if (tree.level(number) == tree.level(holding.getFirst())) {
        Point point = frontier(number).getLast();
        if (cheapest == null || point.cost() < cheapest.cost()) {
          cheapest = point;
          top = number;
        }
      }
    }
    return cheapest == null
        ? Optional.empty()
        : Optional.of(
            new Choice<>(fill(leavesOf(cheapest)), tree.level(top), cheapest.cost(), room[top]));
  }

  /** Rising in cost and in room. */
  private List<Point> frontier(int number) {
    double own = StrictMath.pow(tree.size() + 1, tree.level(number));
    if (tree.children(number).isEmpty()) {
      return List.of(new Point(own, room[number], number, null, null));
    }
    List<Integer> children = new ArrayList<>(tree.children(number));
    children.removeIf(child -> room[child] == 0);
    children.sort(Comparator.comparingLong(child -> -room[child]));
    List<Point> points = List.of(new Point(own, 0, SwitchTree.NONE, null, null));
    for (int child : children) {
      List<Point> merged = required[child] > 0 ? List.of() : points;
      for (Point added : frontier(child)) {
        merged = merge(merged, points, added);
      }
      points = merged;
    }
    return points;
  }

  /** The frontier of the points kept, and of the base's points each with one more added. */
  private List<Point> merge(List<Point> kept, List<Point> base, Point added) {
    List<Point> merged = new ArrayList<>(kept.size() + 1);
    long most = -1;
    for (int k = 0, b = 0; most < need && (k < kept.size() || b < base.size()); ) {
      Point old = k < kept.size() ? kept.get(k) : Point.NOTHING;
      Point part = b < base.size() ? base.get(b) : Point.NOTHING;
      double cost = part.cost() + added.cost();
      long sum = part.room() + added.room();
      boolean oldFirst = old.cost() < cost || (old.cost() == cost && old.room() >= sum);
      if (b == base.size() || (k < kept.size() && oldFirst)) {
        k++;
        if (old.room() > most) {
          merged.add(old);
          most = old.room();
        }
      } else {
        b++;
        if (sum > most) {
          merged.add(new Point(cost, sum, SwitchTree.NONE, part, added));
          most = sum;
        }
      }
    }
    return merged;
  }

  private static List<Integer> leavesOf(Point whole) {
    List<Integer> leaves = new ArrayList<>();
    Deque<Point> open = new ArrayDeque<>(List.of(whole));
    while (!open.isEmpty()) {
      Point point = open.pop();
      if (point.one() != null && point.other() != null) {
        open.push(point.other());
        open.push(point.one());
      } else if (point.leaf() != SwitchTree.NONE) {
        leaves.add(point.leaf());
      }
    }
    return leaves;
  }

  /** Fills the roomiest leaves, and puts the remainder under the tightest that costs no more. */
  private List<S> fill(List<Integer> leaves) {
    leaves.sort(Comparator.comparingLong(leaf -> -room[leaf]));
    int last = leaves.getLast();
    long remainder = need - leaves.stream().mapToLong(leaf -> room[leaf]).sum() + room[last];
    if (required[last] == 0 && tree.parent(last) != SwitchTree.NONE) {
      Set<Integer> used = new HashSet<>(leaves);
      for (int parent : leaves.stream().map(tree::parent).distinct().toList()) {
        for (int other : tree.children(parent)) {
          boolean tighter = room[other] >= remainder && room[other] < room[leaves.getLast()];
          if (tighter && byLeaf.containsKey(other) && !used.contains(other)) {
            leaves.set(leaves.size() - 1, other);
          }
        }
      }
    }
    List<S> offeredNodes = new ArrayList<>();
    leaves.forEach(leaf -> offeredNodes.addAll(requireNonNull(byLeaf.get(leaf))));
    return NodeTieBreaker.take(offeredNodes, size, need);
  }
}
