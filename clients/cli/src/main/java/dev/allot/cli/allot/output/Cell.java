package dev.allot.cli.allot.output;

import dev.allot.slurm.values.TimeSpans;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Locale;

/** A table's cell, with an exact value for CSV and a rounded one for people. */
public record Cell(Object value, String shown) {
  public static final Cell NONE = new Cell("", "-");

  private static final MathContext EXPORTED = new MathContext(12);
  private static final MathContext SMALL = new MathContext(3);

  private static final double LEAST_SHOWN = 1e-6;
  private static final double MOST_PART_SHOWN = 100;

  /** Shows three significant digits or, from 100 up, one decimal. */
  public static Cell of(double value) {
    if (!Double.isFinite(value)) {
      return new Cell("inf", "inf");
    }
    BigDecimal number = BigDecimal.valueOf(value);
    if (value != 0 && Math.abs(value) < LEAST_SHOWN) {
      return new Cell(number.round(EXPORTED), value > 0 ? "<0.000001" : ">-0.000001");
    }
    BigDecimal rounded =
        Math.abs(value) >= 100 ? number.setScale(1, RoundingMode.HALF_UP) : number.round(SMALL);
    return new Cell(number.round(EXPORTED), rounded.stripTrailingZeros().toPlainString());
  }

  public static Cell unlessZero(double value) {
    return value == 0 ? NONE : of(value);
  }

  public static Cell percent(double part) {
    return Double.isFinite(part)
        ? new Cell(
            of(100 * part).value,
            part > MOST_PART_SHOWN ? ">10000%" : String.format(Locale.ROOT, "%.1f%%", 100 * part))
        : NONE;
  }

  public static Cell text(String text) {
    return text.isEmpty() ? NONE : new Cell(text, text);
  }

  /** Shows a length of time as Slurm does, and exports it in hours. */
  public static Cell time(double seconds) {
    return new Cell(of(seconds / 3600).value, TimeSpans.full(Math.round(seconds)));
  }

  @Override
  public String toString() {
    return shown;
  }
}
