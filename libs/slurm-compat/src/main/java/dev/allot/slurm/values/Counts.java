package dev.allot.slurm.values;

import dev.allot.slurm.RefusalException;
import dev.allot.slurm.SyntaxException;
import java.util.List;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Parses and formats counts of nodes, tasks, CPUs and GPUs. */
public final class Counts {
  private static final Pattern COUNT = Pattern.compile("\\+?(\\d{1,10})([kK]?)");

  private Counts() {}

  /** Reads a whole number no smaller than {@code least}; "k" multiplies it by 1,024. */
  public static int parse(String text, int least) {
    Matcher match = COUNT.matcher(text);
    long count =
        match.matches()
            ? Long.parseLong(match.group(1)) * (match.group(2).isEmpty() ? 1 : 1024)
            : -1;
    if (count < least || count > Integer.MAX_VALUE) {
      throw new RefusalException(
          SyntaxException.quote(text)
              + " is not a valid count; use a whole number from "
              + least
              + " to "
              + Integer.MAX_VALUE);
    }
    return (int) count;
  }

  /** Folds repeats as Slurm's per-node variables do: 3, 1, 1 is "3,1(x2)". */
  public static String runLengths(List<Integer> counts) {
    StringJoiner text = new StringJoiner(",");
    int start = 0;
    for (int end = 1; end <= counts.size(); end++) {
      if (end == counts.size() || !counts.get(end).equals(counts.get(start))) {
        text.add(counts.get(start) + (end - start > 1 ? "(x" + (end - start) + ")" : ""));
        start = end;
      }
    }
    return text.toString();
  }
}
