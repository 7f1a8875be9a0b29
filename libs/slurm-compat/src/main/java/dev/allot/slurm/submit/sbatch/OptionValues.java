package dev.allot.slurm.submit.sbatch;

import static dev.allot.slurm.SyntaxException.quote;

import dev.allot.slurm.RefusalException;
import dev.allot.slurm.SyntaxException;
import dev.allot.slurm.options.GivenOption;
import dev.allot.slurm.values.Counts;
import dev.allot.slurm.values.HostList;
import dev.allot.slurm.values.Licences;
import dev.allot.slurm.values.NodeRange;
import dev.allot.slurm.values.TimeSpans;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** Parses the values of sbatch's options that have no parser of their own. */
final class OptionValues {
  private static final int PLAIN_NICE = 100;
  private static final Pattern NICE = Pattern.compile("[+-]?\\d{1,9}");

  private OptionValues() {}

  /** The value, once it is known to parse. */
  static String checked(GivenOption option, Consumer<String> parser) {
    parser.accept(option.value());
    return option.value();
  }

  static String image(String value) {
    return nonEmpty(value.replaceFirst("^docker:(?!//|\\d)(?=.*[:/])", ""));
  }

  static boolean isExclusive(String value) {
    return switch (value.toLowerCase(Locale.ROOT)) {
      case "", "exclusive", "user", "mcs", "topo" -> true;
      case "oversubscribe" -> false;
      default ->
          throw new SyntaxException(quote(value) + " is not a kind of sharing; give no value");
    };
  }

  static com.google.protobuf.Duration leastTime(String value) {
    Duration time = TimeSpans.parseLimit(value);
    if (time.isZero()) {
      throw new SyntaxException(quote(value) + " sets no least time; give a minute or more");
    }
    return TimeSpans.message(time);
  }

  /** A value with a slash is a file, which {@link MergedOptions} reads. */
  static String hosts(String value) {
    if (!value.contains("/")) {
      HostList.check(value);
    }
    return value;
  }

  static NodeRange nodes(String value) {
    if (value.matches("0+(-0+)?")) {
      throw new RefusalException(
          "a job needs a node; ask for 1 or more", RejectionWords.NODE_COUNT);
    }
    try {
      return NodeRange.parse(value.replaceFirst("^0+-", "1-"));
    } catch (RefusalException e) {
      throw new SyntaxException(
          quote(value) + " is not a valid node count; write it like 4 or 2-4");
    }
  }

  static Map<String, Long> licences(String value) {
    Map<String, Long> counts = new TreeMap<>(value.isEmpty() ? Map.of() : Licences.parse(value));
    counts.values().removeIf(count -> count == 0);
    return counts;
  }

  static int nice(String value) {
    if (!value.isEmpty() && !NICE.matcher(value).matches()) {
      throw new SyntaxException("cannot read " + quote(value) + "; write it like 100");
    }
    return value.isEmpty() ? PLAIN_NICE : Integer.parseInt(value);
  }

  static boolean isYes(String value) {
    if (!value.equalsIgnoreCase("yes") && !value.equalsIgnoreCase("no")) {
      throw new SyntaxException("cannot read " + quote(value) + "; write yes or no");
    }
    return value.equalsIgnoreCase("yes");
  }

  static boolean appends(String mode) {
    String lower = nonEmpty(mode).toLowerCase(Locale.ROOT);
    if (!"append".startsWith(lower) && !"truncate".startsWith(lower)) {
      throw new SyntaxException(quote(mode) + " is not a mode; use append or truncate");
    }
    return lower.startsWith("a");
  }

  static int count(GivenOption option, int least) {
    try {
      return Counts.parse(option.value(), least);
    } catch (RefusalException e) {
      String quoted = quote(option.value());
      throw new RefusalException(
          "Invalid numeric value \""
              + quoted.substring(1, quoted.length() - 1)
              + "\" for --"
              + option.name()
              + ". Use a whole number from "
              + least
              + " to "
              + Integer.MAX_VALUE);
    }
  }

  static String nonEmpty(String value) {
    if (value.isEmpty()) {
      throw new SyntaxException("the value is empty; give one or leave the option out");
    }
    return value;
  }
}
