package dev.allot.accounting.awards;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.protobuf.util.Timestamps;
import dev.allot.accounting.accounts.Tree;
import dev.allot.accounting.books.Sitting;
import dev.allot.accounting.ledger.Payer;
import dev.allot.accounting.ledger.UnpricedGpus;
import dev.allot.api.v1.Award;
import dev.allot.api.v1.AwardProgress;
import dev.allot.engine.accounts.AwardPeriod;
import dev.allot.engine.accounts.Ranking;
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

  private final Sitting sitting;
  private final Tree tree;
  private final boolean detailed;
  private final Map<Key, Tally> tallies = new HashMap<>();
  private final ListMultimap<String, Schedule> byAccount = ArrayListMultimap.create();

  /** By each account in or below which they were used. */
  private final ListMultimap<String, UnpricedGpus.Use> unpriced = ArrayListMultimap.create();

  /** A detailed report has members and days. */
  ProgressReport(Sitting sitting, boolean detailed) {
    this.sitting = sitting;
    this.tree = new Tree(sitting.jdbc());
    this.detailed = detailed;
  }

  List<AwardProgress> of(List<Award> awards) {
    if (awards.isEmpty()) {
      return List.of();
    }
    List<Schedule> wanted = new Awards(sitting).schedules(awards);
    LocalDate ledgerBegan =
        sitting
            .jdbc()
            .sql("SELECT coalesce(min(day), ?) FROM daily_usage")
            .param(sitting.today())
            .query(LocalDate.class)
            .single();
    for (Schedule schedule : wanted) {
      Stream.of(Ranking.values())
          .filter(schedule::gives)
          .forEach(
              ranking ->
                  tallies.put(
                      new Key(schedule.award().getName(), ranking),
                      new Tally(schedule, ranking, sitting.nowMillis(), ledgerBegan, detailed)));
    }
    count(wanted);
    return wanted.stream().map(this::progress).toList();
  }

  private void count(List<Schedule> wanted) {
    LocalDate first = Collections.min(wanted.stream().map(one -> one.period().first()).toList());
    LocalDate last = Collections.max(wanted.stream().map(one -> one.period().last()).toList());

    String[] accounts =
        wanted.stream()
            .map(one -> one.award().getAccount())
            .distinct()
            .flatMap(name -> tree.family(name).stream())
            .distinct()
            .toArray(String[]::new);
    Awards awards = new Awards(sitting);
    awards
        .schedules(awards.of(accounts))
        .forEach(one -> byAccount.put(one.award().getAccount(), one));
    if (wanted.stream().anyMatch(one -> one.gives(Ranking.GPU))) {
      for (UnpricedGpus.Use use : new UnpricedGpus(sitting).in(accounts)) {
        tree.lineage(use.account()).forEach(account -> unpriced.put(account, use));
      }
    }
    sitting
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
    for (String account : tree.lineage(payer.account())) {
      List<Schedule> inForce =
          byAccount.get(account).stream()
              .filter(one -> one.covers(day) && one.gives(ranking))
              .toList();
      double total =
          inForce.size() > 1
              ? inForce.stream().mapToDouble(one -> one.rateOn(day, ranking)).sum()
              : 0;
      for (Schedule schedule : inForce) {
        double part = total > 0 ? schedule.rateOn(day, ranking) / total : 1.0 / inForce.size();
        Tally tally = tallies.get(new Key(schedule.award().getName(), ranking));
        if (tally != null) {
          tally.add(day, payer.user(), charged * part, refunded * part);
        }
      }
      if (!inForce.isEmpty()) {
        return;
      }
    }
  }

  private AwardProgress progress(Schedule schedule) {
    AwardPeriod period = schedule.period();
    double elapsed =
        (double) (sitting.nowMillis() - period.fromMillis())
            / (double) (period.toMillis() - period.fromMillis());
    AwardProgress.Builder progress =
        AwardProgress.newBuilder()
            .setAward(schedule.award())
            .setTime(Timestamps.fromMillis(sitting.nowMillis()))
            .setElapsed(Math.clamp(elapsed, 0, 1));
    String name = schedule.award().getName();
    Optional.ofNullable(tallies.get(new Key(name, Ranking.CPU)))
        .map(Tally::progress)
        .ifPresent(progress::setCpu);
    unpriced.get(schedule.award().getAccount()).stream()
        .filter(
            use ->
                schedule.gives(Ranking.GPU)
                    && use.toMillis() > period.fromMillis()
                    && use.fromMillis() < period.toMillis())
        .flatMap(use -> use.types().stream())
        .distinct()
        .sorted()
        .forEachOrdered(progress::addUnpricedGpuTypes);
    Optional.ofNullable(tallies.get(new Key(name, Ranking.GPU)))
        .filter(_ -> progress.getUnpricedGpuTypesCount() == 0)
        .map(Tally::progress)
        .ifPresent(progress::setGpu);
    return progress.build();
  }
}
