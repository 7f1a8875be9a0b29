package dev.allot.sheets;

import java.text.ParsePosition;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Parses dates. For an ambiguous one such as 04/01/2027, it goes by the sheet's other dates. */
final class DateParser {
  private static final Pattern TIME =
      Pattern.compile("(?i)[T ](?:0?0:00(?::00(?:\\.0+)?)?|12:00(?::00)? ?AM|23:59(?::59)?)$");
  private static final Pattern YEAR_FIRST = Pattern.compile("(\\d{4})[-/.](\\d\\d?)[-/.](\\d\\d?)");
  private static final Pattern COMPACT = Pattern.compile("(\\d{4})(\\d\\d)(\\d\\d)");
  private static final Pattern YEAR_LAST = Pattern.compile("(\\d\\d?)([-/.])(\\d\\d?)\\2(\\d{4})");
  private static final List<DateTimeFormatter> IN_WORDS =
      Stream.of(
              "d MMM uuuu",
              "d MMMM uuuu",
              "MMM d uuuu",
              "MMMM d uuuu",
              "d MMM uu",
              "uuuu MMM d",
              "EEEE MMMM d uuuu",
              "EEEE d MMMM uuuu")
          .flatMap(
              form ->
                  Stream.of(Locale.US, Locale.CANADA_FRENCH)
                      .map(
                          locale ->
                              new DateTimeFormatterBuilder()
                                  .parseCaseInsensitive()
                                  .appendPattern(form)
                                  .toFormatter(locale)
                                  .withResolverStyle(ResolverStyle.STRICT)))
          .toList();

  private boolean sawDayFirst;
  private boolean sawMonthFirst;

  void observe(String cell) {
    Matcher match = YEAR_LAST.matcher(TIME.matcher(cell).replaceFirst(""));
    if (match.matches()) {
      sawDayFirst |= number(match, 1) > 12;
      sawMonthFirst |= number(match, 3) > 12;
    }
  }

  LocalDate read(String cell) {
    try {
      LocalDate date = parse(TIME.matcher(cell).replaceFirst(""));
      if (date.getYear() >= 1970 && date.getYear() < 2200) {
        return date;
      }
      throw notADate(cell);
    } catch (DateTimeException e) {
      throw notADate(cell);
    }
  }

  private LocalDate parse(String text) {
    for (Pattern form : List.of(YEAR_FIRST, COMPACT)) {
      Matcher match = form.matcher(text);
      if (match.matches()) {
        return LocalDate.of(number(match, 1), number(match, 2), number(match, 3));
      }
    }
    Matcher match = YEAR_LAST.matcher(text);
    if (match.matches()) {
      int first = number(match, 1);
      int second = number(match, 3);
      boolean plain = first > 12 || second > 12 || first == second;
      // Nobody puts the month first between dots.
      boolean dotted = match.group(2).equals(".") && !sawMonthFirst;
      if (!plain && !dotted && sawDayFirst == sawMonthFirst) {
        throw new SheetException(
            SheetException.quote(text)
                + " could have the day or the month first, and no other date settles it; write it like 2027-04-01");
      }
      return (plain ? first > 12 : dotted || sawDayFirst)
          ? LocalDate.of(number(match, 4), second, first)
          : LocalDate.of(number(match, 4), first, second);
    }
    String words = text.replaceAll("(?<=\\d)(st|nd|rd|th|er)\\b", "").replaceAll("[-/, ]+", " ");
    for (DateTimeFormatter form : IN_WORDS) {
      ParsePosition position = new ParsePosition(0);
      if (form.parseUnresolved(words, position) != null && position.getIndex() == words.length()) {
        return LocalDate.parse(words, form);
      }
    }
    throw notADate(text);
  }

  private static SheetException notADate(String cell) {
    return new SheetException(
        SheetException.quote(cell)
            + (cell.matches("\\d{5}")
                ? " is not a day, but a spreadsheet's number for one; format the column as dates, and save it again"
                : " is not a day with a four-digit year; write it like 2027-04-01"));
  }

  private static int number(Matcher match, int group) {
    return Integer.parseInt(match.group(group));
  }
}
