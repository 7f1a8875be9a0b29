package dev.allot.engine.cluster.topology;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Places jobs on nodes that form one line. A job gets the shortest unbroken row of free nodes that
 * holds it. If there is none, it gets the shortest part of the line that has enough free nodes.
 */
final class LineLayout implements Layout {
  private final Map<String, Integer> places = new HashMap<>();

  /** Whether distance means so little that filling partly used nodes comes first. */
  private final boolean flat;

  LineLayout(List<String> line, boolean flat) {
    this.flat = flat;
    line.forEach(node -> places.putIfAbsent(node, places.size()));
  }

  /** The grid's nodes along its curve, followed by the nodes that it does not name. */
  static LineLayout through(Topology.Grid grid, List<String> nodes) {
    int bits =
        Math.max(1, Integer.SIZE - Integer.numberOfLeadingZeros(Collections.max(grid.sizes()) - 1));
    long[] ranks =
        IntStream.range(0, grid.nodes().size())
            .mapToLong(
                place -> grid.hilbert() ? Hilbert.rank(grid.coordinates(place), bits) : place)
            .toArray();
    Stream<String> curve =
        IntStream.range(0, ranks.length)
            .boxed()
            .sorted(Comparator.comparingLong(place -> ranks[place]))
            .map(grid.nodes()::get);
    return new LineLayout(Stream.concat(curve, nodes.stream()).toList(), false);
  }

  @Override
  public <S extends OfferedNode> List<S> select(
      List<S> offeredNodes, ToIntFunction<S> size, long need) {
    if (NodeTieBreaker.total(offeredNodes, size) < need) {
      return List.of();
    }
    if (flat && !offeredNodes.stream().allMatch(OfferedNode::idle)) {
      return NodeTieBreaker.take(offeredNodes, size, need);
    }
    // A place and an index in one number, so that each name is looked up once.
    long[] order = new long[offeredNodes.size()];
    Arrays.setAll(order, index -> (long) place(offeredNodes.get(index)) << Integer.SIZE | index);
    Arrays.sort(order);
    List<S> line = new ArrayList<>(order.length);
    int[] at = new int[order.length];
    for (long both : order) {
      at[line.size()] = (int) (both >> Integer.SIZE);
      line.add(offeredNodes.get((int) both));
    }
    if (line.stream().anyMatch(OfferedNode::required)) {
      return aroundRequired(line, size, need);
    }
    List<S> run = tightestRun(line, at, size, need);
    return NodeTieBreaker.take(
        run.isEmpty() ? shortestStretch(line, at, size, need) : run, size, need);
  }

  @Override
  public <S extends OfferedNode> List<List<S>> domains(List<S> offeredNodes, int nodes) {
    return List.of(offeredNodes);
  }

  @Override
  public List<Integer> switchesOver(List<String> nodes) {
    return List.of();
  }

  private static <S extends OfferedNode> List<S> tightestRun(
      List<S> line, int[] at, ToIntFunction<S> size, long need) {
    List<S> best = List.of();
    long bestTotal = Long.MAX_VALUE;
    long total = 0;
    for (int first = 0, end = 1; end <= line.size(); end++) {
      total += size.applyAsInt(line.get(end - 1));
      if (end == line.size() || at[end] != at[end - 1] + 1) {
        if (total >= need && total < bestTotal) {
          best = line.subList(first, end);
          bestTotal = total;
        }
        first = end;
        total = 0;
      }
    }
    return best;
  }

  private static <S extends OfferedNode> List<S> shortestStretch(
      List<S> line, int[] at, ToIntFunction<S> size, long need) {
    List<S> best = line;
    int shortest = at[at.length - 1] - at[0];
    long total = 0;
    for (int first = 0, last = 0; last < line.size(); last++) {
      total += size.applyAsInt(line.get(last));
      while (total - size.applyAsInt(line.get(first)) >= need) {
        total -= size.applyAsInt(line.get(first++));
      }
      if (total >= need && at[last] - at[first] < shortest) {
        shortest = at[last] - at[first];
        best = line.subList(first, last + 1);
      }
    }
    return best;
  }

  private <S extends OfferedNode> List<S> aroundRequired(
      List<S> line, ToIntFunction<S> size, long need) {
    List<S> required = line.stream().filter(OfferedNode::required).toList();
    int low = place(required.getFirst());
    int high = place(required.getLast());
    line.sort(
        Comparator.comparingInt(offered -> Math.max(low - place(offered), place(offered) - high)));
    return NodeTieBreaker.take(line, size, need);
  }

  private int place(OfferedNode offered) {
    return requireNonNull(places.get(offered.node()));
  }
}
