package dev.allot.slurm.jobs;

import dev.allot.slurm.SyntaxException;

/** Pads or cuts text to fit a column. */
public final class FixedWidth {
  public static final int MAX_WIDTH = 10_000;

  private FixedWidth() {}

  public static int length(String text) {
    return text.codePointCount(0, text.length());
  }

  /** Pads text, or cuts it and ends it with the mark. A width of 0 leaves it as it is. */
  public static String fit(String text, int width, boolean right, String cutMark) {
    int length = length(text);
    if (width == 0) {
      return text;
    }
    if (length > width) {
      return text.substring(0, text.offsetByCodePoints(0, width - cutMark.length())) + cutMark;
    }
    String padding = " ".repeat(width - length);
    return right ? padding + text : text + padding;
  }

  /** Reads a run of digits; none is 0. */
  public static int width(String digits) {
    if (digits.length() > 5 || (!digits.isEmpty() && Integer.parseInt(digits) > MAX_WIDTH)) {
      throw new SyntaxException(
          "the width " + SyntaxException.quote(digits) + " is too large; use at most " + MAX_WIDTH);
    }
    return digits.isEmpty() ? 0 : Integer.parseInt(digits);
  }
}
