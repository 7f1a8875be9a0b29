package dev.allot.engine.model.accounts;

import java.util.Collection;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/** The cores and RGUs that an award entitles an account to hold on average during a period. */
public record Target(String account, long fromMillis, long toMillis, RankingAmounts rate) {
  public boolean isInForce(long millis) {
    return fromMillis <= millis && millis < toMillis;
  }

  /** The most that is awarded at once, and when that begins. */
  public record Peak(double rate, long fromMillis) {}

  /** The peak of those targets that have not ended at a time. */
  public static Peak peak(Collection<Target> targets, Ranking ranking, long sinceMillis) {
    SortedMap<Long, Double> steps = new TreeMap<>();
    for (Target target : targets) {
      if (target.toMillis > sinceMillis) {
        steps.merge(
            Math.max(target.fromMillis, sinceMillis), target.rate.get(ranking), Double::sum);
        steps.merge(target.toMillis, -target.rate.get(ranking), Double::sum);
      }
    }
    Peak peak = new Peak(0, sinceMillis);
    double rate = 0;
    for (Map.Entry<Long, Double> step : steps.entrySet()) {
      rate += step.getValue();
      peak = rate > peak.rate * (1 + 1e-9) ? new Peak(rate, step.getKey()) : peak;
    }
    return peak;
  }
}
