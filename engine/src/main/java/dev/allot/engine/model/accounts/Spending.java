package dev.allot.engine.model.accounts;

import dev.allot.engine.model.resources.Resources;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * What has been spent of budgets, in resource-seconds. It is immutable.
 *
 * @param byHolder what the accounting service has reported
 * @param recent what was charged since
 */
public record Spending(Map<Holder, Spent> byHolder, Map<Holder, Resources> recent) {
  public static final Spending NONE = new Spending(Map.of(), Map.of());

  /** One holder's, in full and as it has decayed. */
  public record Spent(Resources all, Resources decayed) {
    public static final Spent NONE = new Spent(Resources.NONE, Resources.NONE);

    public Spent plus(Spent other) {
      return new Spent(all.plus(other.all), decayed.plus(other.decayed));
    }
  }

  /** Adds what each member has spent in each partition to the holders that it counts for. */
  public static Spending of(Map<Holder, Spent> reported, Accounts accounts) {
    Map<Holder, Spent> sums = new HashMap<>();
    reported.forEach(
        (holder, spent) ->
            (holder.isQos()
                    ? List.of(holder)
                    : accounts.holders(holder.account(), holder.user(), holder.partition()))
                .forEach(counted -> sums.merge(counted, spent, Spent::plus)));
    return new Spending(Collections.unmodifiableMap(sums), Map.of());
  }

  public long of(Holder holder, String resource, boolean decays) {
    Spent spent = byHolder.getOrDefault(holder, Spent.NONE);
    return (decays ? spent.decayed : spent.all).get(resource)
        + recent.getOrDefault(holder, Resources.NONE).get(resource);
  }
}
