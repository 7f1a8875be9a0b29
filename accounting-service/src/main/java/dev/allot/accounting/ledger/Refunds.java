package dev.allot.accounting.ledger;

import com.google.common.primitives.Longs;
import dev.allot.accounting.store.AccountTable;
import dev.allot.accounting.store.AuditDiff;
import dev.allot.accounting.store.Transaction;
import dev.allot.api.v1.Refund;
import dev.allot.engine.model.accounts.Ranking;
import dev.allot.platform.database.StoredMessages;
import dev.allot.platform.errors.ApiErrors;
import dev.allot.platform.rpc.fields.Names;
import dev.allot.platform.rpc.fields.Ranges;
import java.sql.ResultSet;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * Refunds usage. A refund is dated to when the usage happened, so it decays just as the charge did.
 */
public record Refunds(Transaction transaction) {
  /** A relative difference this small is taken for a rounding error. */
  static final double ROUNDING = 1e-9;

  private static final double HOUR = 3600;
  private static final double MAX_HOURS = 1e12;
  private static final int MAX_REASON = 1000;
  private static final int MAX_REQUEST_ID = 128;

  /** If the refunded job is an array, {@code tasks} has the ids of its tasks. */
  public Refund make(Refund asked, List<Long> tasks, String requestId) {
    Optional<Refund> earlier = earlier(asked, Names.text("requestId", requestId, MAX_REQUEST_ID));
    if (earlier.isPresent()) {
      return earlier.get();
    }
    String reason = Names.text("refund.reason", asked.getReason().strip(), MAX_REASON);
    if (reason.isEmpty()) {
      throw ApiErrors.invalid("refund.reason", "is missing. Say why, for the audit trail.");
    }
    Refund.Builder made = asked.toBuilder().clearId().setReason(reason);
    List<UsageSpan> spans = asked.getJobId() != 0 ? ofJob(made, tasks) : ofAmount(made);
    long id =
        transaction
            .sql(
                "INSERT INTO refunds (request_id, asked, made) VALUES (nullif(?, ''), ?, ?) RETURNING id")
            .params(requestId, asked.toByteArray(), made.build().toByteArray())
            .query(Long.class)
            .single();
    store(id, spans);
    transaction.audit(
        "usage.refund",
        made.getAccount(),
        made.getUser(),
        AuditDiff.of(made.setId(id).clone().clearAccount().clearUser().clearReason().build()),
        reason);
    return made.build();
  }

  private Optional<Refund> earlier(Refund asked, String requestId) {
    return transaction
        .sql("SELECT id, asked, made FROM refunds WHERE request_id = ?")
        .param(requestId)
        .query(
            (row, _) -> {
              if (!StoredMessages.parse(Refund.parser(), row.getBytes(2)).equals(asked)) {
                throw ApiErrors.alreadyExists(
                    "This request id gave refund %d, which was another. Use a new request id."
                        .formatted(row.getLong(1)));
              }
              return StoredMessages.parse(Refund.parser(), row.getBytes(3)).toBuilder()
                  .setId(row.getLong(1))
                  .build();
            })
        .optional();
  }

  private List<UsageSpan> ofJob(Refund.Builder made, List<Long> tasks) {
    if (!made.clone().clearJobId().clearReason().build().equals(Refund.getDefaultInstance())) {
      throw ApiErrors.invalid(
          "refund.jobId", "decides the account, user, amounts and date. Leave those out.");
    }
    new BudgetTable(transaction)
        .add(
            new LedgerTable(transaction.jdbc())
                .ofJobs(Longs.concat(new long[] {made.getJobId()}, Longs.toArray(tasks))).stream()
                    // A row with no count of nodes is older than budgets.
                    .filter(row -> !row.refunded() && row.entry().counted().nodes() > 0)
                    .map(LedgerRow::entry)
                    .toList(),
            -1);
    List<UsageSpan> charged =
        transaction
            .sql(
                "UPDATE ledger SET refunded = true, unpriced = false WHERE (job = ? OR job = ANY (?::bigint[])) AND NOT refunded RETURNING "
                    + LedgerTable.SPAN)
            .params(made.getJobId(), Longs.toArray(tasks))
            .query((row, _) -> UsageSpan.of(row))
            .list();
    if (charged.isEmpty()) {
      throw ApiErrors.precondition(
          "Job %d has no charges to refund: it has not run, or they are refunded already. Of an array that is no longer in the job history, name each task's own id."
              .formatted(made.getJobId()));
    }
    List<UsageSpan> spans = new Balances(transaction, charged).take(charged);
    if (spans.isEmpty()) {
      throw ApiErrors.precondition(
          "Job %d has nothing left to refund: earlier refunds gave back all that was charged for its days."
              .formatted(made.getJobId()));
    }
    Payer payer = spans.getLast().payer();
    made.setAccount(payer.account())
        .setUser(payer.user())
        .setCoreHours(hours(spans, Ranking.CPU))
        .setRguHours(hours(spans, Ranking.GPU));
    return spans;
  }

