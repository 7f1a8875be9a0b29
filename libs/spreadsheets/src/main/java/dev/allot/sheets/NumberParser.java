package dev.allot.sheets;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Parses numbers. For an ambiguous one such as 1,200, it goes by the sheet's other numbers. */
final class NumberParser {
  private static final int MAX_LENGTH = 40;
  private static final Pattern POINT = written("\\.", ",");
  private static final Pattern COMMA = written(",", "\\.");
  private static final Pattern UNIT = Pattern.compile("(?i) ?([mgtp]i?b)$");

  private boolean sawPoint;
  private boolean sawComma;

  private static Pattern written(String decimal, String thousands) {
    return Pattern.compile(
        "\\+?(?="
            + decimal
            + "?\\d)(?:\\d*|[1-9]\\d{0,2}(["
            + thousands
            + " '\u2019])\\d{3}(?:\\1\\d{3})*)(?:"
            + decimal
            + "\\d+)?(?:[eE][+-]?\\d{1,2})?");
  }

  void observe(String cell) {
    String number = UNIT.matcher(cell).replaceFirst("");
    if (number.length() <= MAX_LENGTH) {
      boolean point = POINT.matcher(number).matches();
      boolean comma = COMMA.matcher(number).matches();
      sawPoint |= point && !comma;
      sawComma |= comma && !point;
    }
  }

  BigDecimal read(String cell) {
    boolean point = cell.length() <= MAX_LENGTH && POINT.matcher(cell).matches();
    boolean comma = cell.length() <= MAX_LENGTH && COMMA.matcher(cell).matches();
    if (!point && !comma) {
      throw new SheetException(
          SheetException.quote(cell) + " is not a number of 0 or more; write it like 1200 or 12.5");
    }
    BigDecimal byPoint = point ? new BigDecimal(cell.replaceAll("[, '\u2019]", "")) : null;
    BigDecimal byComma =
        comma ? new BigDecimal(cell.replaceAll("[. '\u2019]", "").replace(',', '.')) : null;
    if (byPoint == null || byComma == null || byPoint.compareTo(byComma) == 0) {
      return Objects.requireNonNullElse(byPoint, byComma);
    }
    if (sawPoint == sawComma) {
      throw new SheetException(
          SheetException.quote(cell)
              + " could have a thousands separator or three decimals, and no other number settles it; write "
              + cell.replaceAll("[.,]", "")
              + " or "
              + cell
              + "0");
    }
    return sawPoint ? byPoint : byComma;
  }

  /** Whether it is 0, of any unit. */
  boolean isZero(String cell) {
    return read(UNIT.matcher(cell).replaceFirst("")).signum() == 0;
  }

  long whole(String cell) {
    BigDecimal number = read(cell);
    if (number.stripTrailingZeros().scale() > 0) {
      throw new SheetException(SheetException.quote(cell) + " is not a whole number; round it");
    }
    return bounded(number, cell);
  }

  /**
   * A size in bytes. The cell's own unit goes before the column's.
   *
   * @param binary whether GB means GiB, as it does for memory
   */
  long bytes(String cell, String columnUnit, boolean binary) {
    Matcher own = UNIT.matcher(cell);
    boolean hasOwn = own.find() && own.start() > 0;
    String unit = hasOwn ? own.group(1).toLowerCase(Locale.ROOT) : columnUnit;
    BigDecimal number = read(hasOwn ? cell.substring(0, own.start()) : cell);
    if (unit.isEmpty()) {
      throw new SheetException(
          SheetException.quote(cell) + " has no unit; add GB or TB to the heading or the cell");
    }
    BigDecimal step = BigDecimal.valueOf(binary || unit.contains("i") ? 1024 : 1000);
    return bounded(number.multiply(step.pow("mgtp".indexOf(unit.charAt(0)) + 2)), cell);
  }

  private static long bounded(BigDecimal number, String cell) {
    try {
      return number.setScale(0, RoundingMode.CEILING).longValueExact();
    } catch (ArithmeticException e) {
      throw new SheetException(SheetException.quote(cell) + " is too large; check its unit");
    }
  }
}
