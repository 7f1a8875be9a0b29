package dev.allot.scheduler.store;

import com.google.protobuf.util.Durations;
import com.google.protobuf.util.Timestamps;
import dev.allot.api.internal.v1.AccountTree;
import dev.allot.api.internal.v1.Charge;
import dev.allot.api.internal.v1.Spent;
import dev.allot.api.v1.Terms;
import dev.allot.engine.model.accounts.Holder;
import dev.allot.engine.model.policy.Policy;
import dev.allot.engine.model.resources.Limits;
import dev.allot.engine.model.resources.Resources;
import dev.allot.engine.queue.eligibility.Footprint;
import dev.allot.mapping.ResourceMessages;
import dev.allot.scheduler.commit.Outbox;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Counts the charges that still wait in the outbox against budgets, for a new leader, since no
 * report of the accounting service has them.
 */
final class UndeliveredSpending {
  private static final int PAGE = 10_000;

  private UndeliveredSpending() {}

  /**
   * The tree with those charges among what was spent. A site with no budget is spared the reading.
   */
  static AccountTree addedTo(AccountTree tree, Policy policy, JdbcOutbox outbox) {
    if (!hasBudgets(tree, policy)) {
      return tree;
    }
    Map<Holder, Resources> sums = new HashMap<>();
    for (List<Outbox.Entry> page = outbox.after(0, PAGE);
        !page.isEmpty();
        page = outbox.after(page.getLast().id(), PAGE)) {
      page.forEach(entry -> add(entry.charge(), sums));
    }
    AccountTree.Builder whole = tree.toBuilder();
    sums.forEach(
        (holder, seconds) -> {
          Spent.Builder spent =
              whole
                  .addSpentBuilder()
                  .setQos(holder.qos())
                  .setAccount(holder.account())
                  .setUser(holder.user())
                  .setPartition(holder.partition());
          seconds.forEach(
              (name, amount) ->
                  spent
                      .putSeconds(name, Math.max(0, amount))
                      .putDecayedSeconds(name, Math.max(0, amount)));
        });
    return whole.build();
  }

  private static boolean hasBudgets(AccountTree tree, Policy policy) {
    return policy.qos().stream().anyMatch(qos -> !qos.limits().of(Limits.Kind.BUDGET).isEmpty())
        || tree.getAccountsList().stream().anyMatch(account -> account.getTerms().hasBudget())
        || tree.getMembersList().stream()
            .anyMatch(
                member ->
                    member.getTerms().hasBudget()
                        || member.getPartitionsMap().values().stream().anyMatch(Terms::hasBudget));
  }

  private static void add(Charge charge, Map<Holder, Resources> sums) {
    Resources held =
        ResourceMessages.resources(charge.getHeld())
            .plus(Limits.NODES, charge.getNodes())
            .plus(Limits.BILLING, charge.getBilling())
            .plus(Limits.RUNNING, 1);
    for (Map.Entry<String, Long> licence : charge.getLicencesMap().entrySet()) {
      held = held.plus(Limits.LICENCE + licence.getKey(), licence.getValue());
    }
    Resources seconds =
        new Footprint(held, List.of())
            .over(
                Durations.toSecondsAsDouble(
                        Timestamps.between(charge.getFromTime(), charge.getToTime()))
                    * charge.getUsageFactor());
    sums.merge(
        new Holder("", charge.getAccount(), charge.getUser(), charge.getPartition()),
        seconds,
        Resources::plus);
    Stream.of(charge.getQos(), charge.getPartitionQos())
        .filter(qos -> !qos.isEmpty())
        .distinct()
        .forEach(qos -> sums.merge(Holder.ofQos(qos), seconds, Resources::plus));
  }
}
