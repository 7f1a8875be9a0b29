package dev.allot.accounting.ledger;

import dev.allot.accounting.store.ProgrammeState;
import dev.allot.accounting.store.Transaction;
import java.sql.ResultSet;
import java.time.LocalDate;
import java.util.function.Consumer;
import org.springframework.jdbc.core.simple.JdbcClient;

/**
 * Rebuilds the daily usage for a new time zone. All but the last few days are read before the lock
 * is taken, so that charges and changes can go on meanwhile.
 */
public final class TimeZoneRecount {
  private static final int OPEN_DAYS = 2;
  private static final int ROWS_PER_FETCH = 20_000;

  private final ProgrammeState rules;
  private final DailyUsage days;
  private final long cutMillis;
  private final LocalDate lastReadDay;
  private final String readTotals;

  /** Reads the earlier days, in a transaction that sees one moment. */
  public TimeZoneRecount(Transaction reading, ProgrammeState next) {
    rules = next;
    days = new DailyUsage(next);
    cutMillis = next.startOf(next.dayOf(reading.nowMillis()).minusDays(OPEN_DAYS));
    lastReadDay = reading.programme().dayOf(cutMillis);
    readTotals = totals(reading.jdbc());
    count(reading.jdbc(), 0, cutMillis);
  }

  /**
   * Adds the last days and replaces the table. Returns false if the earlier days have since
   * changed.
   */
  public boolean finish(Transaction writing, ProgrammeState next) {
    JdbcClient jdbc = writing.jdbc();
    if (!next.zone().equals(rules.zone()) || !totals(jdbc).equals(readTotals)) {
      return false;
    }
    count(jdbc, cutMillis, Long.MAX_VALUE);
    // Not TRUNCATE, which would show an empty table to a report that is being read.
    jdbc.sql("DELETE FROM daily_usage").update();
    days.flush(jdbc);
    return true;
  }

  /** Sums that change with any charge or refund for the earlier days. */
  private String totals(JdbcClient jdbc) {
    return jdbc.sql(
            "SELECT concat_ws(' ', sum(charged::numeric), sum(weighted::numeric), sum(refunded::numeric)) FROM daily_usage WHERE day <= ?")
        .param(lastReadDay)
        .query(String.class)
        .single();
  }

  private void count(JdbcClient jdbc, long from, long to) {
    read(
        jdbc,
        "SELECT " + LedgerTable.SPAN + " FROM ledger WHERE to_day >= :from / 86400000 AND ",
        from,
        to,
        days::charge);
    read(
        jdbc,
        "SELECT account, user_name, ranking, from_millis, to_millis, rate, 0 FROM refund_spans WHERE ",
        from,
        to,
        days::refund);
  }

  private static void read(
      JdbcClient jdbc, String select, long from, long to, Consumer<UsageSpan> sum) {
    jdbc.sql(select + "to_millis > :from AND from_millis < :to")
        .param("from", from)
        .param("to", to)
        .withFetchSize(ROWS_PER_FETCH)
        .query((ResultSet row) -> sum.accept(UsageSpan.of(row).within(from, to)));
  }
}
