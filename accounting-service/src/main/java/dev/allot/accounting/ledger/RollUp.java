package dev.allot.accounting.ledger;

import dev.allot.accounting.books.Rules;
import java.sql.ResultSet;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import org.springframework.jdbc.core.simple.JdbcClient;

/** Adds charges and refunds to the table of usage by day. */
public final class RollUp {
  private static final int ROWS_AT_ONCE = 20_000;

  private record Key(Payer payer, LocalDate day) {}

  private record Sum(double charged, double refunded, long fromMillis, long toMillis) {
    Sum plus(Sum other) {
      return new Sum(
          charged + other.charged,
          refunded + other.refunded,
          Math.min(fromMillis, other.fromMillis),
          Math.max(toMillis, other.toMillis));
    }
  }

  private final JdbcClient jdbc;
  private final Rules rules;
  private final Map<Key, Sum> sums = new HashMap<>();

  RollUp(JdbcClient jdbc, Rules rules) {
    this.jdbc = jdbc;
    this.rules = rules;
  }

  /** Counts the whole ledger again, by the days of these rules. */
  public static void rebuild(JdbcClient jdbc, Rules rules) {
    // Not TRUNCATE, which would show an empty table to a report that is being read.
    jdbc.sql("DELETE FROM daily_usage").update();
    RollUp days = new RollUp(jdbc, rules);
    jdbc.sql("SELECT " + JdbcLedgerStore.SPAN + " FROM ledger")
        .withFetchSize(ROWS_AT_ONCE)
        .query((ResultSet row) -> days.charge(Span.of(row)));
    jdbc.sql("SELECT account, user_name, ranking, from_millis, to_millis, rate FROM refund_spans")
        .withFetchSize(ROWS_AT_ONCE)
        .query((ResultSet row) -> days.refund(Span.of(row)));
    days.flush();
  }

  void charge(Span span) {
    add(span, part -> new Sum(part.seconds(), 0, part.fromMillis(), part.toMillis()));
  }

  void refund(Span span) {
    add(span, part -> new Sum(0, part.seconds(), part.fromMillis(), part.toMillis()));
  }

  void flush() {
    Payer.columns(sums.entrySet(), row -> row.getKey().payer())
        .texts(row -> row.getKey().day().toString())
        .doubles(row -> row.getValue().charged())
        .doubles(row -> row.getValue().refunded())
        .longs(row -> row.getValue().fromMillis())
        .longs(row -> row.getValue().toMillis())
        .write(
            jdbc,
            """
            INSERT INTO daily_usage AS d (account, user_name, ranking, day, charged, refunded, from_millis, to_millis)
            SELECT * FROM unnest(?::text[], ?::text[], ?::text[], ?::date[], ?::float8[], ?::float8[],
              ?::bigint[], ?::bigint[])
            ON CONFLICT (account, day, user_name, ranking) DO UPDATE
            SET charged = d.charged + excluded.charged, refunded = d.refunded + excluded.refunded,
              from_millis = least(d.from_millis, excluded.from_millis),
              to_millis = greatest(d.to_millis, excluded.to_millis)
            """);
    sums.clear();
  }

  private void add(Span span, Function<Span, Sum> sum) {
    span.byDay(rules)
        .forEach((day, part) -> sums.merge(new Key(span.payer(), day), sum.apply(part), Sum::plus));
    if (sums.size() >= ROWS_AT_ONCE) {
      flush();
    }
  }
}
