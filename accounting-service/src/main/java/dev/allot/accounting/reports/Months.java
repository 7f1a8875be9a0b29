package dev.allot.accounting.reports;

import dev.allot.accounting.store.Transaction;
import java.time.YearMonth;
import java.time.ZoneId;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The months of the programme's time zone, by which the database keeps sums for reports. They are
 * numbered from 1.
 */
final class Months {
  private static final YearMonth FIRST = YearMonth.of(2000, 1);
  private static final int COUNT = 1200;

  /**
   * The part of a report's period that lies in one month.
   *
   * @param summed whether the month's stored sums are just what it covers
   */
  record Part(int month, long fromMillis, long toMillis, boolean summed) {}

  final long[] bounds;

  Months(ZoneId zone) {
    bounds =
        IntStream.rangeClosed(0, COUNT)
            .mapToLong(
                month ->
                    FIRST.plusMonths(month).atDay(1).atStartOfDay(zone).toInstant().toEpochMilli())
            .toArray();
  }

  static String label(int month) {
    return FIRST.plusMonths(month - 1L).toString();
  }

  /**
   * Whether the stored sums are by these months. After an upgrade or a change of time zone they are
   * not, for a while.
   */
  boolean areSummed(Transaction transaction) {
    return transaction
        .sql("SELECT bounds IS NOT DISTINCT FROM ?::bigint[] FROM report_months")
        .param(bounds)
        .query(Boolean.class)
        .single();
  }

  List<Part> parts(Transaction transaction, long sinceMillis, long untilMillis) {
    boolean summed = areSummed(transaction);
    return IntStream.range(0, COUNT)
        .filter(
            index ->
                Math.max(sinceMillis, bounds[index]) < Math.min(untilMillis, bounds[index + 1]))
        .mapToObj(
            index -> {
              long from = Math.max(sinceMillis, bounds[index]);
              long to = Math.min(untilMillis, bounds[index + 1]);
              return new Part(
                  index + 1,
                  from,
                  to,
                  summed
                      && from == bounds[index]
                      && (to == bounds[index + 1] || to >= transaction.nowMillis()));
            })
        .toList();
  }
}
