package dev.allot.client.apply;

import dev.allot.slurm.SyntaxException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Parses and formats sizes of storage. A TB is 1,000 GB, and a TiB is 1,024 GiB. */
public final class ByteSizes {
  private static final String UNITS = "KMGTP";
  private static final Pattern SIZE =
      Pattern.compile("(?i)(\\d{1,19}(?:\\.\\d{1,15})?) ?(?:([KMGTP])(i?)B)?");

  private ByteSizes() {}

  /** A bare number is bytes. */
  public static long parse(String text) {
    Matcher match = SIZE.matcher(text);
    if (!match.matches()) {
      throw new SyntaxException(
          SyntaxException.quote(text) + " is not a size; write it like 500GB, 2.5TB or 1TiB");
    }
    BigDecimal bytes = new BigDecimal(match.group(1));
    if (match.group(2) != null) {
      bytes =
          bytes.multiply(
              BigDecimal.valueOf(match.group(3).isEmpty() ? 1000 : 1024)
                  .pow(1 + UNITS.indexOf(match.group(2).toUpperCase(Locale.ROOT))));
    }
    try {
      return bytes.setScale(0, RoundingMode.CEILING).longValueExact();
    } catch (ArithmeticException e) {
      throw new SyntaxException(SyntaxException.quote(text) + " is too large; check its unit");
    }
  }

  /** In the largest unit that loses nothing with two decimals. */
  public static String format(long bytes) {
    for (int power = UNITS.length(); power > 0; power--) {
      for (int step : List.of(1000, 1024)) {
        BigDecimal amount =
            BigDecimal.valueOf(bytes)
                .divide(BigDecimal.valueOf(step).pow(power))
                .stripTrailingZeros();
        if (amount.compareTo(BigDecimal.ONE) >= 0 && amount.scale() <= 2) {
          return amount.toPlainString() + UNITS.charAt(power - 1) + (step == 1000 ? "B" : "iB");
        }
      }
    }
    return Long.toString(bytes);
  }
}
