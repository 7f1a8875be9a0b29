package dev.allot.slurm.options;

/**
 * An environment variable that a command reads, and that stands for no single option.
 *
 * @param note what it does or, for one that is ignored, why
 */
public record Variable(String name, Option.Support support, String note) {
  public static final Variable TIME_FORMAT =
      works("SLURM_TIME_FORMAT", "standard, relative, or a format of strftime, for all times");
  public static final Variable DEBUG_FLAGS =
      ignored("SLURM_DEBUG_FLAGS", "there is nothing more to print");
  public static final Variable TASK_LIST_LENGTH =
      works(
          "SLURM_BITSTR_LEN",
          "The most characters of an array's list of tasks, which is otherwise never cut");

  public static Variable works(String name, String note) {
    return new Variable(name, Option.Support.WORKS, note);
  }

  public static Variable ignored(String name, String reason) {
    return new Variable(name, Option.Support.IGNORED, reason);
  }
}
