package dev.allot.accounting.usage;

import dev.allot.accounting.store.ProgrammeState;
import dev.allot.accounting.store.Transaction;
import dev.allot.accounting.store.Transactions;
import dev.allot.api.v1.Usage;
import dev.allot.platform.errors.ApiErrors;
import java.time.LocalDate;
import java.util.List;
import java.util.function.IntFunction;
import org.springframework.dao.DataAccessException;

/** Sums charges minus refunds for each user and account that a report covers. */
record UsageQuery(Transaction transaction, ReportScope scope) {
  private static final int LONGEST_SECONDS = 20;

  private static final int MAX_ROWS = 200_000;

  /** Times are summed as exact numbers, so that nothing overflows. */
  private static final String SUMS =
      """
      WITH entries AS (
        SELECT account, user_name, from_millis, to_millis, job, sign, cpus, memory_mib, gpus, ranking,
          sign * equivalents * usage_factor AS rate, unpriced AND usage_factor > 0 AS unpriced
        FROM ledger WHERE to_day >= :since / 86400000
        UNION ALL
        SELECT account, user_name, from_millis, to_millis, NULL, 0, 0, 0, 0, ranking, -rate, false FROM refund_spans)
      SELECT account, user_name, period, count(DISTINCT job), sum(sign * millis), sum(sign * cpus * millis),
        sum(sign * memory_mib * millis), sum(sign * gpus * millis),
        sum(rate * millis) FILTER (WHERE ranking = 'CPU'), sum(rate * millis) FILTER (WHERE ranking = 'GPU'),
        sum(sign * gpus * millis) FILTER (WHERE unpriced)
      FROM entries, (SELECT :bounds::bigint[] AS bounds) AS given,
        generate_series(width_bucket(greatest(from_millis, :since), bounds),
          width_bucket(least(greatest(to_millis - 1, from_millis, :since), :until - 1), bounds)) AS period,
        LATERAL (SELECT (least(to_millis, bounds[period + 1]) - greatest(from_millis, bounds[period]))::numeric
          AS millis) AS within
      WHERE to_millis >= :since AND from_millis < :until
        AND (to_millis > :since OR from_millis = to_millis)
      """;

  List<Usage> between(long since, long until) {
    return since < until ? sums(new long[] {since, until}, _ -> "") : List.of();
  }

  List<Usage> byDay(long since, long until) {
    ProgrammeState rules = transaction.programme();
    List<LocalDate> used =
        transaction
            .sql("SELECT coalesce(min(day), :today), coalesce(max(day), :today) FROM daily_usage")
            .param("today", transaction.today())
            .query(
                (row, _) ->
                    List.of(row.getObject(1, LocalDate.class), row.getObject(2, LocalDate.class)))
            .single();
    long from = Math.max(since, rules.startOf(used.getFirst()));
    long to = Math.min(until, rules.startOf(used.getLast().plusDays(1)));
    if (from >= to) {
      return List.of();
    }
    LocalDate first = rules.dayOf(from);
    long[] bounds =
        first
            .datesUntil(rules.dayOf(to - 1).plusDays(2))
            .mapToLong(day -> Math.clamp(rules.startOf(day), from, to))
            .toArray();
    return sums(bounds, period -> first.plusDays(period - 1L).toString());
  }

  /** Each period is from one bound to the next, and they are counted from 1. */
  private List<Usage> sums(long[] bounds, IntFunction<String> date) {
    try {
      return query(bounds, date);
    } catch (DataAccessException failure) {
      if (Transactions.ranTooLong(failure)) {
        throw ApiErrors.invalid(
            "",
            "The report takes over %d s. Name an account or a shorter period."
                .formatted(LONGEST_SECONDS));
      }
      throw failure;
    }
  }

  private List<Usage> query(long[] bounds, IntFunction<String> date) {
    List<Usage> rows =
        transaction
            .sql(SUMS + conditions() + " GROUP BY account, user_name, period LIMIT :most")
            .withQueryTimeout(LONGEST_SECONDS)
            .param("bounds", bounds)
            .param("since", bounds[0])
            .param("until", bounds[bounds.length - 1])
            .param("user", scope.user())
            .param("accounts", scope.accounts().toArray(String[]::new))
            .param("caller", scope.visibility().caller().name())
            .param("coordinated", scope.visibility().coordinated().toArray(String[]::new))
            .param("most", MAX_ROWS + 1)
            .query(
                (row, _) ->
                    Usage.newBuilder()
                        .setAccount(row.getString(1))
                        .setUser(row.getString(2))
                        .setDate(date.apply(row.getInt(3)))
                        .setJobs(row.getLong(4))
                        .setRunSeconds(row.getDouble(5) / 1000)
                        .setCpuSeconds(row.getDouble(6) / 1000)
                        .setMemoryMibSeconds(row.getDouble(7) / 1000)
                        .setGpuSeconds(row.getDouble(8) / 1000)
                        .setCoreEquivalentSeconds(Math.max(0, row.getDouble(9)) / 1000)
                        .setRguEquivalentSeconds(Math.max(0, row.getDouble(10)) / 1000)
                        .setUnpricedGpuSeconds(row.getDouble(11) / 1000)
                        .build())
            .list();
    if (rows.size() > MAX_ROWS) {
      throw ApiErrors.invalid(
          "",
          "The report would have over %,d rows. Name an account or a shorter period."
              .formatted(MAX_ROWS));
    }
    return rows.stream().map(scope::shown).toList();
  }

  /** Leaves out the conditions that do not apply, so that PostgreSQL can use its indexes. */
  private String conditions() {
    return (scope.user().isEmpty() ? "" : " AND user_name = :user")
        + (scope.accounts().isEmpty() ? "" : " AND account = ANY (:accounts::text[])")
        + (scope.isNarrowedToVisible()
            ? " AND (user_name = :caller OR account = ANY (:coordinated::text[]))"
            : "");
  }
}
