package dev.allot.engine.explain;

import dev.allot.engine.Snapshot;
import dev.allot.engine.model.accounts.Association;
import dev.allot.engine.model.accounts.Holder;
import dev.allot.engine.model.accounts.Terms;
import dev.allot.engine.model.policy.Qos;
import dev.allot.engine.model.resources.Limits;
import dev.allot.engine.queue.eligibility.Limit;
import dev.allot.engine.queue.eligibility.LimitCounts;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Reads off a snapshot how much is left of each budget. */
public final class Budgets {
  /** One resource of a budget. All amounts are in resource-seconds. */
  public record Standing(Limit limit, long spent, long promised) {}

  private Budgets() {}

  /** Those of QOS, and then those of accounts and members in the order of the tree. */
  public static List<Standing> of(Snapshot snapshot) {
    List<Limit> budgets = new ArrayList<>();
    snapshot
        .policy()
        .qos()
        .forEach(
            qos ->
                add(
                    budgets,
                    Holder.ofQos(qos.name()),
                    qos.limits(),
                    qos.has(Qos.Flag.BUDGET_DECAYS)));
    for (Association association :
        snapshot.accounts().hasLimits()
            ? snapshot.accounts().associations()
            : List.<Association>of()) {
      Stream.concat(Stream.of(""), association.partitions().stream().sorted())
          .forEach(
              partition -> {
                Terms terms = association.termsIn(partition);
                add(budgets, association.holderIn(partition), terms.limits(), terms.budgetDecays());
              });
    }
    LimitCounts counts = new LimitCounts(snapshot.policy(), snapshot.accounts());
    if (!budgets.isEmpty()) {
      counts.report(snapshot.memory().spending(), 0);
      snapshot
          .jobs()
          .visit(
              0,
              Long.MAX_VALUE,
              false,
              job -> {
                if (job.state().holdsNodes()) {
                  counts.change(null, job);
                }
                return true;
              });
    }
    return budgets.stream()
        .map(limit -> new Standing(limit, counts.spent(limit), counts.held(limit)))
        .toList();
  }

  private static void add(List<Limit> budgets, Holder holder, Limits limits, boolean decays) {
    limits
        .of(Limits.Kind.BUDGET)
        .forEach(
            (resource, amount) ->
                budgets.add(
                    new Limit(holder, Limits.Kind.BUDGET, resource, amount, decays, false)));
  }
}
