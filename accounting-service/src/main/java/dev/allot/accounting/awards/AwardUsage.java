package dev.allot.accounting.awards;

import dev.allot.api.v1.PriorUsage;
import dev.allot.api.v1.Progress;
import dev.allot.engine.model.accounts.AwardPeriod;
import dev.allot.engine.model.accounts.Ranking;
import dev.allot.engine.model.accounts.RankingAmounts;
import dev.allot.mapping.accounts.AwardRates;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Adds up one award's CPU or GPU usage, and compares it with the award's target. */
final class AwardUsage {
  private static final int RECENT_DAYS = 30;
  private static final long LEAST_RECENT_SECONDS = 3 * 86_400;

  private final AwardRates rates;
  private final AwardPeriod period;
  private final Ranking ranking;
  private final boolean detailed;
  private final double yearSeconds;
  private final double prior;

  /** Now, or the nearest moment of the period. */
  private final long untilMillis;

  private final long priorUntilMillis;
  private final LocalDate lastDay;
  private final LocalDate firstRecentDay;
  private final Map<String, Double> byMember = new HashMap<>();
  private final Map<LocalDate, Double> byDay = new HashMap<>();
  private double net;
  private double refunded;
  private double recent;

  /**
   * Starts with no usage.
   *
   * @param ledgerBegan the first day that the ledger covers
   * @param detailed whether to break the usage down by member and by day
   */
  AwardUsage(
      AwardRates rates, Ranking ranking, long nowMillis, LocalDate ledgerBegan, boolean detailed) {
    this.rates = rates;
    this.period = rates.period();
    this.ranking = ranking;
    this.detailed = detailed;
    yearSeconds = (double) period.yearMillis() / 1000;
    untilMillis = Math.clamp(nowMillis, period.fromMillis(), period.toMillis());
    lastDay =
        Collections.min(
            List.of(
                period.last(),
                LocalDate.ofInstant(Instant.ofEpochMilli(nowMillis), period.zone())));
    PriorUsage brought = rates.award().getPriorUsage();
    prior = new RankingAmounts(brought.getCoreYears(), brought.getRguYears()).get(ranking);
    LocalDate afterPrior =
        prior > 0 ? LocalDate.parse(brought.getThroughDate()).plusDays(1) : period.first();
    priorUntilMillis = Math.clamp(period.startOf(afterPrior), period.fromMillis(), untilMillis);
    firstRecentDay =
        Collections.max(
            List.of(period.first(), afterPrior, ledgerBegan, lastDay.minusDays(RECENT_DAYS - 1)));
  }

  /** Both amounts are in core-equivalent or RGU-equivalent seconds. */
  void add(LocalDate day, String user, double charged, double givenBack) {
    double seconds = charged - givenBack;
    net += seconds;
    refunded += givenBack;
    recent += day.isBefore(firstRecentDay) ? 0 : seconds;
    if (detailed) {
      byMember.merge(user, seconds, Double::sum);
      byDay.merge(day, seconds, Double::sum);
    }
  }

  Progress progress() {
    double used = prior + Math.max(0, net) / yearSeconds;
    double awarded = rates.awarded(ranking);
    double yearsLeft = years(untilMillis, period.toMillis());
    double recentYears = years(period.startOf(firstRecentDay), untilMillis);
    // The first hours after prior usage say less than the average so far does.
    double recentRate =
        recentYears * yearSeconds > (prior > 0 ? LEAST_RECENT_SECONDS : 0)
            ? Math.max(0, recent) / yearSeconds / recentYears
            : ratio(used, years(period.fromMillis(), untilMillis));
    Progress.Builder progress =
        Progress.newBuilder()
            .setAwarded(awarded)
            .setTargetToDate(rates.targetUntil(untilMillis, ranking))
            .setUsed(used)
            .setProjected(used + recentRate * yearsLeft)
            .setTargetRate(
                rates.rateOn(lastDay.isBefore(period.first()) ? period.first() : lastDay, ranking))
            .setRecentRate(recentRate)
            .setNeededRate(ratio(Math.max(0, awarded - used), yearsLeft))
            .setPrior(prior)
            .setRefunded(refunded / yearSeconds);
    if (detailed) {
      byMember.entrySet().stream()
          .sorted(
              Map.Entry.<String, Double>comparingByValue()
                  .reversed()
                  .thenComparing(Map.Entry.comparingByKey()))
          .forEachOrdered(
              member ->
                  progress
                      .addMembersBuilder()
                      .setUser(member.getKey())
                      .setUsed(Math.max(0, member.getValue()) / yearSeconds));
      addDays(progress);
    }
    return progress.build();
  }

  /** Prior usage is spread evenly over the days that it covers. */
  private void addDays(Progress.Builder progress) {
    double priorRate = ratio(prior, years(period.fromMillis(), priorUntilMillis));
    double used = 0;
    for (LocalDate day = period.first(); !day.isAfter(lastDay); day = day.plusDays(1)) {
      long from = period.startOf(day);
      long to = Math.min(period.startOf(day.plusDays(1)), untilMillis);
      double own =
          byDay.getOrDefault(day, 0.0) / yearSeconds
              + priorRate * years(from, Math.min(to, priorUntilMillis));
      used += own;
      progress
          .addDaysBuilder()
          .setDate(day.toString())
          .setRate(ratio(Math.max(0, own), years(from, to)))
          .setTargetRate(rates.rateOn(day, ranking))
          .setUsed(Math.max(0, used))
          .setTargetToDate(rates.targetUntil(to, ranking));
    }
  }

  private double years(long fromMillis, long toMillis) {
    return (double) Math.max(0, toMillis - fromMillis) / 1000 / yearSeconds;
  }

  private static double ratio(double amount, double years) {
    return years > 0 ? amount / years : 0;
  }
}
