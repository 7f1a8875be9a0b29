package dev.allot.slurm.launch;

import dev.allot.api.v1.Job;
import dev.allot.slurm.jobs.ArrayRows;
import java.util.function.BinaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Expands the patterns of --output and --error, such as %j, for a script or a task. */
public final class FilePattern {
  private static final Pattern SYMBOL = Pattern.compile("%%|%(\\d{0,9})([jJAantxuNs])");
  private static final Pattern ESCAPE = Pattern.compile("(?s)\\\\(.?)");
  private static final int MAX_PADDING = 10;
  private static final String NO_ARRAY_INDEX = "4294967294";

  /** A task of a step. The node's index counts the step's nodes. */
  public record Task(int step, int nodeIndex, String node, int rank) {}

  private FilePattern() {}

  /** Whether tasks or nodes get different files. */
  public static boolean variesByTask(String pattern) {
    return !pattern.contains("\\")
        && SYMBOL
            .matcher(pattern)
            .results()
            .anyMatch(match -> match.group(2) != null && "tnN".contains(match.group(2)));
  }

  /** Gives the file's name, still relative if the pattern is. A backslash turns all symbols off. */
  public static String expand(String pattern, Job job) {
    return expand(pattern, (symbol, width) -> value(symbol, width, job));
  }

  /** The same as an absolute path, where the job's working directory is known. */
  public static String resolve(String pattern, Job job) {
    // Once a job runs, its backend has said where the output is: in a file, or at an address.
    if (pattern.isEmpty() || (job.hasStartTime() && pattern.matches("(?s)(/|[a-z]+:).*"))) {
      return pattern;
    }
    String name = expand(pattern, job);
    return name.startsWith("/") || job.getWorkDir().isEmpty()
        ? name
        : job.getWorkDir() + "/" + name;
  }

  /** The same for a task. */
  public static String expand(String pattern, Job job, Task task) {
    return expand(
        pattern,
        (symbol, width) ->
            switch (symbol) {
              case "J" -> padded(job.getId(), width) + "." + task.step();
              case "s" -> padded(task.step(), width);
              case "n" -> padded(task.nodeIndex(), width);
              case "t" -> padded(task.rank(), width);
              case "N" -> component(task.node());
              default -> value(symbol, width, job);
            });
  }

  private static String expand(String pattern, BinaryOperator<String> values) {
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
                    : Matcher.quoteReplacement(values.apply(match.group(2), match.group(1))));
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

  private static String padded(Object value, String width) {
    String number = value.toString();
    int wanted = width.isEmpty() ? 0 : Math.min(MAX_PADDING, Integer.parseInt(width));
    return "0".repeat(Math.max(0, wanted - number.length())) + number;
  }

  /** A name may not lead out of the directory that the pattern chose. */
  private static String component(String name) {
    return name.equals(".") || name.equals("..") ? name.replace('.', '_') : name.replace('/', '_');
  }
}
