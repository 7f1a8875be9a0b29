package dev.allot.slurm.values;

import com.google.protobuf.Timestamp;
import dev.allot.slurm.SyntaxException;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.time.temporal.IsoFields;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Writes times as SLURM_TIME_FORMAT asks.
 *
 * @param pattern "standard", "relative", or a format of strftime in the C locale
 */
public record TimeFormat(String pattern, ZonedDateTime now) {
  private static final String STANDARD = "standard";
  private static final String RELATIVE = "relative";
  private static final Pattern CONVERSION = Pattern.compile("%([-_0^#]?)[EO]?(.)");

  /** One that has no conversion is taken for the standard one, as in Slurm. */
  public static TimeFormat of(Map<String, String> environment, ZonedDateTime now) {
    String given = environment.getOrDefault("SLURM_TIME_FORMAT", STANDARD);
    return new TimeFormat(given.equals(RELATIVE) || given.contains("%") ? given : STANDARD, now);
  }

  /** What is wrong with the variable, if anything is. */
  public static Optional<String> fault(Map<String, String> environment) {
    return Optional.ofNullable(environment.get("SLURM_TIME_FORMAT"))
        .filter(given -> !given.matches("(?s)|standard|relative|.*%.*"))
        .map(
            given ->
                "invalid SLURM_TIME_FORMAT = "
                    + SyntaxException.quote(given)
                    + "; use standard, relative or a format such as %F_%T");
  }

  public String format(Timestamp moment) {
    if (pattern.equals(STANDARD)) {
      return DateTimes.format(moment, now.getZone());
    }
    ZonedDateTime time = Instant.ofEpochSecond(moment.getSeconds()).atZone(now.getZone());
    return write(pattern.equals(RELATIVE) ? relative(time) : pattern, time);
  }

  private String relative(ZonedDateTime time) {
    long days = ChronoUnit.DAYS.between(now.toLocalDate(), time.toLocalDate());
    if (Math.abs(days) <= 1) {
      return days == 0 ? "%T" : days < 0 ? "Ystday %R" : "Tomorr %R";
    }
    return Math.abs(days) > 365 ? "%-d %b %Y" : days < 0 || days > 6 ? "%-d %b %R" : "%a %R";
  }

  private static String write(String pattern, ZonedDateTime time) {
    return CONVERSION
        .matcher(pattern)
        .replaceAll(
            match -> {
              String text = convert(match.group(2).charAt(0), time).orElse(match.group());
              return Matcher.quoteReplacement(
                  switch (match.group(1)) {
                    case "-" -> text.replaceFirst("^[0 ]+(?=\\d)", "");
                    case "_" ->
                        " ".repeat(text.length() - text.replaceFirst("^0+(?=\\d)", "").length())
                            + text.replaceFirst("^0+(?=\\d)", "");
                    case "0" -> text.replaceFirst("^ ", "0");
                    case "^", "#" -> text.toUpperCase(Locale.ROOT);
                    default -> text;
                  });
            });
  }

  private static Optional<String> convert(char letter, ZonedDateTime time) {
    int weekday = time.getDayOfWeek().getValue();
    return Optional.ofNullable(
        switch (letter) {
          case 'a',
              'A',
              'b',
              'B',
              'd',
              'H',
              'I',
              'j',
              'm',
              'M',
              'p',
              'S',
              'y',
              'Y',
              'C',
              'D',
              'F',
              'R',
              'T',
              'r',
              's',
              'z',
              'h' ->
              String.format(Locale.US, letter == 'p' ? "%Tp" : "%t" + letter, time);
          case 'e', 'k', 'l' -> String.format(Locale.US, "%2t" + letter, time);
          case 'P' -> String.format(Locale.US, "%tp", time);
          case 'Z' -> time.format(DateTimeFormatter.ofPattern("z", Locale.US));
          case 'c' -> write("%a %b %e %T %Y", time);
          case 'x' -> write("%D", time);
          case 'X' -> write("%T", time);
          case 'u' -> Integer.toString(weekday);
          case 'w' -> Integer.toString(weekday % 7);
          case 'U' -> twoDigits((time.getDayOfYear() + 6 - weekday % 7) / 7);
          case 'W' -> twoDigits((time.getDayOfYear() + 7 - weekday) / 7);
          case 'V' -> twoDigits(time.get(IsoFields.WEEK_OF_WEEK_BASED_YEAR));
          case 'G' -> Integer.toString(time.get(IsoFields.WEEK_BASED_YEAR));
          case 'g' -> twoDigits(time.get(IsoFields.WEEK_BASED_YEAR) % 100);
          case 'n' -> "\n";
          case 't' -> "\t";
          case '%' -> "%";
          default -> null;
        });
  }

  private static String twoDigits(int number) {
    return String.format(Locale.ROOT, "%02d", number);
  }
}
