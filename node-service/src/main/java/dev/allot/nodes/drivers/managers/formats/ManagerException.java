package dev.allot.nodes.drivers.managers.formats;

import dev.allot.slurm.Printable;

/**
 * A call of a manager failed, or its answer makes no sense. The message is a clause that says why.
 */
public final class ManagerException extends Exception {
  private static final long serialVersionUID = 1;
  private static final int MAX_QUOTED = 200;

  public ManagerException(String clause) {
    super(clause);
  }

  /** Some of what a script printed, fit to show. */
  public static String quote(String text) {
    String line = text.strip();
    return '"' + Printable.line(line.substring(0, Math.min(line.length(), MAX_QUOTED))) + '"';
  }
}
