package dev.allot.engine.explain;

import dev.allot.engine.Snapshot;
import dev.allot.engine.model.accounts.Accounts;
import dev.allot.engine.model.accounts.Association;
import dev.allot.engine.model.accounts.Ranking;
import dev.allot.engine.model.jobs.JobSpec;
import dev.allot.engine.model.jobs.Reason;
import dev.allot.engine.priority.fairshare.Ranks;
import dev.allot.engine.priority.fairshare.ShareSource;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * How much a job's owner and each account above them have used against their shares, as numbers and
 * as a sentence.
 *
 * @param levels from the top down; empty without accounts
 */
public record FairShareExplanation(List<Level> levels, String summary) {
  static final FairShareExplanation NONE = new FairShareExplanation(List.of(), "");

  /**
   * One level.
   *
   * @param recoveryMillis when it is back on target if it runs nothing more and its siblings take
   *     up what it leaves; 0 if it is on target, or has no shares
   */
  public record Level(Ranks.ShareStatus status, long recoveryMillis) {}

  static FairShareExplanation of(Snapshot snapshot, JobSpec spec, long nowMillis) {
    Accounts accounts = snapshot.accounts();
    Association association = accounts.member(spec.account(), spec.owner());
    if (!accounts.areEnforced()) {
      return NONE;
    } else if (association == null) {
      return new FairShareExplanation(
          List.of(), "Its owner is not in account %s, so it ranks last.".formatted(spec.account()));
    }
    if (snapshot.policy().weights().fairShare() == 0) {
      return new FairShareExplanation(List.of(), "Fair share does not order the queue here.");
    }
    Ranking ranking = Ranking.of(spec.request());
    Ranks ranks = snapshot.shares().of(ranking);
    List<Level> levels =
        ranks.statuses(association).stream()
            .map(status -> new Level(status, recovery(accounts, status, nowMillis)))
            .toList();
    String factor =
        String.format(
            Locale.ROOT,
            "Its fair-share factor for %s jobs is %.3f, where 1 is the best. ",
            ranking,
            ranks.factor(association));
    return new FairShareExplanation(levels, factor + words(levels));
  }

  Optional<Level> overTarget() {
    return levels.stream().filter(level -> level.status().isOverTarget()).findFirst();
  }

  private static long recovery(Accounts accounts, Ranks.ShareStatus status, long nowMillis) {
    if (!status.isOverTarget() || status.due() == 0) {
      return 0;
    }
    double halvings = StrictMath.log(status.used() / status.due()) / StrictMath.log(2);
    return nowMillis + Math.round(halvings * accounts.programme().decay().halfLifeMillis());
  }

  /**
   * The highest level decides, so a light user in a busy account is told that it is the account.
   */
  private static String words(List<Level> levels) {
    List<Level> over = levels.stream().filter(level -> level.status().isOverTarget()).toList();
    if (over.isEmpty()) {
      return "Its owner and their account are at or under target. The figures compare each with its siblings that have jobs.";
    }
    Level first = over.getFirst();
    Ranks.ShareStatus status = first.status();
    String who = status.row().association().label();
    if (status.due() == 0) {
      return "It ranks last because %s has %s."
          .formatted(
              who, status.row().source() == ShareSource.LAPSED ? "no award in force" : "no shares");
    }
    boolean ownerIsLight =
        over.stream().noneMatch(level -> level.status().row().association().isUser());
    return String.format(
        Locale.ROOT,
        "What lowers it is %s, which has had %.1f%% of the recent usage of its siblings with jobs, against a target of %.1f%%.%s If it runs nothing more, it is back on target at about %s.",
        who,
        100 * status.used(),
        100 * status.due(),
        ownerIsLight ? " The owner's own use within it is not over target." : "",
        Reason.time(first.recoveryMillis()));
  }
}
