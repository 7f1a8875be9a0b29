package dev.allot.slurm.values;

import dev.allot.slurm.SyntaxException;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Parses and formats sizes of memory. Units are powers of 1,024, and a bare number is MiB. */
public final class Memory {
  private static final Pattern SIZE = Pattern.compile("(?i)(\\d{1,12})(?:([KMGT])B?)?");

  private Memory() {}

  /** Reads a size, rounded up to MiB. */
  public static long parseMib(String text) {
    Matcher match = SIZE.matcher(text);
    if (!match.matches()) {
      throw new SyntaxException(
          SyntaxException.quote(text)
              + " is not a size; use a whole number with K, M, G or T, such as 1500M or 4G");
    }
    long number = Long.parseLong(match.group(1));
    return switch (match.group(2) == null ? "M" : match.group(2).toUpperCase(Locale.ROOT)) {
      case "K" -> Math.ceilDiv(number, 1024);
      case "G" -> number << 10;
      case "T" -> number << 20;
      default -> number;
    };
  }

  /** Uses the largest unit that loses nothing: 1000M, 2G, 62.50G. */
  public static String format(long mib) {
    if (mib == 0) {
      return "0";
    }
    long amount = mib;
    int unit = 0;
    for (; unit < 2 && amount >= 1024 && amount % 512 == 0; unit++) {
      if (amount % 1024 != 0) {
        return amount / 1024 + ".50" + "MGT".charAt(unit + 1);
      }
      amount /= 1024;
    }
    return Long.toString(amount) + "MGT".charAt(unit);
  }
}
