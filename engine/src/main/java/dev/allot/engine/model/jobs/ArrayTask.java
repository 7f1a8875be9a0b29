package dev.allot.engine.model.jobs;

/**
 * A task's place in its array.
 *
 * @param count how many tasks the array has, from {@code first} to {@code last}
 * @param step between them, or 1 if they are not evenly spaced
 */
public record ArrayTask(long arrayId, int index, int count, int first, int last, int step) {
  static ArrayTask of(long arrayId, int index, IndexSet all) {
    IndexSet.Range first = all.ranges().getFirst();
    int step = all.ranges().size() == 1 ? first.step() : 1;
    return new ArrayTask(
        arrayId, index, all.size(), first.first(), all.ranges().getLast().last(), step);
  }
}
