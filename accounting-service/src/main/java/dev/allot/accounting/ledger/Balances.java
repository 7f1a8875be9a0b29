package dev.allot.accounting.ledger;

import dev.allot.accounting.store.Transaction;
import java.sql.ResultSet;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** What some payers were charged and have not yet been refunded. No refund may exceed it. */
final class Balances {
  private record Day(Payer payer, LocalDate date) {}

  private final Transaction transaction;
  private final Map<Day, Double> byDay = new HashMap<>();

  /**
   * A payer's total is a second limit, since a change of time zone can move a refund to another
   * day.
   */
  private final Map<Payer, Double> inAll = new HashMap<>();

  Balances(Transaction transaction, List<UsageSpan> spans) {
    this.transaction = transaction;
    transaction
        .sql(
            """
            SELECT account, user_name, ranking, day, charged - refunded FROM daily_usage
            JOIN unnest(?::text[], ?::text[], ?::text[]) AS wanted (account, user_name, ranking) USING (account, user_name, ranking)
            """)
        .params(
            Payer.columns(spans.stream().map(UsageSpan::payer).distinct().toList(), payer -> payer)
                .arrays())
        .query(
            (ResultSet row) -> {
              byDay.put(
                  new Day(Payer.of(row), row.getObject(4, LocalDate.class)), row.getDouble(5));
              inAll.merge(Payer.of(row), row.getDouble(5), Double::sum);
            });
  }

  /** Scales the spans down to what can still be refunded for each payer and day. */
  List<UsageSpan> take(List<UsageSpan> spans) {
    Map<Day, List<UsageSpan>> days = new LinkedHashMap<>();
    for (UsageSpan span : spans) {
      span.byDay(transaction.programme())
          .forEach(
              (date, part) ->
                  days.computeIfAbsent(new Day(span.payer(), date), _ -> new ArrayList<>())
                      .add(part));
    }
    List<UsageSpan> taken = new ArrayList<>();
    days.forEach(
        (day, parts) -> {
          double wanted = parts.stream().mapToDouble(UsageSpan::seconds).sum();
          double left =
              Math.min(byDay.getOrDefault(day, 0.0), inAll.getOrDefault(day.payer(), 0.0));
          double share = share(wanted, left);
          if (share > 0) {
            inAll.merge(day.payer(), -wanted * share, Double::sum);
            parts.forEach(part -> taken.add(part.times(share)));
          }
        });
    return taken;
  }

  private static double share(double wanted, double left) {
    if (wanted <= 0) {
      // Usage that was free may still count for fair share.

      return wanted == 0 ? 1 : 0;
    }
    double share = left / wanted;
    return share > 1 - Refunds.ROUNDING ? 1 : share < Refunds.ROUNDING ? 0 : share;
  }
}
