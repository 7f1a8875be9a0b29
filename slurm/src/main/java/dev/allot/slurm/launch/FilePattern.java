package dev.allot.slurm.launch;

import dev.allot.api.v1.Job;
import dev.allot.slurm.jobs.ArrayRows;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The patterns of --output and --error, as they apply to a batch script. */
public final class FilePattern {
  private static final Pattern SYMBOL = Pattern.compile("%%|%(\\d{0,9})([jJAantxuNs])");
  private static final Pattern ESCAPE = Pattern.compile("(?s)\\\\(.?)");
  private static final int MAX_PADDING = 10;
  private static final String NO_ARRAY_INDEX = "4294967294";

  private FilePattern() {}

  /** Gives the file's name, still relative if the pattern is. A backslash turns all symbols off. */
  public static String expand(String pattern, Job job) {
    if (pattern.equalsIgnoreCase("none")) {
      return "/dev/null";
    }
    if (pattern.contains("\\")) {
      return ESCAPE.matcher(pattern).replaceAll("$1");
    }
    return SYMBOL
        .matcher(pattern)
        .replaceAll(
            match ->
                match.group(2) == null
                    ? "%"
                    : Matcher.quoteReplacement(value(match.group(2), match.group(1), job)));
  }

  private static String value(String symbol, String width, Job job) {
    return switch (symbol) {
      case "j", "J" -> padded(job.getId(), width);
      case "A" -> padded(ArrayRows.arrayId(job), width);
      case "a" -> job.hasTask() ? padded(ArrayRows.tasks(job), width) : NO_ARRAY_INDEX;
      case "n", "t" -> padded("0", width);
      case "x" -> component(job.getName());
      case "u" -> component(job.getOwner());
      case "N" -> job.getAllocationCount() == 0 ? "" : component(job.getAllocation(0).getNode());
      case "s" -> "batch";
      default -> throw new IllegalArgumentException(symbol);
    };
  }

  private static String padded(String number, String width) {
    int wanted = width.isEmpty() ? 0 : Math.min(MAX_PADDING, Integer.parseInt(width));
    return "0".repeat(Math.max(0, wanted - number.length())) + number;
  }

  /** A name may not lead out of the directory that the pattern chose. */
  private static String component(String name) {
    return name.equals(".") || name.equals("..") ? name.replace('.', '_') : name.replace('/', '_');
  }
}
