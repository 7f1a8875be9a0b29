package dev.allot.accounting.awards;

import dev.allot.api.v1.Award;
import dev.allot.engine.accounts.Amounts;
import dev.allot.engine.accounts.AwardPeriod;
import dev.allot.engine.accounts.Ranking;
import dev.allot.engine.accounts.Target;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.List;

/** A stored award as the rates that it comes to. */
public record Schedule(Award award, AwardPeriod period, List<Target> targets) {
  public static Schedule of(Award award, ZoneId zone) {
    AwardPeriod period =
        new AwardPeriod(
            LocalDate.parse(award.getStartDate()), LocalDate.parse(award.getEndDate()), zone);
    List<AwardPeriod.Amendment> amendments =
        award.getAmendmentsList().stream()
            .map(
                one ->
                    new AwardPeriod.Amendment(
                        LocalDate.parse(one.getDate()),
                        new Amounts(one.getFormerCoreYears(), one.getFormerRguYears())))
            .toList();
    return new Schedule(
        award, period, period.targets(award.getAccount(), totals(award), amendments));
  }

  static Amounts totals(Award award) {
    return new Amounts(award.getCoreYears(), award.getRguYears());
  }

  public double awarded(Ranking ranking) {
    return totals(award).get(ranking);
  }

  /** Whether it gives any of this, on any of its days. */
  public boolean gives(Ranking ranking) {
    return targets.stream().anyMatch(target -> target.rate().get(ranking) > 0);
  }

  public boolean covers(LocalDate day) {
    return !day.isBefore(period.first()) && !day.isAfter(period.last());
  }

  public double rateOn(LocalDate day, Ranking ranking) {
    long millis = period.startOf(day);
    return targets.stream()
        .filter(target -> target.isInForce(millis))
        .mapToDouble(target -> target.rate().get(ranking))
        .sum();
  }

  /** The target up to a time, in years of the unit. */
  public double targetUntil(long millis, Ranking ranking) {
    double sum = 0;
    for (Target target : targets) {
      sum +=
          target.rate().get(ranking)
              * (double)
                  (Math.clamp(millis, target.fromMillis(), target.toMillis())
                      - target.fromMillis());
    }
    return sum / (double) period.yearMillis();
  }
}
