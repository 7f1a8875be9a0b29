package dev.allot.engine.lifecycle.dependencies;

import dev.allot.engine.model.jobs.ArrayProgress;
import dev.allot.engine.model.jobs.IndexSet;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.IntUnaryOperator;

/**
 * Decides {@code aftercorr} dependencies, in which each task of an array waits for the task of the
 * same index in another. It works on ranges of indices, so a million waiting tasks cost nothing.
 */
final class TaskDependencies {
  /**
   * What one term says of each task.
   *
   * @param metFrom the least index from a given one on for which it is met, or {@link
   *     IndexSet#NONE}
   * @param failed sets whose union is the tasks for which it never will be
   */
  private record Matches(IntUnaryOperator metFrom, List<IndexSet> failed) {}

  private final IndexSet waiting;
  private final List<Matches> terms = new ArrayList<>();

  TaskDependencies(IndexSet waiting) {
    this.waiting = waiting;
  }

  /** A term on an array that has ended, with these tasks failed. */
  void addEnded(IndexSet failed) {
    terms.add(new Matches(from -> waiting.ceilingOutside(from, failed), List.of(failed)));
  }

  /** A term on an array that has not ended, of which these tasks are jobs at present. */
  void addActive(ArrayProgress parent, Set<Integer> active) {
    terms.add(
        new Matches(
            from -> completedFrom(parent, active, from),
            List.of(parent.failed(), parent.dropped())));
  }

  /** The first task for which all the terms are met, or any one of them. */
  int firstMet(boolean any) {
    return any
        ? terms.stream()
            .mapToInt(term -> firstMet(List.of(term)))
            .filter(index -> index != IndexSet.NONE)
            .min()
            .orElse(IndexSet.NONE)
        : firstMet(terms);
  }

  /** The tasks for which one term has failed or, if any would do, all have. */
  IndexSet hopeless(boolean any) {
    return terms.stream()
        .map(
            term ->
                term.failed().stream()
                    .map(waiting::intersection)
                    .reduce(IndexSet.EMPTY, IndexSet::union))
        .reduce(any ? IndexSet::intersection : IndexSet::union)
        .orElse(IndexSet.EMPTY);
  }

  private int firstMet(List<Matches> all) {
    int index = waiting.ceiling(0);
    for (int before = IndexSet.NONE; index != before && index != IndexSet.NONE; ) {
      before = index;
      for (Matches term : all) {
        index = term.metFrom().applyAsInt(index);
        if (index == IndexSet.NONE) {
          return index;
        }
      }
      index = waiting.ceiling(index);
    }
    return index;
  }

  private static int completedFrom(ArrayProgress parent, Set<Integer> active, int from) {
    int index = from;
    for (int before = IndexSet.NONE; index != before; ) {
      before = index;
      for (IndexSet not : List.of(parent.waiting(), parent.dropped(), parent.failed())) {
        index = parent.all().ceilingOutside(index, not);
        if (index == IndexSet.NONE) {
          return index;
        }
      }
      index += active.contains(index) ? 1 : 0;
    }
    return index;
  }
}
