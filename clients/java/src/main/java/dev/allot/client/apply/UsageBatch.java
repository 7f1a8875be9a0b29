package dev.allot.client.apply;

import dev.allot.api.v1.AccountChange;
import dev.allot.api.v1.ListSharesRequest;
import dev.allot.api.v1.Ranking;
import dev.allot.api.v1.RecentUsage;
import dev.allot.client.AccountsClient;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Applies all RecentUsage documents in one call. */
record UsageBatch(List<Document> documents, AccountsClient client, Consumer<String> warnings)
    implements ApplyStep {
  @Override
  public String subject() {
    return "the usage";
  }

  @Override
  public List<ApplyOutcome> preview() {
    Map<List<String>, Double> cpu = present(Ranking.RANKING_CPU);
    Map<List<String>, Double> gpu = present(Ranking.RANKING_GPU);
    List<ApplyOutcome> outcomes = new ArrayList<>();
    for (Document document : documents) {
      RecentUsage usage = (RecentUsage) document.message();
      List<String> lines = new ArrayList<>();
      if (usage.hasCpu()) {
        lines.add(
            SettingDiff.line(
                "cpu",
                Math.round(cpu.getOrDefault(payer(usage), 0.0)),
                Math.round(usage.getCpu())));
      }
      if (usage.hasGpu()) {
        lines.add(
            SettingDiff.line(
                "gpu",
                Math.round(gpu.getOrDefault(payer(usage), 0.0)),
                Math.round(usage.getGpu())));
      }
      outcomes.add(new ApplyOutcome(ApplyOutcome.Verb.SET, document.title(), lines));
    }
    return outcomes;
  }

  /** Usage is often of people who have since left, so theirs draws a warning and stops nothing. */
  @Override
  public List<ApplyOutcome> send() {

    Set<List<String>> members =
        client.members(List.of(), List.of()).stream()
            .map(member -> List.of(member.getAccount(), member.getUser()))
            .collect(Collectors.toSet());
    List<AccountChange> changes = new ArrayList<>();
    List<ApplyOutcome> outcomes = new ArrayList<>();
    for (Document document : documents) {
      RecentUsage usage = (RecentUsage) document.message();
      if (usage.getUser().isEmpty() || members.contains(payer(usage))) {
        changes.add(AccountChange.newBuilder().setSetRecentUsage(usage).build());
        outcomes.add(new ApplyOutcome(ApplyOutcome.Verb.SET, document.title(), List.of()));
      } else {
        warnings.accept(
            document.place()
                + ": "
                + document.title()
                + " is left out; add the user to the account first");
      }
    }
    client.change(changes);
    return outcomes;
  }

  private Map<List<String>, Double> present(Ranking ranking) {
    Map<List<String>, Double> seconds = new HashMap<>();
    client
        .shares(ListSharesRequest.newBuilder().setRanking(ranking).build())
        .getRowsList()
        .forEach(row -> seconds.put(List.of(row.getAccount(), row.getUser()), row.getRawUsage()));
    return seconds;
  }

  private static List<String> payer(RecentUsage usage) {
    return List.of(usage.getAccount().toLowerCase(Locale.ROOT), usage.getUser());
  }
}
