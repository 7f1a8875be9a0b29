package dev.allot.accounting.awards;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.protobuf.util.Timestamps;
import dev.allot.accounting.ledger.Payer;
import dev.allot.accounting.ledger.UnpricedGpus;
import dev.allot.accounting.store.AccountTable;
import dev.allot.accounting.store.Transaction;
import dev.allot.api.v1.Award;
import dev.allot.api.v1.AwardProgress;
import dev.allot.engine.model.accounts.AwardPeriod;
import dev.allot.engine.model.accounts.Ranking;
import dev.allot.mapping.accounts.AwardRates;
import java.sql.ResultSet;
import java.time.LocalDate;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Works out the progress of many awards with one query of the daily usage. */
final class ProgressReport {
  private static final int ROWS_PER_FETCH = 10_000;

  private record Key(String award, Ranking ranking) {}

  private final Transaction transaction;
  private final AccountTable tree;
  private final boolean detailed;
  private final Map<Key, AwardUsage> usages = new HashMap<>();
  private final ListMultimap<String, AwardRates> byAccount = ArrayListMultimap.create();

  /** Listed under the account that used them, and under each of its ancestors. */
  private final ListMultimap<String, UnpricedGpus.Use> unpriced = ArrayListMultimap.create();

  /** A detailed report breaks usage down by member and by day. */
  ProgressReport(Transaction transaction, boolean detailed) {
    this.transaction = transaction;
    this.tree = new AccountTable(transaction.jdbc());
    this.detailed = detailed;
  }

  List<AwardProgress> of(List<Award> awards) {
    if (awards.isEmpty()) {
      return List.of();
    }
    List<AwardRates> wanted = new AwardTable(transaction).withRates(awards);
    LocalDate ledgerBegan =
        transaction
            .sql("SELECT coalesce(min(day), ?) FROM daily_usage")
            .param(transaction.today())
            .query(LocalDate.class)
            .single();
    for (AwardRates rates : wanted) {
      Stream.of(Ranking.values())
          .filter(rates::gives)
          .forEach(
              ranking ->
                  usages.put(
                      new Key(rates.award().getName(), ranking),
                      new AwardUsage(
                          rates, ranking, transaction.nowMillis(), ledgerBegan, detailed)));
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
            .flatMap(name -> tree.subtree(name).stream())
            .distinct()
            .toArray(String[]::new);
    AwardTable awards = new AwardTable(transaction);
    awards
        .withRates(awards.of(accounts))
        .forEach(one -> byAccount.put(one.award().getAccount(), one));
    if (wanted.stream().anyMatch(one -> one.gives(Ranking.GPU))) {
      for (UnpricedGpus.Use use : new UnpricedGpus(transaction).in(accounts)) {
        tree.pathToRoot(use.account()).forEach(account -> unpriced.put(account, use));
      }
    }
    transaction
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

  /**
   * Counts a day's usage for the awards of the nearest account that has any in force, going up from
   * the payer's. Several awards share it in proportion to their targets.
   */
  private void divide(Payer payer, LocalDate day, double charged, double refunded) {
    Ranking ranking = payer.ranking();
    for (String account : tree.pathToRoot(payer.account())) {
      List<AwardRates> inForce =
          byAccount.get(account).stream()
              .filter(one -> one.covers(day) && one.gives(ranking))
              .toList();
      double total =
          inForce.size() > 1
              ? inForce.stream().mapToDouble(one -> one.rateOn(day, ranking)).sum()
              : 0;
      for (AwardRates rates : inForce) {
        double part = total > 0 ? rates.rateOn(day, ranking) / total : 1.0 / inForce.size();
        AwardUsage usage = usages.get(new Key(rates.award().getName(), ranking));
        if (usage != null) {
          usage.add(day, payer.user(), charged * part, refunded * part);
        }
      }
      if (!inForce.isEmpty()) {
        return;
      }
    }
  }

  private AwardProgress progress(AwardRates rates) {
    AwardPeriod period = rates.period();
    double elapsed =
        (double) (transaction.nowMillis() - period.fromMillis())
            / (double) (period.toMillis() - period.fromMillis());
    AwardProgress.Builder progress =
        AwardProgress.newBuilder()
            .setAward(rates.award())
            .setTime(Timestamps.fromMillis(transaction.nowMillis()))
            .setElapsed(Math.clamp(elapsed, 0, 1));
    String name = rates.award().getName();
    Optional.ofNullable(usages.get(new Key(name, Ranking.CPU)))
        .map(AwardUsage::progress)
        .ifPresent(progress::setCpu);
    unpriced.get(rates.award().getAccount()).stream()
        .filter(
            use ->
                rates.gives(Ranking.GPU)
                    && use.toMillis() > period.fromMillis()
                    && use.fromMillis() < period.toMillis())
        .flatMap(use -> use.types().stream())
        .distinct()
        .sorted()
        .forEachOrdered(progress::addUnpricedGpuTypes);
    Optional.ofNullable(usages.get(new Key(name, Ranking.GPU)))
        .filter(_ -> progress.getUnpricedGpuTypesCount() == 0)
        .map(AwardUsage::progress)
        .ifPresent(progress::setGpu);
    return progress.build();
  }
}
