package dev.allot.accounting.ledger;

import dev.allot.accounting.books.Rules;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.NavigableMap;
import java.util.TreeMap;

/** So many equivalents from one time to another. The rate is negative where time is given back. */
public record Span(Payer payer, long fromMillis, long toMillis, double rate) {
  /** Reads a payer's columns, and then the three of its own. */
  static Span of(ResultSet row) throws SQLException {
    return new Span(Payer.of(row), row.getLong(4), row.getLong(5), row.getDouble(6));
  }

  public double seconds() {
    return rate * (double) (toMillis - fromMillis) / 1000;
  }

  /** Cut at each midnight. There is always a first part, even of no length. */
  public NavigableMap<LocalDate, Span> byDay(Rules rules) {
    NavigableMap<LocalDate, Span> parts = new TreeMap<>();
    long from = fromMillis;
    for (LocalDate day = rules.dayOf(from);
        parts.isEmpty() || from < toMillis;
        day = day.plusDays(1)) {
      long to = Math.clamp(rules.startOf(day.plusDays(1)), from, toMillis);
      parts.put(day, new Span(payer, from, to, rate));
      from = to;
    }
    return parts;
  }
}
