package dev.allot.cli.allot.output;

import dev.allot.slurm.values.Times;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Locale;

/** A cell that is rounded for people and plain for a spreadsheet. */
public record Figure(Object value, String shown) {
  public static final Figure NONE = new Figure("", "-");

  private static final MathContext EXPORTED = new MathContext(12);
  private static final MathContext SMALL = new MathContext(3);

  /** Three digits at least, and whole numbers in full. */
  public static Figure of(double value) {
    if (!Double.isFinite(value)) {
      return new Figure("inf", "inf");
    }
    BigDecimal number = BigDecimal.valueOf(value);
    BigDecimal rounded =
        Math.abs(value) >= 100 ? number.setScale(1, RoundingMode.HALF_UP) : number.round(SMALL);
    return new Figure(number.round(EXPORTED), rounded.stripTrailingZeros().toPlainString());
  }

  public static Figure unlessZero(double value) {
    return value == 0 ? NONE : of(value);
  }

  public static Figure percent(double part) {
    return Double.isFinite(part)
        ? new Figure(of(100 * part).value, String.format(Locale.ROOT, "%.1f%%", 100 * part))
        : NONE;
  }

  public static Figure text(String text) {
    return text.isEmpty() ? NONE : new Figure(text, text);
  }

  /** Hours for a spreadsheet. */
  public static Figure time(double seconds) {
    return new Figure(of(seconds / 3600).value, Times.full(Math.round(seconds)));
  }

  @Override
  public String toString() {
    return shown;
  }
}
