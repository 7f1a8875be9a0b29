package dev.allot.engine.shares;

import dev.allot.engine.accounts.Ranking;
import dev.allot.engine.accounts.Tariff;
import dev.allot.engine.jobs.JobSpec;
import dev.allot.engine.policy.Partition;
import dev.allot.engine.policy.Policy;
import dev.allot.engine.policy.Qos;
import dev.allot.engine.resources.Resources;

/**
 * What a run costs for each second.
 *
 * @param equivalents what it holds, in the ranking's unit
 * @param usageFactor its QOS's
 */
public record Price(Ranking ranking, double equivalents, double usageFactor) {
  public static Price of(
      Policy policy, Tariff tariff, JobSpec spec, String partition, Resources held) {
    Ranking ranking = Ranking.of(spec.request());
    return new Price(
        ranking,
        policy
            .partition(partition)
            .map(Partition::billing)
            .map(billing -> billing.of(held, spec.request().licences()))
            .orElseGet(() -> tariff.equivalents(ranking, held)),
        policy.qos(spec.qos()).map(Qos::usageFactor).orElse(1.0));
  }

  public double rate() {
    return equivalents * usageFactor;
  }
}
