package dev.allot.slurm.values;

import dev.allot.slurm.SyntaxException;
import java.util.List;
import java.util.Locale;

/** Converts signals' numbers to names. The numbers are Linux's on every system. */
public final class Signals {
  private static final List<String> NAMES =
      List.of(
          "HUP", "INT", "QUIT", "ILL", "TRAP", "ABRT", "BUS", "FPE", "KILL", "USR1", "SEGV", "USR2",
          "PIPE", "ALRM", "TERM", "STKFLT", "CHLD", "CONT", "STOP", "TSTP", "TTIN", "TTOU", "URG",
          "XCPU", "XFSZ", "VTALRM", "PROF", "WINCH", "IO", "PWR", "SYS");

  private Signals() {}

  public static int number(String text) {
    return NAMES.indexOf(name(text)) + 1;
  }

  /** Gives "USR1" for "usr1", "SIGUSR1" or "10". */
  public static String name(String text) {
    String upper = text.toUpperCase(Locale.ROOT);
    for (int i = 0; i < NAMES.size(); i++) {
      String name = NAMES.get(i);
      if (upper.equals(name)
          || upper.equals("SIG" + name)
          || upper.equals(Integer.toString(i + 1))) {
        return name;
      }
    }
    throw new SyntaxException(
        "unknown signal "
            + SyntaxException.quote(text)
            + "; use a name such as USR1 or TERM, or a number from 1 to "
            + NAMES.size());
  }
}
