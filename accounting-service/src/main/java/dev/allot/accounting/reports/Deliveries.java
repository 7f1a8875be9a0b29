package dev.allot.accounting.reports;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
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
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What each account with awards was due and was charged, by month and in whole days. Usage counts
 * for the nearest account that has an award on its day.
 */
final class Deliveries {
  /** Standings are told apart at so much above or below the target. */
  private static final double MARGIN = 0.1;

  private static final String BY_DAY =
      """
      SELECT holder, month, ranking, sum(charged - refunded)
      FROM daily_usage
      JOIN unnest(:users::text[], :rankings::text[], :holders::text[], :months::int[], :firsts::date[], :lasts::date[])
        AS claim (account, ranking, holder, month, first_day, last_day) USING (account, ranking)
      WHERE day BETWEEN first_day AND last_day AND day BETWEEN :first AND :last
      GROUP BY 1, 2, 3
      """;
  private static final String BY_MONTH =
      "SELECT account, month, sum(cores) AS cpu, sum(rgus) AS gpu FROM monthly_usage WHERE month = ANY (:months::int[]) GROUP BY 1, 2";

  /** Whose award an account's usage counts for on some days of one month. */
  private record Claim(Key key, String holder, LocalDate first, LocalDate last, boolean isSummed) {}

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
    addWholeMonths(question);
    addDays(question);
  }

  /** For each account and month, how the award that it then counted for stood. */
  Map<Key, String> standings() {
    Map<Key, String> standings = new HashMap<>();
    for (Claim claim : claims) {
      Figures held = figures.get(new Key(claim.holder, claim.key.month, claim.key.ranking));
      if (held != null) {
        standings.put(claim.key, held.standing());
      }
    }
    return standings;
  }

  private void addWholeMonths(Question question) {
    Map<Key, String> holders =
        claims.stream()
            .filter(Claim::isSummed)
            .collect(Collectors.toMap(Claim::key, Claim::holder));
    question
        .sql(BY_MONTH)
        .param("months", holders.keySet().stream().mapToInt(Key::month).distinct().toArray())
        .query(
            (ResultSet row) -> {
              for (Ranking ranking : Ranking.values()) {
                String holder =
                    holders.get(new Key(row.getString("account"), row.getInt("month"), ranking));
                if (holder != null) {
                  add(
                      new Key(holder, row.getInt("month"), ranking),
                      0,
                      row.getDouble(ranking.name()));
                }
              }
            });
  }

  private void addDays(Question question) {
    List<Claim> rest = claims.stream().filter(claim -> !claim.isSummed).toList();
    if (rest.isEmpty()) {
      return;
    }
    Function<Function<Claim, Object>, String[]> column =
        value -> rest.stream().map(value).map(Object::toString).toArray(String[]::new);
    question
        .sql(BY_DAY)
        .param("first", Collections.min(Lists.transform(rest, Claim::first)))
        .param("last", Collections.max(Lists.transform(rest, Claim::last)))
        .param("users", column.apply(claim -> claim.key.account))
        .param("rankings", column.apply(claim -> claim.key.ranking))
        .param("holders", column.apply(Claim::holder))
        .param("months", column.apply(claim -> claim.key.month))
        .param("firsts", column.apply(Claim::first))
        .param("lasts", column.apply(Claim::last))
        .query(
            (ResultSet row) ->
                add(
                    new Key(row.getString(1), row.getInt(2), Ranking.valueOf(row.getString(3))),
                    0,
                    row.getDouble(4)));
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
                    parts.forEach(
                        part ->
                            claim(new Key(account, part.month(), ranking), holder, days, part)));
      }
    }
  }

  private void claim(Key key, String holder, Range<LocalDate> days, Months.Part part) {
    Range<LocalDate> month =
        Range.closedOpen(
            programme.dayOf(part.fromMillis()), programme.dayOf(part.toMillis() - 1).plusDays(1));
    if (days.isConnected(month) && !days.intersection(month).isEmpty()) {
      Range<LocalDate> both = days.intersection(month);
      claims.add(
          new Claim(
              key,
              holder,
              both.lowerEndpoint(),
              both.upperEndpoint().minusDays(1),
              part.summed() && both.equals(month)));
    }
  }

  private void add(Key key, double awarded, double delivered) {
    figures.merge(key, new Figures(awarded, delivered), Figures::plus);
  }

  /** In seconds. */
  private static double overlap(Months.Part part, long from, long to) {
    return (double) Math.max(0, Math.min(part.toMillis(), to) - Math.max(part.fromMillis(), from))
        / 1000;
  }
}
