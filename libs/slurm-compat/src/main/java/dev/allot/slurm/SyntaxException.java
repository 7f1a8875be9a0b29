package dev.allot.slurm;

/** Input that cannot be used. The message tells a user the place, the cause and the fix. */
public class SyntaxException extends RuntimeException {
  private static final int MAX_QUOTED = 80;

  public SyntaxException(String message) {
    super(message);
  }

  /** Quotes a user's text for a message: cut short, on one line and harmless on a terminal. */
  public static String quote(String text) {
    boolean cut = text.codePointCount(0, text.length()) > MAX_QUOTED;
    String shown = cut ? text.substring(0, text.offsetByCodePoints(0, MAX_QUOTED)) + "..." : text;
    return "'" + Printable.line(shown) + "'";
  }
}
