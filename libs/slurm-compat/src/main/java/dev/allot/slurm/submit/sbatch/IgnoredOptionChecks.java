package dev.allot.slurm.submit.sbatch;

import dev.allot.slurm.SyntaxException;
import dev.allot.slurm.options.GivenOption;
import dev.allot.slurm.values.Memory;
import java.util.Locale;

/** Checks the values of options that have no effect, so that typing errors are still caught. */
final class IgnoredOptionChecks {
  private IgnoredOptionChecks() {}

  static void check(GivenOption givenOption) {
    String value = givenOption.value();
    switch (givenOption.name()) {
      case "tmp" -> Memory.parseMib(value);
      case "gres-flags" ->
          require(
              value,
              "(enforce|disable)-binding|[a-z-]*(task|sharing)[a-z,-]*",
              "enforce-binding or disable-binding");
      case "wait-all-nodes" -> require(value, "[01]", "0 or 1");
      case "priority" -> require(value, "\\d{1,10}|top", "a number or TOP");
      case "extra-node-info" ->
          require(
              value,
              "(\\*|[1-9]\\d{0,3}(-\\d+)?)(:(\\*|[1-9]\\d{0,3}(-\\d+)?)){0,2}",
              "SOCKETS[:CORES[:THREADS]]");
      case "core-spec", "thread-spec" -> OptionValues.count(givenOption, 0);
      default -> {
        if (givenOption.option().valueName().equals("N")) {
          OptionValues.count(givenOption, 1);
        }
      }
    }
  }

  private static void require(String value, String form, String advice) {
    if (value.length() > 100 || !value.toLowerCase(Locale.ROOT).matches(form)) {
      throw new SyntaxException(
          "cannot read " + SyntaxException.quote(value) + "; write " + advice);
    }
  }
}
