package dev.allot.accounting.ledger;

import dev.allot.api.v1.Quantities;
import dev.allot.engine.model.accounts.Ranking;
import dev.allot.engine.model.accounts.Tariff;
import dev.allot.engine.model.resources.Resources;
import java.util.Map;

/**
 * What one run held for one interval. Job, attempt and interval identify it.
 *
 * @param sign 1 for a charge, and -1 for time given back
 * @param weight what it counts as in the ranks
 * @param unpriced whether it held GPUs that have no RGU value. Its equivalents then leave its GPUs
 *     out.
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
    double usageFactor) {

  UsageSpan span() {
    return new UsageSpan(
        new Payer(account, user, ranking),
        fromMillis,
        toMillis,
        sign * equivalents * usageFactor,
        sign * weight * usageFactor);
  }

  /** All but its CPUs and memory. */
  static Resources gpus(Quantities held) {
    Resources resources = Resources.NONE.plus(Resources.GPU, held.getGpus());
    for (Map.Entry<String, Long> other : held.getOthersMap().entrySet()) {
      resources = resources.plus(other.getKey(), other.getValue());
    }
    return resources;
  }

  /** With its GPUs counted, if they were not and the tariff has a value for each. */
  LedgerEntry pricedBy(Tariff tariff) {
    return unpriced && tariff.unpriced(gpus(held)).isEmpty()
        ? new LedgerEntry(
            job,
            attempt,
            interval,
            user,
            account,
            partition,
            held,
            fromMillis,
            toMillis,
            sign,
            qos,
            ranking,
            Math.max(equivalents, tariff.equivalents(ranking, gpus(held))),
            weight,
            false,
            usageFactor)
        : this;
  }

  /** The same holding and price for another time. */
  LedgerEntry during(int first, long from, long to) {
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
        equivalents,
        weight,
        unpriced,
        usageFactor);
  }
}
