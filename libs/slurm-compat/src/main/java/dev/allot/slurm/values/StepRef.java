package dev.allot.slurm.values;

import java.util.OptionalInt;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Names a step, as in "12.0", "12_3.batch" or "12+1.0".
 *
 * @param step its number, "batch" or "extern"; empty if only a job is named
 */
public record StepRef(String job, String step) {
  private static final Pattern FORM = Pattern.compile("(.+)\\.(batch|extern|\\d{1,9})");

  /** What is no step is left whole, for the reader of jobs' ids to judge. */
  public static StepRef parse(String text) {
    Matcher parts = FORM.matcher(text);
    return parts.matches()
        ? new StepRef(parts.group(1), parts.group(2).replaceFirst("^0+(?=\\d)", ""))
        : new StepRef(text, "");
  }

  /** The number of a step that srun started. */
  public OptionalInt number() {
    return step.matches("\\d+") ? OptionalInt.of(Integer.parseInt(step)) : OptionalInt.empty();
  }

  public boolean includes(String other) {
    return step.isEmpty() || step.equals(other);
  }
}
