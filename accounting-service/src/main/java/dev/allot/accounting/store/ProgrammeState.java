package dev.allot.accounting.store;

import dev.allot.api.v1.Programme;
import dev.allot.engine.model.accounts.Tariff;
import dev.allot.mapping.accounts.ProgrammeFields;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;

/**
 * The site's accounting settings, such as its time zone and half-life, as one transaction read
 * them.
 *
 * @param version goes up with every change to accounts, awards or these settings, but not with
 *     charges
 * @param given the settings as they are stored, without defaults
 */
public record ProgrammeState(long version, Programme given, DecayHistory decay) {

  /** The settings with every default filled in. */
  public Programme filled() {
    return ProgrammeFields.filled(given);
  }

  public Tariff tariff() {
    return ProgrammeFields.tariff(given);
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
}
