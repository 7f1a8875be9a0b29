package dev.allot.mapping.accounts;

import dev.allot.api.v1.Award;
import dev.allot.engine.model.accounts.AwardPeriod;
import dev.allot.engine.model.accounts.Ranking;
import dev.allot.engine.model.accounts.RankingAmounts;
import dev.allot.engine.model.accounts.Target;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.List;

/**
 * An award with its targets: the steady rates of use at which it would be used up on its last day.
 */
public record AwardRates(Award award, AwardPeriod period, List<Target> targets) {
  public static AwardRates of(Award award, ZoneId zone) {
    AwardPeriod period =
        new AwardPeriod(
            LocalDate.parse(award.getStartDate()), LocalDate.parse(award.getEndDate()), zone);
    List<AwardPeriod.Amendment> amendments =
        award.getAmendmentsList().stream()
            .map(
                one ->
                    new AwardPeriod.Amendment(
                        LocalDate.parse(one.getDate()),
                        new RankingAmounts(one.getFormerCoreYears(), one.getFormerRguYears())))
            .toList();
    return new AwardRates(
        award, period, period.targets(award.getAccount(), totals(award), amendments));
  }

  public static RankingAmounts totals(Award award) {
    return new RankingAmounts(award.getCoreYears(), award.getRguYears());
  }

  public double awarded(Ranking ranking) {
    return totals(award).get(ranking);
  }

  /** Whether the award has a target for this kind of resource on any day. */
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

  /** The usage that the targets add up to by this time, in core-years or RGU-years. */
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
