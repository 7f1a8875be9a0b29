package dev.allot.cli.warm;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;

/** When a call may be run again after the warm process has died in the middle of it. */
enum Repeat {
  /** Its request id makes the cluster give the same answer, so it prints the same again. */
  ALWAYS('a', "The job may have been queued; look for it before you submit it again."),
  /** It changes nothing. */
  UNTIL_OUTPUT('u', "Run the command again."),
  NEVER('n', "It may have been done all the same; check before you repeat it."),
  /** Its tasks are killed with it, and any job that it held is ended. */
  ATTENDED('n', "Whatever it had started has been ended.");

  private final char letter;
  private final String advice;

  Repeat(char letter, String advice) {
    this.letter = letter;
    this.advice = advice;
  }

  static Repeat of(List<String> words) {
    return switch (words.getFirst()) {
      case "sbatch" -> ALWAYS;
      case "squeue", "sinfo", "sacct", "sprio", "sshare", "sreport", "seff", "sdiag", "sstat" ->
          UNTIL_OUTPUT;
      case "scontrol" -> words.size() > 1 && words.get(1).equals("show") ? UNTIL_OUTPUT : NEVER;
      case String name when CallHandler.ATTENDED.contains(name) -> ATTENDED;
      default -> NEVER;
    };
  }

  Frame begin(String command) {
    return new Frame(
        Frame.BEGIN,
        (letter
                + command
                + ": error: the process that ran this command was killed. "
                + advice
                + "\n")
            .getBytes(UTF_8));
  }
}
