package dev.allot.accounting.awards;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.protobuf.util.Timestamps;
import dev.allot.accounting.ledger.Payer;
import dev.allot.accounting.ledger.UnpricedGpus;
import dev.allot.accounting.store.AccountTree;
import dev.allot.accounting.store.Transaction;
import dev.allot.api.v1.Award;
import dev.allot.api.v1.AwardProgress;
import dev.allot.engine.model.accounts.AwardPeriod;
import dev.allot.engine.model.accounts.Ranking;
import java.sql.ResultSet;
import java.time.LocalDate;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Works out the progress of any number of awards from one pass over usage by day. */
final class ProgressReport {
  private static final int ROWS_PER_FETCH = 10_000;

  private record Key(String award, Ranking ranking) {}

  private final Transaction transaction;
  private final AccountTree accountTree;
  private final boolean detailed;
  private final Map<Key, AwardUsage> tallies = new HashMap<>();
  private final ListMultimap<String, AwardRates> byAccount = ArrayListMultimap.create();

  /** By each account in or below which they were used. */
  private final ListMultimap<String, UnpricedGpus.Use> unpriced = ArrayListMultimap.create();

  /** A detailed report has members and days. */
  ProgressReport(Transaction transaction, boolean detailed) {
    this.transaction = transaction;
    this.accountTree = new AccountTree(transaction.jdbc());
    this.detailed = detailed;
  }

  List<AwardProgress> of(List<Award> awards) {
    if (awards.isEmpty()) {
      return List.of();
    }
    List<AwardRates> wanted = new AwardTable(transaction).schedules(awards);
    LocalDate ledgerBegan =
        transaction
            .jdbc()
            .sql("SELECT coalesce(min(day), ?) FROM daily_usage")
            .param(transaction.today())
            .query(LocalDate.class)
            .single();
    for (AwardRates awardRates : wanted) {
      Stream.of(Ranking.values())
          .filter(awardRates::gives)
          .forEach(
              ranking ->
                  tallies.put(
                      new Key(awardRates.award().getName(), ranking),
                      new AwardUsage(
                          awardRates, ranking, transaction.nowMillis(), ledgerBegan, detailed)));
    }
    count(wanted);
    return wanted.stream().map(this::progress).toList();
  }

  private void count(List<AwardRates> wanted) {
    LocalDate first = Collections.min(wanted.stream().map(one -> one.period().first()).toList());
    LocalDate last = Collections.max(wanted.stream().map(one -> one.period().last()).toList());

    String[] accounts =
        wanted.stream()
            .map(one -> one.award().getAccount())
            .distinct()
            .flatMap(name -> accountTree.family(name).stream())
            .distinct()
            .toArray(String[]::new);
    AwardTable awards = new AwardTable(transaction);
    awards
        .schedules(awards.of(accounts))
        .forEach(one -> byAccount.put(one.award().getAccount(), one));
    if (wanted.stream().anyMatch(one -> one.gives(Ranking.GPU))) {
      for (UnpricedGpus.Use use : new UnpricedGpus(transaction).in(accounts)) {
        accountTree.lineage(use.account()).forEach(account -> unpriced.put(account, use));
      }
    }
    transaction
        .jdbc()
        .sql(
            """
            SELECT account, CASE WHEN ? THEN user_name ELSE '' END, ranking, day, sum(charged), sum(refunded)
            FROM daily_usage WHERE account = ANY (?::text[]) AND day BETWEEN ? AND ?
            GROUP BY 1, 2, 3, 4
            """)
        .params(detailed, accounts, first, last)
        .withFetchSize(ROWS_PER_FETCH)
        .query(
            (ResultSet row) ->
                divide(
                    Payer.of(row),
                    row.getObject(4, LocalDate.class),
                    row.getDouble(5),
                    row.getDouble(6)));
  }

  /** A day's usage goes to the nearest account that has awards of its kind on that day. */
  private void divide(Payer payer, LocalDate day, double charged, double refunded) {
    Ranking ranking = payer.ranking();
    for (String account : accountTree.lineage(payer.account())) {
      List<AwardRates> inForce =
          byAccount.get(account).stream()
              .filter(one -> one.covers(day) && one.gives(ranking))
              .toList();
      double total =
          inForce.size() > 1
              ? inForce.stream().mapToDouble(one -> one.rateOn(day, ranking)).sum()
              : 0;
      for (AwardRates awardRates : inForce) {
        double part = total > 0 ? awardRates.rateOn(day, ranking) / total : 1.0 / inForce.size();
        AwardUsage awardUsage = tallies.get(new Key(awardRates.award().getName(), ranking));
        if (awardUsage != null) {
          awardUsage.add(day, payer.user(), charged * part, refunded * part);
        }
      }
      if (!inForce.isEmpty()) {
        return;
      }
    }
  }

  private AwardProgress progress(AwardRates awardRates) {
    AwardPeriod period = awardRates.period();
    double elapsed =
        (double) (transaction.nowMillis() - period.fromMillis())
            / (double) (period.toMillis() - period.fromMillis());
    AwardProgress.Builder progress =
        AwardProgress.newBuilder()
            .setAward(awardRates.award())
            .setTime(Timestamps.fromMillis(transaction.nowMillis()))
            .setElapsed(Math.clamp(elapsed, 0, 1));
    String name = awardRates.award().getName();
    Optional.ofNullable(tallies.get(new Key(name, Ranking.CPU)))
        .map(AwardUsage::progress)
        .ifPresent(progress::setCpu);
    unpriced.get(awardRates.award().getAccount()).stream()
        .filter(
            use ->
                awardRates.gives(Ranking.GPU)
                    && use.toMillis() > period.fromMillis()
                    && use.fromMillis() < period.toMillis())
        .flatMap(use -> use.types().stream())
        .distinct()
        .sorted()
        .forEachOrdered(progress::addUnpricedGpuTypes);
    Optional.ofNullable(tallies.get(new Key(name, Ranking.GPU)))
        .filter(_ -> progress.getUnpricedGpuTypesCount() == 0)
        .map(AwardUsage::progress)
        .ifPresent(progress::setGpu);
    return progress.build();
  }
}
