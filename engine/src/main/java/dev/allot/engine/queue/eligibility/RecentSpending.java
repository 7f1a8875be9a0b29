package dev.allot.engine.queue.eligibility;

import dev.allot.engine.model.accounts.Holder;
import dev.allot.engine.model.accounts.Spending;
import dev.allot.engine.model.resources.Resources;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What has been spent of budgets: what the accounting service last reported, and what was charged
 * since.
 */
final class RecentSpending {
  /** Charges are kept apart by the time at which they were made, in steps of this length. */
  private static final long STEP_MILLIS = 1000;

  private final NavigableMap<Long, Map<Holder, Resources>> charges = new TreeMap<>();
  private final Map<Holder, Resources> recent = new HashMap<>();
  private Map<Holder, Spending.Spent> byHolder = Map.of();
  private @Nullable Spending frozen;

  /**
   * Starts from a report that has every charge made before a time. A later one may count twice
   * until the next report, which errs on the safe side.
   */
  void report(Spending reported, long countedMillis) {
    charges.headMap(countedMillis / STEP_MILLIS).clear();
    byHolder = reported.byHolder();
    recent.clear();
    recent.putAll(reported.recent());
    frozen = reported;
    charges.values().forEach(step -> step.forEach(this::count));
  }

  void charge(Holder holder, Resources seconds, long nowMillis) {
    charges
        .computeIfAbsent(nowMillis / STEP_MILLIS, _ -> new HashMap<>())
        .merge(holder, seconds, Resources::plus);
    count(holder, seconds);
  }

  private void count(Holder holder, Resources seconds) {
    recent.merge(holder, seconds, Resources::plus);
    frozen = null;
  }

  long of(Limit budget) {
    return Math.max(
        0, new Spending(byHolder, recent).of(budget.holder(), budget.resource(), budget.decays()));
  }

  Spending snapshot() {
    if (frozen == null) {
      frozen = new Spending(byHolder, Map.copyOf(recent));
    }
    return frozen;
  }
}
