package dev.allot.slurm.sbatch;

import static dev.allot.slurm.SyntaxException.quote;

import dev.allot.slurm.SyntaxException;
import dev.allot.slurm.options.Given;
import dev.allot.slurm.values.Counts;
import dev.allot.slurm.values.Memory;
import dev.allot.slurm.values.Signals;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Checks the values of common options that have no effect, so that a typing error is told as one.
 */
final class IdleValues {
  private static final Pattern SIGNAL = Pattern.compile("(?i)(?:[BR]{1,2}:)?(\\w++)(?:@\\d{1,5})?");

  private IdleValues() {}

  static void check(Given given) {
    String value = given.value();
    switch (given.name()) {
      case "signal" -> Signals.name(match(SIGNAL, value, "B:USR1@60").group(1));
      case "mem-per-gpu", "tmp" -> Memory.parseMib(value);
      default -> {
        if (given.option().valueName().equals("N")) {
          Counts.parse(value.substring(value.lastIndexOf(':') + 1), 0);
        }
      }
    }
  }

  private static Matcher match(Pattern pattern, String text, String example) {
    Matcher match = pattern.matcher(text);
    if (!match.matches()) {
      throw invalid(text, example);
    }
    return match;
  }

  private static SyntaxException invalid(String text, String example) {
    return new SyntaxException("cannot read " + quote(text) + "; write it like " + example);
  }
}
