package dev.allot.accounting.ledger;

import dev.allot.api.v1.Quantities;
import dev.allot.engine.model.accounts.Ranking;
import dev.allot.engine.model.accounts.Tariff;
import dev.allot.engine.model.resources.Limits;
import dev.allot.engine.model.resources.Resources;
import dev.allot.mapping.ResourceMessages;
import java.util.Map;

/**
 * The resources that one run held for one interval, and their price. The job, attempt and interval
 * identify it.
 *
 * @param sign 1 for a charge, or -1 for a correction of time that was charged but not used
 * @param equivalents its size in core-equivalents or RGU-equivalents
 * @param weight its size for fair share, which a partition's billing weights can change
 * @param unpriced whether it held GPUs that have no RGU value, which its equivalents then leave out
 */
public record LedgerEntry(
    long job,
    int attempt,
    int interval,
    String user,
    String account,
    String partition,
    Quantities held,
    long fromMillis,
    long toMillis,
    int sign,
    String qos,
    Ranking ranking,
    double equivalents,
    double weight,
    boolean unpriced,
    double usageFactor,
    Counted counted) {
  /** What budgets count besides what it held, which has its licences among its other resources. */
  public record Counted(String partitionQos, int nodes, long billing) {}

  /** Each resource that budgets count, by the engine's names. */
  Resources budgeted() {
    return ResourceMessages.resources(held)
        .plus(Limits.NODES, counted.nodes)
        .plus(Limits.BILLING, counted.billing)
        .plus(Limits.RUNNING, 1);
  }

  UsageSpan span() {
    return new UsageSpan(
        new Payer(account, user, ranking),
        fromMillis,
        toMillis,
        sign * equivalents * usageFactor,
        sign * weight * usageFactor);
  }

  /** The GPUs and other resources that were held, without CPUs and memory. */
  static Resources gpus(Quantities held) {
    Resources resources = Resources.NONE.plus(Resources.GPU, held.getGpus());
    for (Map.Entry<String, Long> other : held.getOthersMap().entrySet()) {
      resources = resources.plus(other.getKey(), other.getValue());
    }
    return resources;
  }

  /** Adds the price of GPUs that had none, if the tariff now has a value for each. */
  LedgerEntry pricedBy(Tariff tariff) {
    if (!unpriced || !tariff.unpriced(gpus(held)).isEmpty()) {
      return this;
    }
    double priced = Math.max(equivalents, tariff.equivalents(ranking, gpus(held)));
    return with(interval, fromMillis, toMillis, priced, false);
  }

  /** The same resources and price for another interval. */
  LedgerEntry during(int first, long from, long to) {
    return with(first, from, to, equivalents, unpriced);
  }

  private LedgerEntry with(int first, long from, long to, double price, boolean isUnpriced) {
    return new LedgerEntry(
        job,
        attempt,
        first,
        user,
        account,
        partition,
        held,
        from,
        to,
        sign,
        qos,
        ranking,
        price,
        weight,
        isUnpriced,
        usageFactor,
        counted);
  }
}
