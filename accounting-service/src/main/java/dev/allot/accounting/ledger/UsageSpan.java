package dev.allot.accounting.ledger;

import dev.allot.accounting.store.ProgrammeState;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * Usage at a constant rate between two times. Both rates are negative for a correction.
 *
 * @param rate the core-equivalents or RGU-equivalents that are charged
 * @param weight the rate that counts for fair share
 */
public record UsageSpan(Payer payer, long fromMillis, long toMillis, double rate, double weight) {
  /** A span that counts for fair share just as it is charged. */
  public UsageSpan(Payer payer, long fromMillis, long toMillis, double rate) {
    this(payer, fromMillis, toMillis, rate, rate);
  }

  /** Reads a payer's columns, and then the four of its own. */
  static UsageSpan of(ResultSet row) throws SQLException {
    return new UsageSpan(
        Payer.of(row), row.getLong(4), row.getLong(5), row.getDouble(6), row.getDouble(7));
  }

  public double seconds() {
    return rate * (double) (toMillis - fromMillis) / 1000;
  }

  double weightedSeconds() {
    return weight * (double) (toMillis - fromMillis) / 1000;
  }

  UsageSpan times(double factor) {
    return new UsageSpan(payer, fromMillis, toMillis, rate * factor, weight * factor);
  }

  /** This span, with the other's ratio of weight to rate. */
  UsageSpan weighingAs(UsageSpan other) {
    return new UsageSpan(payer, fromMillis, toMillis, rate, rate * other.weight / other.rate);
  }

  /** Its part between two times, which may have no length. */
  UsageSpan within(long from, long to) {
    return new UsageSpan(
        payer, Math.clamp(fromMillis, from, to), Math.clamp(toMillis, from, to), rate, weight);
  }

  /** Splits the span at each midnight. Even a span of no length gives one part. */
  public NavigableMap<LocalDate, UsageSpan> byDay(ProgrammeState programme) {
    NavigableMap<LocalDate, UsageSpan> parts = new TreeMap<>();
    long from = fromMillis;
    for (LocalDate day = programme.dayOf(from);
        parts.isEmpty() || from < toMillis;
        day = day.plusDays(1)) {
      long to = Math.clamp(programme.startOf(day.plusDays(1)), from, toMillis);
      parts.put(day, within(from, to));
      from = to;
    }
    return parts;
  }
}
