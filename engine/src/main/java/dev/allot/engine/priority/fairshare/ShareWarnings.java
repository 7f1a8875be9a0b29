package dev.allot.engine.priority.fairshare;

import dev.allot.engine.model.accounts.Accounts;
import dev.allot.engine.model.accounts.Programme;
import dev.allot.engine.model.accounts.Ranking;
import dev.allot.engine.model.accounts.RankingAmounts;
import dev.allot.engine.model.accounts.Target;
import dev.allot.engine.model.jobs.Rank;
import dev.allot.engine.model.jobs.Reason;
import dev.allot.engine.model.policy.Partition;
import dev.allot.engine.model.policy.Policy;
import dev.allot.engine.model.resources.Node;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Finds settings and awards that undermine fair share. */
public final class ShareWarnings {
  private ShareWarnings() {}

  public static List<String> of(
      Policy policy, Accounts accounts, List<Node> nodes, long nowMillis) {
    List<String> warnings = new ArrayList<>();
    if (!accounts.areEnforced()) {
      return warnings;
    }
    Programme programme = accounts.programme();
    RankingAmounts capacity = programme.toAward(programme.tariff().capacity(nodes));
    for (Ranking ranking : Ranking.values()) {
      Target.Peak peak = Target.peak(accounts.targets(), ranking, nowMillis);
      if (!nodes.isEmpty() && peak.rate() > capacity.get(ranking) * 1.0001) {
        warnings.add(
            String.format(
                Locale.ROOT,
                "From %s the awards come to %,.1f %ss, and the cluster has %,.1f. Each will fall short in proportion.",
                Reason.time(peak.fromMillis()),
                peak.rate(),
                ranking.unit(),
                capacity.get(ranking)));
      }
    }
    if (policy.weights().fairShare() == 0) {
      warnings.add("The weight of fair share is 0, so shares do not order the queue.");
    }
    boolean capped =
        accounts.hasLimits() || policy.qos().stream().anyMatch(qos -> !qos.limits().isEmpty());
    for (Partition partition : policy.partitions()) {
      boolean outlasts = partition.maxSeconds() * 1000 > programme.decay().halfLifeMillis();
      if (outlasts && !capped && partition.rank().preemption() == Rank.Preemption.OFF) {
        warnings.add(
            "Jobs in partition %s may run for longer than the half-life, so whoever fills it while it is idle can keep it. Limit what a user may hold, or make such jobs preemptible."
                .formatted(partition.name()));
      }
    }
    return warnings;
  }
}
