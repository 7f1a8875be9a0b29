package dev.allot.accounting.ledger;

import dev.allot.accounting.books.Differences;
import dev.allot.accounting.books.Sitting;
import dev.allot.api.v1.Refund;
import dev.allot.engine.accounts.Ranking;
import dev.allot.platform.database.Records;
import dev.allot.platform.errors.ApiErrors;
import dev.allot.platform.fields.Names;
import dev.allot.platform.fields.Ranges;
import java.sql.ResultSet;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * Gives usage back for the time at which it was used, so that it has decayed as much as the charge.
 */
public record Refunds(Sitting sitting) {
  private static final double HOUR = 3600;
  private static final double MAX_HOURS = 1e12;
  private static final int MAX_REASON = 1000;
  private static final int MAX_REQUEST_ID = 128;

  public Refund make(Refund asked, String requestId) {
    Optional<Refund> earlier = earlier(asked, Names.text("requestId", requestId, MAX_REQUEST_ID));
    if (earlier.isPresent()) {
      return earlier.get();
    }
    String reason = Names.text("refund.reason", asked.getReason().strip(), MAX_REASON);
    if (reason.isEmpty()) {
      throw ApiErrors.invalid("refund.reason", "is missing. Say why, for the audit trail.");
    }
    Refund.Builder made = asked.toBuilder().clearId().setReason(reason);
    List<Span> spans = asked.getJobId() != 0 ? ofJob(made) : ofAmount(made);
    long id =
        sitting
            .jdbc()
            .sql(
                "INSERT INTO refunds (request_id, asked, made) VALUES (nullif(?, ''), ?, ?) RETURNING id")
            .params(requestId, asked.toByteArray(), made.build().toByteArray())
            .query(Long.class)
            .single();
    store(id, spans);
    sitting.audit(
        "usage.refund",
        made.getAccount(),
        made.getUser(),
        Differences.of(made.setId(id).clone().clearAccount().clearUser().clearReason().build()),
        reason);
    return made.build();
  }

  private Optional<Refund> earlier(Refund asked, String requestId) {
    return sitting
        .jdbc()
        .sql("SELECT id, asked, made FROM refunds WHERE request_id = ?")
        .param(requestId)
        .query(
            (row, _) -> {
              if (!Records.parse(Refund.parser(), row.getBytes(2)).equals(asked)) {
                throw ApiErrors.alreadyExists(
                    "This request id gave refund %d, which was another. Use a new request id."
                        .formatted(row.getLong(1)));
              }
              return Records.parse(Refund.parser(), row.getBytes(3)).toBuilder()
                  .setId(row.getLong(1))
                  .build();
            })
        .optional();
  }

  private List<Span> ofJob(Refund.Builder made) {
    if (!made.clone().clearJobId().clearReason().build().equals(Refund.getDefaultInstance())) {
      throw ApiErrors.invalid(
          "refund.jobId", "decides the account, user, amounts and date. Leave those out.");
    }
    List<Span> spans =
        sitting
            .jdbc()
            .sql(
                "UPDATE ledger SET refunded = true WHERE job = ? AND NOT refunded RETURNING "
                    + JdbcLedgerStore.SPAN)
            .param(made.getJobId())
            .query((row, _) -> Span.of(row))
            .list();
    if (spans.isEmpty()) {
      throw ApiErrors.precondition(
          "Job %d has no charges to refund: it has not run, or they are refunded already."
              .formatted(made.getJobId()));
    }
    Payer payer = spans.getLast().payer();
    made.setAccount(payer.account())
        .setUser(payer.user())
        .setCoreHours(hours(spans, Ranking.CPU))
        .setRguHours(hours(spans, Ranking.GPU));
    return spans;
  }

  private List<Span> ofAmount(Refund.Builder made) {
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
    LocalDate date = sitting.dateOrToday("refund.date", made.getDate());
    if (date.isAfter(sitting.today())) {
      throw ApiErrors.invalid("refund.date", "has yet to come. Give the day on which it was used.");
    }
    made.setDate(date.toString());
    List<Span> spans = new ArrayList<>(taken(made, Ranking.CPU, made.getCoreHours()));
    spans.addAll(taken(made, Ranking.GPU, made.getRguHours()));
    return spans;
  }

  /** Takes from the day's charges, alike from each user, and then from the days before. */
  private List<Span> taken(Refund.Builder made, Ranking ranking, double hours) {
    Map<LocalDate, List<Span>> days = new TreeMap<>(Comparator.reverseOrder());
    sitting
        .jdbc()
        .sql(
            """
            SELECT account, user_name, ranking, from_millis, to_millis,
              (charged - refunded) * 1000 / (to_millis - from_millis), day
            FROM daily_usage
            WHERE account = ? AND ? IN ('', user_name) AND ranking = ? AND day <= ?::date
              AND charged > refunded AND to_millis > from_millis
            """)
        .params(made.getAccount(), made.getUser(), ranking.name(), made.getDate())
        .query(
            (ResultSet row) -> {
              days.computeIfAbsent(row.getObject(7, LocalDate.class), _ -> new ArrayList<>())
                  .add(Span.of(row));
            });
    List<Span> spans = new ArrayList<>();
    double left = hours;
    for (List<Span> day : days.values()) {
      double used = hours(day, ranking);
      double part = Math.min(1, left / used);
      if (part > 0) {
        day.forEach(
            span ->
                spans.add(
                    new Span(
                        span.payer(), span.fromMillis(), span.toMillis(), span.rate() * part)));
        left -= used;
      }
    }
    if (left > hours * 1e-9) {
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

  private void store(long id, List<Span> spans) {
    Payer.columns(spans, Span::payer)
        .longs(Span::fromMillis)
        .longs(Span::toMillis)
        .doubles(Span::rate)
        .longs(_ -> id)
        .write(
            sitting.jdbc(),
            """
            INSERT INTO refund_spans (account, user_name, ranking, from_millis, to_millis, rate, refund)
            SELECT * FROM unnest(?::text[], ?::text[], ?::text[], ?::bigint[], ?::bigint[], ?::float8[], ?::bigint[])
            """);
    new RecentUsages(sitting).refund(spans);
    RollUp days = new RollUp(sitting.jdbc(), sitting.rules());
    spans.forEach(days::refund);
    days.flush();
  }

  private static double hours(List<Span> spans, Ranking ranking) {
    return spans.stream()
            .filter(span -> span.payer().ranking() == ranking)
            .mapToDouble(Span::seconds)
            .sum()
        / HOUR;
  }
}
