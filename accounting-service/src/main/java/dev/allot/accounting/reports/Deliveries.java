package dev.allot.accounting.reports;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import com.google.common.collect.Range;
import com.google.common.collect.RangeMap;
import com.google.common.collect.TreeRangeMap;
import dev.allot.accounting.awards.AwardTable;
import dev.allot.accounting.store.AccountTable;
import dev.allot.accounting.store.ProgrammeState;
import dev.allot.accounting.store.Transaction;
import dev.allot.api.v1.PriorUsage;
import dev.allot.engine.model.accounts.AwardPeriod;
import dev.allot.engine.model.accounts.Ranking;
import dev.allot.engine.model.accounts.RankingAmounts;
import dev.allot.mapping.accounts.AwardRates;
import java.sql.ResultSet;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * What each account with awards was due and was charged, by month and in whole days. Usage counts
 * for the nearest account that has an award on its day.
 */
final class Deliveries {
  /** Standings are told apart at so much above or below the target. */
  private static final double MARGIN = 0.1;

  private static final String QUERY =
      """
      SELECT holder, width_bucket(day, :days::date[]) AS month, ranking, sum(charged - refunded)
      FROM daily_usage
      JOIN unnest(:users::text[], :rankings::text[], :holders::text[], :firsts::date[], :lasts::date[])
        AS claim (account, ranking, holder, first_day, last_day) USING (account, ranking)
      WHERE day BETWEEN first_day AND last_day AND day BETWEEN :first AND :last
      GROUP BY 1, 2, 3
      """;

  /** Whose award an account's usage counts for on some days. */
  private record Claim(
      String account, Ranking ranking, String holder, LocalDate first, LocalDate last) {}

  record Key(String account, int month, Ranking ranking) {}

  /** In core-equivalent or RGU-equivalent seconds. */
  record Figures(double awarded, double delivered) {
    Figures plus(Figures other) {
      return new Figures(awarded + other.awarded, delivered + other.delivered);
    }

    String standing() {
      return delivered < awarded * (1 - MARGIN)
          ? "under target"
          : delivered > awarded * (1 + MARGIN) ? "over target" : "on target";
    }
  }

  final long fromMillis;
  final long toMillis;
  final Map<Key, Figures> figures = new HashMap<>();
  private final ProgrammeState programme;
  private final List<Months.Part> parts;
  private final List<Claim> claims = new ArrayList<>();

  Deliveries(Question question) {
    Transaction transaction = question.transaction();
    programme = transaction.programme();
    LocalDate first = programme.dayOf(question.sinceMillis());
    LocalDate last = programme.dayOf(question.untilMillis() - 1);
    fromMillis = programme.startOf(first);
    toMillis = Math.min(transaction.nowMillis(), programme.startOf(last.plusDays(1)));
    parts = new Months(programme.zone()).parts(transaction, fromMillis, toMillis);
    if (parts.isEmpty()) {
      return;
    }
    List<AwardRates> awards = new AwardTable(transaction).between(first, last);
    awards.forEach(this::addDue);
    claim(question.tree(), awards);
    question
        .sql(QUERY)
        .param("first", first)
        .param("last", last)
        .param(
            "days",
            parts.stream()
                .map(part -> programme.dayOf(part.fromMillis()).toString())
                .toArray(String[]::new))
        .param("users", of(Claim::account))
        .param("rankings", of(Claim::ranking))
        .param("holders", of(Claim::holder))
        .param("firsts", of(Claim::first))
        .param("lasts", of(Claim::last))
        .query(
            (ResultSet row) ->
                add(
                    new Key(
                        row.getString(1),
                        parts.get(row.getInt(2) - 1).month(),
                        Ranking.valueOf(row.getString(3))),
                    0,
                    row.getDouble(4)));
  }

  /** For each account and month, how the award that it then counted for stood. */
  Map<Key, String> standings() {
    Map<Key, String> standings = new HashMap<>();
    for (Claim claim : claims) {
      for (Months.Part part : parts) {
        Figures held = figures.get(new Key(claim.holder, part.month(), claim.ranking));
        if (held != null
            && overlap(
                    part, programme.startOf(claim.first), programme.startOf(claim.last.plusDays(1)))
                > 0) {
          standings.put(new Key(claim.account, part.month(), claim.ranking), held.standing());
        }
      }
    }
    return standings;
  }

  /**
   * What an award says was used before the ledger is spread evenly over the days that it covers.
   */
  private void addDue(AwardRates rates) {
    AwardPeriod period = rates.period();
    PriorUsage prior = rates.award().getPriorUsage();
    long priorUntil =
        prior.getThroughDate().isEmpty()
            ? period.fromMillis()
            : period.startOf(LocalDate.parse(prior.getThroughDate()).plusDays(1));
    for (Ranking ranking : Stream.of(Ranking.values()).filter(rates::gives).toList()) {
      double priorRate =
          priorUntil > period.fromMillis()
              ? new RankingAmounts(prior.getCoreYears(), prior.getRguYears()).get(ranking)
                  * (double) period.yearMillis()
                  / (double) (priorUntil - period.fromMillis())
              : 0;
      for (Months.Part part : parts) {
        if (overlap(part, period.fromMillis(), period.toMillis()) > 0) {
          add(
              new Key(rates.award().getAccount(), part.month(), ranking),
              rates.targets().stream()
                  .mapToDouble(
                      target ->
                          target.rate().get(ranking)
                              * overlap(part, target.fromMillis(), target.toMillis()))
                  .sum(),
              priorRate * overlap(part, period.fromMillis(), priorUntil));
        }
      }
    }
  }

  private void claim(AccountTable tree, List<AwardRates> awards) {
    ListMultimap<String, AwardRates> byAccount =
        Multimaps.index(awards, rates -> rates.award().getAccount());
    for (String account : tree.subtree(AccountTable.ROOT)) {
      for (Ranking ranking : Ranking.values()) {
        RangeMap<LocalDate, String> holders = TreeRangeMap.create();
        tree.pathToRoot(account).reversed().stream()
            .flatMap(above -> byAccount.get(above).stream())
            .filter(rates -> rates.gives(ranking))
            .forEachOrdered(
                rates ->
                    holders.put(
                        Range.closedOpen(rates.period().first(), rates.period().last().plusDays(1)),
                        rates.award().getAccount()));
        holders
            .asMapOfRanges()
            .forEach(
                (days, holder) ->
                    claims.add(
                        new Claim(
                            account,
                            ranking,
                            holder,
                            days.lowerEndpoint(),
                            days.upperEndpoint().minusDays(1))));
      }
    }
  }

  private void add(Key key, double awarded, double delivered) {
    figures.merge(key, new Figures(awarded, delivered), Figures::plus);
  }

  private String[] of(Function<Claim, Object> column) {
    return claims.stream().map(column).map(Object::toString).toArray(String[]::new);
  }

  /** In seconds. */
  private static double overlap(Months.Part part, long from, long to) {
    return (double) Math.max(0, Math.min(part.toMillis(), to) - Math.max(part.fromMillis(), from))
        / 1000;
  }
}
