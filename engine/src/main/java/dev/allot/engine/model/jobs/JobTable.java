package dev.allot.engine.model.jobs;

import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * An immutable map of jobs, ordered by id. It is a 32-way trie in which a change copies one path
 * and shares the rest, so a snapshot of the queue costs nothing.
 */
public final class JobTable {
  private static final int BITS = 5;
  private static final int WIDTH = 1 << BITS;

  public static final JobTable EMPTY = new JobTable(null, 0, 0);

  /** Holds branches or, at shift 0, jobs. An empty branch is null. */
  private final @Nullable Object @Nullable [] root;

  private final int shift;
  private final int size;

  private JobTable(@Nullable Object @Nullable [] root, int shift, int size) {
    this.root = root;
    this.shift = shift;
    this.size = size;
  }

  public int size() {
    return size;
  }

  public @Nullable Job get(long id) {
    Object entry = id >>> shift < WIDTH && id >= 0 ? root : null;
    for (int level = shift; level >= 0 && entry != null; level -= BITS) {
      entry = ((Object[]) entry)[index(id, level)];
    }
    return (Job) entry;
  }

  public JobTable with(Job job) {
    @Nullable Object[] top = root;
    int topShift = shift;
    for (; job.id() >>> topShift >= WIDTH; topShift += BITS) {
      if (top != null) {
        @Nullable Object[] above = new @Nullable Object[WIDTH];
        above[0] = top;
        top = above;
      }
    }
    int added = get(job.id()) == null ? 1 : 0;
    return new JobTable(set(top, topShift, job.id(), job), topShift, size + added);
  }

  public JobTable without(long id) {
    return get(id) == null ? this : new JobTable(set(root, shift, id, null), shift, size - 1);
  }

  /** Visits the jobs with ids from {@code low} to {@code high} until the visitor says false. */
  public void visit(long low, long high, boolean descending, Predicate<Job> visitor) {
    if (root != null) {
      new Walk(low, high, descending, visitor).through(root, shift, 0);
    }
  }

  private record Walk(long low, long high, boolean descending, Predicate<Job> visitor) {
    boolean through(@Nullable Object[] branch, int level, long firstId) {
      for (int step = 0; step < WIDTH; step++) {
        int index = descending ? WIDTH - 1 - step : step;
        Object entry = branch[index];
        long from = firstId + ((long) index << level);
        if (entry == null || from > high || from + ((1L << level) - 1) < low) {
          continue;
        }
        boolean more =
            entry instanceof Job job
                ? visitor.test(job)
                : through((Object[]) entry, level - BITS, from);
        if (!more) {
          return false;
        }
      }
      return true;
    }
  }

  private static @Nullable Object @Nullable [] set(
      @Nullable Object @Nullable [] branch, int level, long id, @Nullable Job job) {
    @Nullable Object[] copy = new @Nullable Object[WIDTH];
    if (branch != null) {
      System.arraycopy(branch, 0, copy, 0, WIDTH);
    }
    int index = index(id, level);
    copy[index] = level == 0 ? job : set((Object[]) copy[index], level - BITS, id, job);
    for (Object entry : copy) {
      if (entry != null) {
        return copy;
      }
    }
    return null;
  }

  private static int index(long id, int level) {
    return (int) (id >>> level) & (WIDTH - 1);
  }
}
