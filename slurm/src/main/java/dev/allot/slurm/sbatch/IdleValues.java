package dev.allot.slurm.sbatch;

import dev.allot.slurm.options.Given;
import dev.allot.slurm.values.Counts;
import dev.allot.slurm.values.Memory;

/**
 * Checks the values of common options that have no effect, so that a typing error is told as one.
 */
final class IdleValues {
  private IdleValues() {}

  static void check(Given given) {
    String value = given.value();
    switch (given.name()) {
      case "mem-per-gpu", "tmp" -> Memory.parseMib(value);
      default -> {
        if (given.option().valueName().equals("N")) {
          Counts.parse(value.substring(value.lastIndexOf(':') + 1), 0);
        }
      }
    }
  }
}
