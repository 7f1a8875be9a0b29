package dev.allot.accounting.store;

import com.google.protobuf.util.Durations;
import dev.allot.api.v1.Programme;
import dev.allot.engine.model.accounts.Decay;
import dev.allot.engine.model.accounts.Tariff;
import dev.allot.platform.errors.ApiErrors;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeParseException;
import java.util.TreeMap;

/**
 * The site's accounting settings, such as its time zone and half-life, as one transaction read
 * them.
 *
 * @param version goes up with every change to accounts, awards or these settings, but not with
 *     charges
 * @param given the settings as they are stored, without defaults
 */
public record ProgrammeState(long version, Programme given, DecayHistory decay) {
  private static final int FIRST_YEAR = 1970;
  private static final int LAST_YEAR = 2200;

  /** The settings with every default filled in. */
  public Programme filled() {
    Tariff tariff = Tariff.DEFAULT;
    return Programme.newBuilder()
        .setTimeZone("UTC")
        .setMemoryMibPerCore(tariff.mibPerCore())
        .setCoresPerRgu(tariff.coresPerRgu())
        .setMemoryMibPerRgu(tariff.mibPerRgu())
        .putAllRgus(new TreeMap<>(tariff.rgus()))
        .setCores(0)
        .setTotalRgus(0)
        .mergeFrom(given)
        .setHalfLife(
            given.hasHalfLife()
                ? given.getHalfLife()
                : Durations.fromMillis(Decay.WEEK.halfLifeMillis()))
        .build();
  }

  public Tariff tariff() {
    Programme all = filled();
    return new Tariff(
        all.getMemoryMibPerCore(),
        all.getCoresPerRgu(),
        all.getMemoryMibPerRgu(),
        all.getRgusMap(),
        all.getDefaultRgus());
  }

  public ZoneId zone() {
    return given.hasTimeZone() ? ZoneId.of(given.getTimeZone()) : ZoneOffset.UTC;
  }

  public LocalDate dayOf(long millis) {
    return LocalDate.ofInstant(Instant.ofEpochMilli(millis), zone());
  }

  public long startOf(LocalDate day) {
    return day.atStartOfDay(zone()).toInstant().toEpochMilli();
  }

  /** Reads a request's date. */
  public static LocalDate date(String field, String text) {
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
