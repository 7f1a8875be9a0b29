package dev.allot.engine.model.jobs;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/**
 * An immutable set of array indices, as ranges with steps, so that a million tasks are a few bytes.
 *
 * @param ranges in rising order; each ends before the next begins
 */
public record IndexSet(List<Range> ranges) {
  public static final IndexSet EMPTY = new IndexSet(List.of());

  /** The result of a search that finds no index. */
  public static final int NONE = -1;

  /** The indices first, first + step and so on, the last of which is {@code last}. */
  public record Range(int first, int last, int step) {
    int size() {
      return (last - first) / step + 1;
    }

    int ceiling(int index) {
      return index <= first ? first : first + Math.ceilDiv(index - first, step) * step;
    }
  }

  public IndexSet {
    ranges = List.copyOf(ranges);
  }

  public static IndexSet of(BitSet indices) {
    List<Range> ranges = new ArrayList<>();
    indices.stream().forEach(index -> append(ranges, new Range(index, index, 1)));
    return new IndexSet(ranges);
  }

  public BitSet toBits() {
    BitSet bits = new BitSet();
    for (Range range : ranges) {
      for (int index = range.first(); index <= range.last(); index += range.step()) {
        bits.set(index);
      }
    }
    return bits;
  }

  public boolean isEmpty() {
    return ranges.isEmpty();
  }

  public int size() {
    return ranges.stream().mapToInt(Range::size).sum();
  }

  public boolean contains(int index) {
    return index >= 0 && ceiling(index) == index;
  }

  /** The least index that is not below this one, or {@link #NONE}. */
  public int ceiling(int index) {
    int at = position(index);
    return at == ranges.size() ? NONE : ranges.get(at).ceiling(index);
  }

  /** Like {@link #ceiling}, passing over the other set's indices a range at a time. */
  public int ceilingOutside(int index, IndexSet other) {
    int found = ceiling(index);
    while (other.contains(found)) {
      Range mine = ranges.get(position(found));
      Range theirs = other.ranges.get(other.position(found));
      boolean inStep = mine.step() % theirs.step() == 0;
      found = ceiling((inStep ? Math.min(mine.last(), theirs.last()) : found) + 1);
    }
    return found;
  }

  public IndexSet with(int index) {
    return contains(index) ? this : cut(index, true);
  }

  public IndexSet without(int index) {
    return contains(index) ? cut(index, false) : this;
  }

  /**
   * Like the other operations on two sets, it goes a range at a time wherever their steps agree.
   */
  public IndexSet union(IndexSet other) {
    IndexSet more = other.minus(this);
    if (more.isEmpty()) {
      return this;
    }
    List<Range> result = new ArrayList<>();
    for (int from = 0; ; from = result.getLast().last() + 1) {
      int mine = ceiling(from);
      int theirs = more.ceiling(from);
      if (mine == NONE && theirs == NONE) {
        return new IndexSet(result);
      }
      boolean mineFirst = theirs == NONE || (mine != NONE && mine < theirs);
      append(result, mineFirst ? run(mine, theirs) : more.run(theirs, mine));
    }
  }

  public IndexSet minus(IndexSet other) {
    List<Range> result = new ArrayList<>();
    for (int index = ceilingOutside(0, other);
        index != NONE;
        index = ceilingOutside(result.getLast().last() + 1, other)) {
      append(result, run(index, other.ceiling(index)));
    }
    return new IndexSet(result);
  }

  public IndexSet intersection(IndexSet other) {
    List<Range> result = new ArrayList<>();
    for (int index = ceiling(0); index != NONE; ) {
      int found = other.ceiling(index);
      if (found == index) {
        Range mine = ranges.get(position(index));
        Range theirs = other.ranges.get(other.position(index));
        long step =
            (long) mine.step()
                * theirs.step()
                / BigInteger.valueOf(mine.step()).gcd(BigInteger.valueOf(theirs.step())).intValue();
        int length = (int) ((Math.min(mine.last(), theirs.last()) - index) / step * step);
        append(result, new Range(index, index + length, length == 0 ? 1 : (int) step));
        found = index + length + 1;
      }
      index = found == NONE ? NONE : ceiling(found);
    }
    return new IndexSet(result);
  }

  /**
   * From one of its indices to the end of that range, stopping short of another unless that is
   * NONE.
   */
  private Range run(int from, int before) {
    Range range = ranges.get(position(from));
    int end = before == NONE ? range.last() : Math.min(range.last(), before - 1);
    int length = (end - from) / range.step() * range.step();
    return new Range(from, from + length, length == 0 ? 1 : range.step());
  }

  /** The ranges below the index, the index itself if it is to be kept, and the ranges above. */
  private IndexSet cut(int index, boolean keep) {
    int at = position(index);
    List<Range> result = new ArrayList<>(ranges.subList(0, at));
    Range met = at < ranges.size() ? ranges.get(at) : null;
    if (met != null && met.first() < index) {
      append(result, new Range(met.first(), met.ceiling(index) - met.step(), met.step()));
    }
    if (keep) {
      append(result, new Range(index, index, 1));
    }
    if (met != null) {
      if (met.last() > index) {
        append(result, new Range(met.ceiling(index + 1), met.last(), met.step()));
      }
      result.addAll(ranges.subList(at + 1, ranges.size()));
    }
    return new IndexSet(result);
  }

  private static void append(List<Range> ranges, Range next) {
    Range last = ranges.isEmpty() ? null : ranges.getLast();
    int gap = last == null ? 0 : next.first() - last.last();
    if (last != null
        && (last.size() == 1 || last.step() == gap)
        && (next.size() == 1 || next.step() == gap)) {
      ranges.set(ranges.size() - 1, new Range(last.first(), next.last(), gap));
    } else {
      ranges.add(next);
    }
  }

  /** The place of the first range that does not end below the index. */
  private int position(int index) {
    int low = 0;
    int high = ranges.size();
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (ranges.get(middle).last() < index) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }
}
