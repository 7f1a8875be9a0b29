package dev.allot.platform.rpc.fields;

import dev.allot.platform.errors.ApiErrors;
import java.math.BigDecimal;
import java.math.MathContext;

/** The numbers and the lengths of lists that requests may carry. */
public final class Ranges {
  public static final long MAX_AMOUNT = 1L << 40;
  public static final int MAX_GPU_TYPES = 100;
  public static final int MAX_FILTER_VALUES = 10_000;

  private Ranges() {}

  public static long within(String field, long value, long most) {
    if (value < 0 || value > most) {
      throw ApiErrors.invalid(field, "is %d. Give 0 to %,d.".formatted(value, most));
    }
    return value;
  }

  /** Refuses NaN too. */
  public static double real(String field, double value, double least, double most) {
    if (!(value >= least && value <= most)) {
      throw ApiErrors.invalid(
          field, "is %s. Give %s to %s.".formatted(text(value), text(least), text(most)));
    }
    return value;
  }

  public static void atMost(String field, int count, int most) {
    if (count > most) {
      throw ApiErrors.invalid(
          field, "there would be %,d, and the limit is %,d. Remove some.".formatted(count, most));
    }
  }

  /** A number as it may stand in a message. */
  public static String text(double value) {
    return Math.abs(value) < 1e18
        ? BigDecimal.valueOf(value).round(new MathContext(10)).stripTrailingZeros().toPlainString()
        : Double.toString(value);
  }
}
