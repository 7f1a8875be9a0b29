package dev.allot.slurm.sbatch;

import static dev.allot.slurm.SyntaxException.quote;

import dev.allot.slurm.SyntaxException;
import dev.allot.slurm.hosts.HostList;
import dev.allot.slurm.options.Given;
import dev.allot.slurm.values.Counts;
import dev.allot.slurm.values.Memory;
import dev.allot.slurm.values.Signals;
import dev.allot.slurm.values.Times;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Checks the values of common options that have no effect, so that a typing error is told as one.
 */
final class IdleValues {
  private static final Pattern ARRAY_RANGE =
      Pattern.compile("(\\d{1,9})(?:-(\\d{1,9})(?::0*[1-9]\\d{0,8})?)?");
  private static final Pattern ARRAY = Pattern.compile("\\[?([^%\\]]++)]?(?:%\\d{1,9})?");
  private static final Pattern DEPENDENCY =
      Pattern.compile("(?i)singleton|(?:after(?:any|ok|notok|corr|burstbuffer)?:)?\\d[\\d_*+:]*+");
  private static final Pattern LICENSE = Pattern.compile("[\\w.@-]++(?::\\d{1,9})?");
  private static final Pattern SIGNAL = Pattern.compile("(?i)(?:[BR]{1,2}:)?(\\w++)(?:@\\d{1,5})?");
  private static final Pattern MAIL_TYPE =
      Pattern.compile(
          "(?i)NONE|BEGIN|END|FAIL|REQUEUE|ALL|INVALID_DEPEND|STAGE_OUT|TIME_LIMIT(?:_[589]0)?|ARRAY_TASKS");
  private static final Pattern NICE = Pattern.compile("(?:[+-]?\\d{1,10})?");

  private IdleValues() {}

  static void check(Given given) {
    String value = given.value();
    switch (given.name()) {
      case "array" -> checkArray(value);
      case "dependency" -> {
        if (!value.isEmpty()) {
          for (String item : value.split("[,?]", -1)) {
            match(DEPENDENCY, item, "afterok:12:13 or singleton");
          }
        }
      }
      case "licenses" -> given.items().forEach(item -> match(LICENSE, item, "matlab:2"));
      // Slurm lets an unknown event pass beside a known one.
      case "mail-type" -> {
        if (given.items().stream().noneMatch(MAIL_TYPE.asMatchPredicate())) {
          throw invalid(value, "BEGIN,END,FAIL or ALL");
        }
      }
      case "signal" -> Signals.name(match(SIGNAL, value, "B:USR1@60").group(1));
      case "nice" -> match(NICE, value, "100");
      case "nodelist", "exclude" -> HostList.check(value);
      case "time-min" -> Times.parseLimit(value);
      case "mem-per-gpu", "tmp" -> Memory.parseMib(value);
      default -> {
        if (given.option().valueName().equals("N")) {
          Counts.parse(value.substring(value.lastIndexOf(':') + 1), 0);
        }
      }
    }
  }

  private static void checkArray(String value) {
    String example = "1-10, 1,3,7 or 0-99:2%4";
    for (String item : match(ARRAY, value, example).group(1).split(",", 0)) {
      Matcher range = match(ARRAY_RANGE, item, example);
      if (range.group(2) != null
          && Integer.parseInt(range.group(2)) < Integer.parseInt(range.group(1))) {
        throw invalid(item, example);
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
