package dev.allot.engine.priority.fairshare;

import dev.allot.engine.model.accounts.Ranking;
import dev.allot.engine.model.accounts.Tariff;
import dev.allot.engine.model.jobs.JobSpec;
import dev.allot.engine.model.policy.Partition;
import dev.allot.engine.model.policy.Policy;
import dev.allot.engine.model.policy.Qos;
import dev.allot.engine.model.resources.Request;
import dev.allot.engine.model.resources.Resources;
import org.jspecify.annotations.Nullable;

/**
 * What a run costs for each second.
 *
 * @param equivalents what it holds in the ranking's unit, as awards count it; if it is unpriced,
 *     only what its cores and memory come to
 * @param weight what it counts as in the ranks, where its partition's billing weights decide
 * @param unpriced whether it holds GPUs that have no RGU value, and is charged once they have
 * @param usageFactor its QOS's
 */
public record Price(
    Ranking ranking, double equivalents, double weight, boolean unpriced, double usageFactor) {
  public static Price of(
      Policy policy, Tariff tariff, JobSpec spec, String partition, Resources booked) {
    Resources held = chargeable(policy, spec, partition, booked);
    Ranking ranking = Ranking.of(spec.request());
    double equivalents = tariff.equivalents(ranking, held);
    boolean unpriced = ranking == Ranking.GPU && !tariff.unpriced(held).isEmpty();
    return new Price(
        ranking,
        unpriced
            ? tariff.equivalents(
                ranking, Resources.of(held.get(Resources.CPU), held.get(Resources.MEMORY)))
            : equivalents,
        policy
            .partition(partition)
            .map(Partition::billing)
            .map(billing -> billing.of(held, spec.request().licences()))
            .orElse(equivalents),
        unpriced,
        policy.qos(spec.qos()).map(Qos::usageFactor).orElse(1.0));
  }

  /**
   * What a run counts for by its partition's billing weights, rounded down; null if that has none.
   */
  public static @Nullable Long billing(
      Policy policy, JobSpec spec, String partition, Resources booked) {
    return policy
        .partition(partition)
        .map(Partition::billing)
        .map(
            billing ->
                (long)
                    (billing.of(
                            chargeable(policy, spec, partition, booked), spec.request().licences())
                        + 1e-9))
        .orElse(null);
  }

  private static Resources chargeable(
      Policy policy, JobSpec spec, String partition, Resources booked) {
    return keepsMemory(policy, spec.request(), partition)
        ? booked
        : booked.plus(Resources.MEMORY, -booked.get(Resources.MEMORY));
  }

  /**
   * A job that states no memory gets its CPUs' share, which keeps no more from others than they do.
   */
  private static boolean keepsMemory(Policy policy, Request request, String partition) {
    return !request.memory().equals(Request.Memory.UNSTATED)
        || policy
            .partition(partition)
            .map(own -> own.sharing().applyTo(request))
            .orElse(request)
            .exclusive();
  }

  Price times(double factor) {
    return new Price(ranking, equivalents * factor, weight * factor, unpriced, usageFactor);
  }

  /** What each second adds to the usage by which jobs are ranked. */
  public double rate() {
    return weight * usageFactor;
  }
}
