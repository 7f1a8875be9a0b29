package dev.allot.slurm.options;

import java.util.List;

/**
 * One argument.
 *
 * @param origin where it was written, such as "line 3"; empty on the command line
 */
public record Word(String text, String origin) {
  public static List<Word> ofCommandLine(List<String> arguments) {
    return arguments.stream().map(text -> new Word(text, "")).toList();
  }

  /** Starts a message with the place, if there is one to name. */
  public String locate(String message) {
    return origin.isEmpty() ? message : origin + ": " + message;
  }
}
