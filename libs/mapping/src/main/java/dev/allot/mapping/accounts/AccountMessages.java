package dev.allot.mapping.accounts;

import com.google.protobuf.util.Durations;
import com.google.protobuf.util.Timestamps;
import dev.allot.api.internal.v1.AccountTree;
import dev.allot.engine.model.accounts.Account;
import dev.allot.engine.model.accounts.Accounts;
import dev.allot.engine.model.accounts.Decay;
import dev.allot.engine.model.accounts.Member;
import dev.allot.engine.model.accounts.Programme;
import dev.allot.engine.model.accounts.RankingAmounts;
import dev.allot.engine.model.accounts.Target;
import dev.allot.engine.model.accounts.Tariff;
import dev.allot.engine.model.accounts.Terms;
import dev.allot.engine.model.accounts.Usage;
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
                        terms.computeIfAbsent(one.getTerms(), AccountMessages::terms)))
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
        ResourceMessages.limits(given.getPerJob()),
        ResourceMessages.limits(given.getPerUser()),
        ResourceMessages.limits(given.getTotal()));
  }
}
