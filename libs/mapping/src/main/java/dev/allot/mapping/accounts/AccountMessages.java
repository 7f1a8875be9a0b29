package dev.allot.mapping.accounts;

import com.google.common.collect.Maps;
import com.google.protobuf.util.Durations;
import com.google.protobuf.util.Timestamps;
import dev.allot.api.internal.v1.AccountTree;
import dev.allot.engine.events.Event;
import dev.allot.engine.model.accounts.Account;
import dev.allot.engine.model.accounts.Accounts;
import dev.allot.engine.model.accounts.Decay;
import dev.allot.engine.model.accounts.Holder;
import dev.allot.engine.model.accounts.Member;
import dev.allot.engine.model.accounts.Programme;
import dev.allot.engine.model.accounts.RankingAmounts;
import dev.allot.engine.model.accounts.Spending;
import dev.allot.engine.model.accounts.Target;
import dev.allot.engine.model.accounts.Tariff;
import dev.allot.engine.model.accounts.Terms;
import dev.allot.engine.model.accounts.Usage;
import dev.allot.mapping.LimitMessages;
import dev.allot.mapping.ResourceMessages;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/** Makes the engine's accounts from accounting's tree, which accounting has checked. */
public final class AccountMessages {
  private AccountMessages() {}

  public static Accounts read(AccountTree tree) {
    // Most members have the same terms as many others.
    Map<dev.allot.api.v1.Terms, Terms> terms = new HashMap<>();
    return new Accounts(
        programme(tree.getProgramme()),
        tree.getAccountsList().stream()
            .map(
                one ->
                    new Account(
                        one.getName(),
                        one.getParent(),
                        terms.computeIfAbsent(one.getTerms(), AccountMessages::terms),
                        one.getAwardOnly(),
                        Set.copyOf(one.getCoordinatorsList())))
            .toList(),
        tree.getMembersList().stream()
            .map(
                one ->
                    new Member(
                        one.getAccount(),
                        one.getUser(),
                        one.getIsDefault(),
                        terms.computeIfAbsent(one.getTerms(), AccountMessages::terms),
                        Map.copyOf(
                            Maps.transformValues(one.getPartitionsMap(), AccountMessages::terms)),
                        one.getOnlyThesePartitions()))
            .toList(),
        tree.getTargetsList().stream()
            .map(
                one ->
                    new Target(
                        one.getAccount(),
                        Timestamps.toMillis(one.getFromTime()),
                        Timestamps.toMillis(one.getToTime()),
                        new RankingAmounts(one.getCores(), one.getRgus())))
            .toList(),
        tree.getUsageList().stream()
            .map(
                one ->
                    new Usage(
                        one.getAccount(),
                        one.getUser(),
                        new RankingAmounts(one.getCpu(), one.getGpu())))
            .toList(),
        Timestamps.toMillis(tree.getTime()));
  }

  /** The tree with what has been spent of its budgets. */
  public static Event.SetAccounts event(AccountTree tree, long countedMillis) {
    Accounts accounts = read(tree);
    Map<Holder, Spending.Spent> reported = new HashMap<>();
    tree.getSpentList()
        .forEach(
            one ->
                reported.merge(
                    new Holder(one.getQos(), one.getAccount(), one.getUser(), one.getPartition()),
                    new Spending.Spent(
                        ResourceMessages.resources(one.getSecondsMap()),
                        ResourceMessages.resources(one.getDecayedSecondsMap())),
                    Spending.Spent::plus));
    return new Event.SetAccounts(accounts, Spending.of(reported, accounts), countedMillis);
  }

  private static Programme programme(dev.allot.api.v1.Programme given) {
    return new Programme(
        new Decay(Durations.toMillis(given.getHalfLife())),
        new Tariff(
            given.getMemoryMibPerCore(),
            given.getCoresPerRgu(),
            given.getMemoryMibPerRgu(),
            Map.copyOf(given.getRgusMap()),
            given.getDefaultRgus()),
        new RankingAmounts(given.getCores(), given.getTotalRgus()));
  }

  private static Terms terms(dev.allot.api.v1.Terms given) {
    return new Terms(
        given.hasShares() ? given.getShares() : 1,
        given.getSharesFromParent(),
        Set.copyOf(given.getQosList()),
        given.getDefaultQos(),
        given.getMaxTime().getSeconds(),
        LimitMessages.read(given),
        given.getBudgetDecays());
  }
}
