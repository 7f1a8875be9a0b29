package dev.allot.slurm.values;

import dev.allot.slurm.SyntaxException;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Parses and formats dates and times in Slurm's notations, in the user's time zone. */
public final class DateTimes {
  private static final DateTimeFormatter STANDARD =
      DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss", Locale.ROOT);
  private static final Pattern RELATIVE =
      Pattern.compile("now(?:([+-]\\d{1,9}) ?(?:(second|minute|hour|day|week)s?)?)?");
  private static final String CLOCK = "(?<hour>\\d{1,2}):(?<minute>\\d\\d)(?::(?<second>\\d\\d))?";
  private static final Pattern TIME_ALONE =
      Pattern.compile(
          "(?<hour>\\d{1,2})(?::(?<minute>\\d\\d)(?::(?<second>\\d\\d))?|(?= ?[ap]m))(?: ?(?<half>[ap])m)?");
  private static final Map<String, Integer> NAMED_HOURS =
      Map.of("midnight", 0, "elevenses", 11, "noon", 12, "fika", 15, "teatime", 16);
  private static final String NAMED_DAY = "(today|tomorrow|yesterday)";
  private static final String ANY_CLOCK =
      "(\\d{1,2}:[\\d:]{2,5}(?: ?[ap]m)?|\\d{1,2} ?[ap]m|midnight|elevenses|noon|fika|teatime)";
  private static final Pattern DAY_AND_TIME = Pattern.compile(NAMED_DAY + "[t -]*?" + ANY_CLOCK);
  private static final Pattern TIME_AND_DAY = Pattern.compile(ANY_CLOCK + "[ -]*" + NAMED_DAY);
  private static final Pattern DATE_WITHOUT_YEAR =
      Pattern.compile("\\d\\d[/.]?\\d\\d(?:-" + CLOCK + ")?");
  private static final List<Pattern> DATES =
      List.of(
          Pattern.compile("(?<year>\\d{4})-(?<month>\\d\\d)-(?<day>\\d\\d)(?:[t -]" + CLOCK + ")?"),
          Pattern.compile(
              "(?<month>\\d\\d)[/.]?(?<day>\\d\\d)(?:[/.]?(?<year>\\d\\d))?(?:-" + CLOCK + ")?"));

  private DateTimes() {}

  public static ZonedDateTime parse(String text, ZonedDateTime now) {
    String lower = text.strip().toLowerCase(Locale.ROOT);
    ZonedDateTime midnight = now.truncatedTo(ChronoUnit.DAYS);
    try {
      return switch (lower) {
        case "today" -> midnight;
        case "yesterday" -> midnight.minusDays(1);
        case "tomorrow" -> midnight.plusDays(1);
        default -> {
          Matcher both = DAY_AND_TIME.matcher(lower);
          if (both.matches()) {
            yield parse(both.group(2), parse(both.group(1), now));
          }
          Matcher reversed = TIME_AND_DAY.matcher(lower);
          if (reversed.matches()) {
            yield parse(reversed.group(1), parse(reversed.group(2), now));
          }
          if (lower.matches("uts\\d{1,11}")) {
            yield Instant.ofEpochSecond(Long.parseLong(lower.substring("uts".length())))
                .atZone(now.getZone());
          }
          yield NAMED_HOURS.containsKey(lower)
              ? midnight.withHour(NAMED_HOURS.get(lower))
              : numeric(lower, now);
        }
      };
    } catch (DateTimeException e) {
      throw new SyntaxException(
          SyntaxException.quote(text)
              + " is not a time; use YYYY-MM-DD[THH:MM[:SS]], HH:MM, tomorrow, now+30minutes or now-2hours");
    }
  }

  /** Like {@link #parse}, but a time of day or a date with no year is its next occurrence. */
  public static ZonedDateTime parseAhead(String text, ZonedDateTime now) {
    ZonedDateTime second = now.truncatedTo(ChronoUnit.SECONDS);
    ZonedDateTime time = parse(text, second);
    String lower = text.strip().toLowerCase(Locale.ROOT);
    if (time.isBefore(second)
        && (NAMED_HOURS.containsKey(lower) || TIME_ALONE.matcher(lower).matches())) {
      return parse(text, second.plusDays(1));
    }
    return time.toLocalDate().isBefore(now.toLocalDate())
            && DATE_WITHOUT_YEAR.matcher(lower).matches()
        ? time.plusYears(1)
        : time;
  }

  /** As 2026-12-25T10:55:00. */
  public static String format(com.google.protobuf.Timestamp time, ZoneId zone) {
    return STANDARD.format(Instant.ofEpochSecond(time.getSeconds()).atZone(zone));
  }

  public static com.google.protobuf.Timestamp timestamp(ZonedDateTime time) {
    Instant instant = time.toInstant();
    return com.google.protobuf.Timestamp.newBuilder()
        .setSeconds(instant.getEpochSecond())
        .setNanos(instant.getNano())
        .build();
  }

  private static ZonedDateTime numeric(String text, ZonedDateTime now) {
    Matcher relative = RELATIVE.matcher(text);
    if (relative.matches()) {
      String unit =
          Objects.requireNonNullElse(relative.group(2), "second").toUpperCase(Locale.ROOT);
      ZonedDateTime time = now.plus(number(relative.group(1)), ChronoUnit.valueOf(unit + "S"));
      if (time.getYear() < 1 || time.getYear() > 9999) {
        throw new DateTimeException("out of range");
      }
      return time;
    }
    Matcher clock = TIME_ALONE.matcher(text);
    if (clock.matches()) {
      LocalTime time = timeOfDay(clock);
      String half = clock.group("half");
      return now.with(
          half == null || time.getHour() > 12
              ? time
              : time.withHour(time.getHour() % 12 + (half.equals("p") ? 12 : 0)));
    }
    for (Pattern form : DATES) {
      Matcher date = form.matcher(text);
      if (date.matches()) {
        int year = date.group("year") == null ? now.getYear() : number(date.group("year"));
        return LocalDate.of(
                year < 100 ? 2000 + year : year,
                number(date.group("month")),
                number(date.group("day")))
            .atTime(timeOfDay(date))
            .atZone(now.getZone());
      }
    }
    throw new DateTimeException("no known form");
  }

  private static LocalTime timeOfDay(Matcher match) {
    return LocalTime.of(
        number(match.group("hour")), number(match.group("minute")), number(match.group("second")));
  }

  private static int number(@Nullable String digits) {
    return digits == null ? 0 : Integer.parseInt(digits);
  }

  /** The line that heads a long listing. */
  public static String stamp(ZonedDateTime now) {
    return DateTimeFormatter.ofPattern("EEE MMM dd HH:mm:ss uuuu", Locale.US).format(now);
  }
}
