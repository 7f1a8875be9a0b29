package dev.allot.accounting.ledger;

import dev.allot.accounting.store.ProgrammeState;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import org.springframework.jdbc.core.simple.JdbcClient;

/** Collects charges and refunds, and then adds them to the table of usage by day. */
final class DailyUsage {
  private record Key(Payer payer, LocalDate day) {}

  private record Sum(
      double charged, double weighted, double refunded, long fromMillis, long toMillis) {
    Sum plus(Sum other) {
      return new Sum(
          charged + other.charged,
          weighted + other.weighted,
          refunded + other.refunded,
          Math.min(fromMillis, other.fromMillis),
          Math.max(toMillis, other.toMillis));
    }
  }

  private final ProgrammeState programme;
  private final Map<Key, Sum> sums = new HashMap<>();

  DailyUsage(ProgrammeState programme) {
    this.programme = programme;
  }

  void charge(UsageSpan span) {
    add(
        span,
        part ->
            new Sum(part.seconds(), part.weightedSeconds(), 0, part.fromMillis(), part.toMillis()));
  }

  void refund(UsageSpan span) {
    add(span, part -> new Sum(0, 0, part.seconds(), part.fromMillis(), part.toMillis()));
  }

  void flush(JdbcClient jdbc) {
    Payer.columns(sums.entrySet(), row -> row.getKey().payer())
        .texts(row -> row.getKey().day().toString())
        .doubles(row -> row.getValue().charged())
        .doubles(row -> row.getValue().weighted())
        .doubles(row -> row.getValue().refunded())
        .longs(row -> row.getValue().fromMillis())
        .longs(row -> row.getValue().toMillis())
        .write(
            jdbc,
            """
            INSERT INTO daily_usage AS d (account, user_name, ranking, day, charged, weighted, refunded, from_millis, to_millis)
            SELECT * FROM unnest(?::text[], ?::text[], ?::text[], ?::date[], ?::float8[], ?::float8[], ?::float8[],
              ?::bigint[], ?::bigint[])
            ON CONFLICT (account, day, user_name, ranking) DO UPDATE
            SET charged = d.charged + excluded.charged, weighted = d.weighted + excluded.weighted,
              refunded = d.refunded + excluded.refunded,
              from_millis = least(d.from_millis, excluded.from_millis),
              to_millis = greatest(d.to_millis, excluded.to_millis)
            """);
    sums.clear();
  }

  private void add(UsageSpan span, Function<UsageSpan, Sum> sum) {
    span.byDay(programme)
        .forEach((day, part) -> sums.merge(new Key(span.payer(), day), sum.apply(part), Sum::plus));
  }
}
