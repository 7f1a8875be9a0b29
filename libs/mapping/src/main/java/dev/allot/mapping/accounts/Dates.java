package dev.allot.mapping.accounts;

import dev.allot.platform.errors.ApiErrors;
import java.time.LocalDate;
import java.time.format.DateTimeParseException;

/** Reads the dates of requests. */
public final class Dates {
  private static final int FIRST_YEAR = 1970;
  private static final int LAST_YEAR = 2200;

  private Dates() {}

  public static LocalDate read(String field, String text) {
    try {
      LocalDate date = LocalDate.parse(text);
      if (date.getYear() >= FIRST_YEAR && date.getYear() <= LAST_YEAR) {
        return date;
      }
    } catch (DateTimeParseException _) {
      // Refused below, like a date in an unlikely year.
    }
    throw ApiErrors.invalid(
        field, ApiErrors.quote(text) + " is not a date from 1970 to 2200. Write it as 2027-04-01.");
  }
}