  private List<UsageSpan> ofAmount(Refund.Builder made) {
    if (made.getAccount().isEmpty()) {
      throw ApiErrors.invalid(
          "refund", "names nothing to refund. Give a jobId, or an account and an amount.");
    }
    made.setAccount(Names.account("refund.account", made.getAccount()));
    if (!made.getUser().isEmpty()) {
      Names.name("refund.user", made.getUser());
    }
    Ranges.real("refund.coreHours", made.getCoreHours(), 0, MAX_HOURS);
    Ranges.real("refund.rguHours", made.getRguHours(), 0, MAX_HOURS);
    if (made.getCoreHours() + made.getRguHours() == 0) {
      throw ApiErrors.invalid("refund", "gives nothing back. Give coreHours or rguHours.");
    }
    LocalDate date = transaction.dateOrToday("refund.date", made.getDate());
    if (date.isAfter(transaction.today())) {
      throw ApiErrors.invalid("refund.date", "has yet to come. Give the day on which it was used.");
    }
    made.setDate(date.toString());
    List<UsageSpan> spans = new ArrayList<>(taken(made, Ranking.CPU, made.getCoreHours()));
    spans.addAll(taken(made, Ranking.GPU, made.getRguHours()));
    return spans;
  }

  /**
   * Spreads the amount over the users of the account and its descendants, in proportion to their
   * charges on the refund's day. What that day cannot cover comes from the days before.
   */
  private List<UsageSpan> taken(Refund.Builder made, Ranking ranking, double hours) {
    Map<LocalDate, List<UsageSpan>> days = new TreeMap<>(Comparator.reverseOrder());
    transaction
        .sql(
            """
            SELECT account, user_name, ranking, from_millis, to_millis,
              (charged - refunded) * 1000 / (to_millis - from_millis),
              (charged - refunded) * 1000 / (to_millis - from_millis) * weighted / charged, day
            FROM daily_usage
            WHERE account = ANY (?::text[]) AND ? IN ('', user_name) AND ranking = ? AND day <= ?::date
              AND charged > greatest(refunded, 0) AND to_millis > from_millis
            """)
        .params(
            new AccountTable(transaction.jdbc()).subtree(made.getAccount()).toArray(String[]::new),
            made.getUser(),
            ranking.name(),
            made.getDate())
        .query(
            (ResultSet row) -> {
              days.computeIfAbsent(row.getObject(8, LocalDate.class), _ -> new ArrayList<>())
                  .add(UsageSpan.of(row));
            });
    List<UsageSpan> spans = new ArrayList<>();
    Balances balances =
        new Balances(transaction, days.values().stream().flatMap(List::stream).toList());
    double left = hours;
    for (List<UsageSpan> day : days.values()) {
      if (left > hours * ROUNDING) {
        double part = Math.min(1, left / hours(day, ranking));
        List<UsageSpan> taken = balances.take(day.stream().map(span -> span.times(part)).toList());
        spans.addAll(taken);
        left -= hours(taken, ranking);
      }
    }
    if (left > hours * ROUNDING) {
      throw ApiErrors.precondition(
          "Only %s %s-hours are charged to %s%s up to %s. Refund at most that."
              .formatted(
                  Ranges.text(hours - left),
                  ranking.unit(),
                  made.getUser().isEmpty() ? "" : made.getUser() + " in ",
                  made.getAccount(),
                  made.getDate()));
    }
    return spans;
  }

  /** Reduces refunds that now exceed the charges, because a correction has lowered those. */
  void trim(List<UsageSpan> givenBack) {
    for (UsageSpan span : givenBack) {
      transaction
          .sql(
              """
            SELECT account, user_name, ranking, from_millis, to_millis, rate, rate, refund
            FROM daily_usage d,
              LATERAL (SELECT (greatest(charged, 0) - refunded) * 1000 / nullif(to_millis - from_millis, 0) AS rate) AS excess,
              LATERAL (SELECT max(refund) AS refund FROM refund_spans r
                WHERE (r.account, r.user_name, r.ranking) = (d.account, d.user_name, d.ranking)) AS latest
            WHERE account = ? AND user_name = ? AND ranking = ? AND day BETWEEN ? AND ? AND rate < 0
            """)
          .params(
              span.payer().account(),
              span.payer().user(),
              span.payer().ranking().name(),
              transaction.programme().dayOf(span.fromMillis()),
              transaction.programme().dayOf(span.toMillis()))
          .query((row, _) -> Map.entry(row.getLong(8), UsageSpan.of(row)))
          .list()
          .forEach(excess -> store(excess.getKey(), List.of(excess.getValue().weighingAs(span))));
    }
  }

  private void store(long id, List<UsageSpan> spans) {
    Payer.columns(spans, UsageSpan::payer)
        .longs(UsageSpan::fromMillis)
        .longs(UsageSpan::toMillis)
        .doubles(UsageSpan::rate)
        .longs(_ -> id)
        .write(
            transaction.jdbc(),
            """
            INSERT INTO refund_spans (account, user_name, ranking, from_millis, to_millis, rate, refund)
            SELECT * FROM unnest(?::text[], ?::text[], ?::text[], ?::bigint[], ?::bigint[], ?::float8[], ?::bigint[])
            """);
    new DecayedUsageTable(transaction).refund(spans);
    DailyUsage days = new DailyUsage(transaction.programme());
    spans.forEach(days::refund);
    days.flush(transaction.jdbc());
  }

  private static double hours(List<UsageSpan> spans, Ranking ranking) {
    return spans.stream()
            .filter(span -> span.payer().ranking() == ranking)
            .mapToDouble(UsageSpan::seconds)
            .sum()
        / HOUR;
  }
}
