package dev.allot.slurm.values;

import static dev.allot.slurm.SyntaxException.quote;

import dev.allot.slurm.RefusalException;
import dev.allot.slurm.SyntaxException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.StringTokenizer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * The tasks of a job array, such as {@code 0-99:2,200%10}.
 *
 * @param throttle how many tasks may run at once; 0 for any number
 */
public record ArraySpec(BitSet indices, int throttle) {
  public static final int MAX_TASKS = 1_000_001;
  public static final int MAX_INDEX = 4_000_000;

  private static final Pattern RANGE =
      Pattern.compile("(\\d{1,18})(?:-(\\d{1,18})(?::(\\d{1,9}))?)?");
  private static final Pattern THROTTLE = Pattern.compile("\\d{1,9}");

  /** Like Slurm, fewer evenly spaced indices than this are listed one by one. */
  private static final int LEAST_STEPPED = 6;

  /** Evenly spaced indices; {@code last} is one of them. */
  public record Range(int first, int last, int step) {
    @Override
    public String toString() {
      return first == last ? "" + first : first + "-" + last + (step == 1 ? "" : ":" + step);
    }
  }

  public static ArraySpec parse(String text) {
    String list = text.strip();
    if (list.startsWith("[") && list.endsWith("]")) {
      list = list.substring(1, list.length() - 1);
    }
    int throttle = 0;
    int percent = list.indexOf('%');
    if (percent >= 0) {
      String digits = list.substring(percent + 1);
      if (!THROTTLE.matcher(digits).matches()) {
        throw invalid(text, "the '%' is not followed by a number of tasks");
      }
      throttle = Integer.parseInt(digits);
      list = list.substring(0, percent);
    }
    if (list.startsWith("[") && list.endsWith("]")) {
      list = list.substring(1, list.length() - 1);
    }
    BitSet indices = read(text, list);
    if (indices.isEmpty()) {
      throw invalid(text, "it has no task");
    }
    return new ArraySpec(indices, throttle);
  }

  /** Reads what {@link #format(BitSet)} writes: a set with no throttle, which may be empty. */
  public static BitSet parseIndices(String text) {
    return read(text, text);
  }

  private static BitSet read(String text, String list) {
    BitSet indices = new BitSet();
    long named = 0;
    for (StringTokenizer terms = new StringTokenizer(list, ","); terms.hasMoreTokens(); ) {
      Range range = range(text, terms.nextToken().strip());
      // Repeats count as well, which bounds the work.
      named += (range.last() - range.first()) / range.step() + 1;
      if (named > MAX_TASKS) {
        throw new RefusalException(
            "array " + quote(text) + " names more than 1,000,001 tasks; split it into several");
      }
      for (int index = range.first(); index <= range.last(); index += range.step()) {
        indices.set(index);
      }
    }
    return indices;
  }

  private static Range range(String text, String term) {
    Matcher match = RANGE.matcher(term);
    if (!match.matches()) {
      throw invalid(text, quote(term) + " is not an index or a range");
    }
    long first = Long.parseLong(match.group(1));
    long last = match.group(2) == null ? first : Long.parseLong(match.group(2));
    int step = match.group(3) == null ? 1 : Integer.parseInt(match.group(3));
    if (last < first) {
      throw invalid(text, "the range " + quote(term) + " runs backwards");
    }
    if (step == 0) {
      throw invalid(text, "a step is at least 1");
    }
    if (last > MAX_INDEX) {
      throw new RefusalException(
          "array " + quote(text) + " has an index above 4,000,000; number its tasks lower");
    }
    return new Range((int) first, (int) (last - (last - first) % step), step);
  }

  /** Folds indices into rising ranges. */
  public static List<Range> ranges(BitSet indices) {
    List<Range> ranges = new ArrayList<>();
    int first = indices.nextSetBit(0);
    while (first >= 0) {
      int step = indices.nextSetBit(first + 1) - first;
      int last = first;
      while (step > 0 && indices.nextSetBit(last + 1) == last + step) {
        last += step;
      }
      if (step > 1 && (last - first) / step + 1 < LEAST_STEPPED) {
        last = first;
      }
      ranges.add(new Range(first, last, last == first ? 1 : step));
      first = indices.nextSetBit(last + 1);
    }
    return ranges;
  }

  /** As "0-98:2,200", or "" for none. */
  public static String format(BitSet indices) {
    return format(ranges(indices));
  }

  public static String format(List<Range> ranges) {
    return ranges.stream().map(Range::toString).collect(Collectors.joining(","));
  }

  @Override
  public String toString() {
    return format(indices) + (throttle == 0 ? "" : "%" + throttle);
  }

  private static SyntaxException invalid(String text, String cause) {
    return new RefusalException(
        "invalid array " + quote(text) + ": " + cause + "; write it like 0-99:2,200%10");
  }
}
