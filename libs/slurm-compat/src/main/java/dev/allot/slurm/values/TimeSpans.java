package dev.allot.slurm.values;

import dev.allot.slurm.SyntaxException;
import java.time.Duration;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Parses and formats lengths of time in Slurm's notations. */
public final class TimeSpans {
  private static final Pattern LIMIT =
      Pattern.compile("(?:(\\d{1,9})-)?(\\d{1,9}(?::\\d{1,9}){0,2})?");
  private static final Pattern WITH_UNIT = Pattern.compile("(?i)(\\d{1,10})(?:\\.0+)?([smhd])");
  private static final Set<String> UNLIMITED = Set.of("-1", "unlimited", "infinite");
  private static final Duration LONGEST = Duration.ofDays(36_500);

  private TimeSpans() {}

  /** Reads a time limit, rounded up to whole minutes. Zero stands for no limit. */
  public static Duration parseLimit(String text) {
    if (UNLIMITED.contains(text.toLowerCase(Locale.ROOT))) {
      return Duration.ZERO;
    }
    return Duration.ofMinutes(Math.ceilDiv(parse(text).toSeconds(), 60));
  }

  /** Reads a length of time to the second. A bare number is minutes. */
  public static Duration parse(String text) {
    Matcher match = LIMIT.matcher(text);
    if (text.isEmpty() || !match.matches()) {
      throw new SyntaxException(
          SyntaxException.quote(text)
              + " is not a time; use MINUTES, MM:SS, HH:MM:SS, DAYS-HH[:MM[:SS]] or, for a limit, UNLIMITED");
    }
    boolean hasDays = match.group(1) != null;
    long seconds = hasDays ? Long.parseLong(match.group(1)) * 86_400 : 0;
    String[] fields = match.group(2) == null ? new String[0] : match.group(2).split(":", -1);
    long unit = hasDays || fields.length == 3 ? 3600 : 60;
    for (String field : fields) {
      seconds += Long.parseLong(field) * unit;
      unit /= 60;
    }
    if (seconds > LONGEST.toSeconds()) {
      throw new SyntaxException(
          SyntaxException.quote(text) + " is more than 100 years; use UNLIMITED");
    }
    return Duration.ofSeconds(seconds);
  }

  /** Like {@link #parse}, but also takes a number with a unit, such as 90s or 2h, as Allot does. */
  public static Duration parseWithUnits(String text) {
    try {
      return parse(withoutUnit(text));
    } catch (SyntaxException _) {
      throw new SyntaxException(
          SyntaxException.quote(text)
              + " is not a time of up to 100 years; write it like 90s, 30m, 2h, 7d, 2:30:00 or 7-00:00");
    }
  }

  /** Like {@link #parseLimit}, but also takes a number with a unit. */
  public static Duration parseLimitWithUnits(String text) {
    return parseLimit(
        UNLIMITED.contains(text.toLowerCase(Locale.ROOT))
            ? text
            : full(parseWithUnits(text).toSeconds()));
  }

  /** Rewrites a number with a unit in Slurm's notation. Any other text is returned as it is. */
  public static String withoutUnit(String text) {
    Matcher match = WITH_UNIT.matcher(text);
    if (!match.matches()) {
      return text;
    }
    long unit =
        switch (match.group(2).toLowerCase(Locale.ROOT)) {
          case "d" -> 86_400;
          case "h" -> 3600;
          case "m" -> 60;
          default -> 1;
        };
    return full(Long.parseLong(match.group(1)) * unit);
  }

  public static com.google.protobuf.Duration message(Duration time) {
    return com.google.protobuf.Duration.newBuilder().setSeconds(time.toSeconds()).build();
  }

  /** As squeue prints it: 0:06, 1:00:00 or 2-12:30:00. */
  public static String compact(long seconds) {
    String full = full(seconds);
    if (seconds >= 86_400) {
      return full;
    }
    String shown = seconds < 3600 ? full.substring("00:".length()) : full;
    return shown.startsWith("0") ? shown.substring(1) : shown;
  }

  /** As sacct prints it: 00:00:06 or 2-12:30:00. */
  public static String full(long seconds) {
    String days = seconds < 86_400 ? "" : seconds / 86_400 + "-";
    return days
        + twoDigits(seconds / 3600 % 24)
        + ":"
        + twoDigits(seconds / 60 % 60)
        + ":"
        + twoDigits(seconds % 60);
  }

  private static String twoDigits(long number) {
    return (number < 10 ? "0" : "") + number;
  }
}
