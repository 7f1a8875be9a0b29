package dev.allot.slurm.options;

import java.util.List;

/**
 * One word of a command line, of a directive or of a variable.
 *
 * @param origin where it was written, such as "line 3"; empty on the command line
 */
public record Argument(String text, String origin) {
  public static List<Argument> ofCommandLine(List<String> arguments) {
    return arguments.stream().map(text -> new Argument(text, "")).toList();
  }

  /** Starts a message with the place, if there is one to name. */
  public String locate(String message) {
    return origin.isEmpty() ? message : origin + ": " + message;
  }
}
