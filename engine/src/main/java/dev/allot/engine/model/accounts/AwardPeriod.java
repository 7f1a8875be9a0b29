package dev.allot.engine.model.accounts;

import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;

/**
 * The period of an award, from midnight to midnight in the site's time zone. Its year runs from its
 * first day to the same date a year later. So 100 core-years over one year are 100 cores, whether
 * or not there is a leap day.
 */
public record AwardPeriod(LocalDate first, LocalDate last, ZoneId zone) {
  /** From this day on, the award's totals were no longer these. */
  public record Amendment(LocalDate day, RankingAmounts formerYears) {}

  public long fromMillis() {
    return startOf(first);
  }

  public long toMillis() {
    return startOf(last.plusDays(1));
  }

  public long yearMillis() {
    return startOf(first.plusYears(1)) - fromMillis();
  }

  public long startOf(LocalDate day) {
    return day.atStartOfDay(zone).toInstant().toEpochMilli();
  }

  /**
   * The rates that add up to the award. After an amendment, what is left of the new totals is
   * spread over the rest of the period.
   *
   * @param years the totals after the last amendment
   * @param amendments in the order of their days
   */
  public List<Target> targets(String account, RankingAmounts years, List<Amendment> amendments) {
    List<Target> targets = new ArrayList<>();
    RankingAmounts given = RankingAmounts.NONE;
    long from = fromMillis();
    for (int i = 0; i <= amendments.size(); i++) {
      boolean isLast = i == amendments.size();
      long to =
          isLast ? toMillis() : Math.clamp(startOf(amendments.get(i).day()), from, toMillis());
      if (to > from) {
        RankingAmounts total = isLast ? years : amendments.get(i).formerYears();
        RankingAmounts rate =
            new RankingAmounts(
                    Math.max(0, total.cpu() - given.cpu()), Math.max(0, total.gpu() - given.gpu()))
                .times((double) yearMillis() / (toMillis() - from));
        targets.add(new Target(account, from, to, rate));
        given = given.plus(rate.times((double) (to - from) / yearMillis()));
        from = to;
      }
    }
    return targets;
  }
}
