package dev.allot.simulator.replay;

import dev.allot.engine.model.accounts.Association;
import dev.allot.engine.model.accounts.Ranking;
import dev.allot.engine.model.jobs.JobSpec;
import dev.allot.engine.priority.fairshare.FairShareRankings;
import dev.allot.engine.priority.fairshare.Ranks;
import java.util.List;

/** How an account's recent usage compares with its target, among the accounts that have work. */
public enum Standing {
  UNDER,
  OVER,
  /** Exactly on target, as an account is when no other has work. Also where there are none. */
  NEITHER;

  /** It is over if it, or an account above it, is. How its members divide it does not count. */
  static Standing of(FairShareRankings shares, JobSpec spec) {
    Association account = shares.accounts().account(spec.account());
    if (account == null) {
      return NEITHER;
    }
    List<Ranks.ShareStatus> levels = shares.of(Ranking.of(spec.request())).statuses(account);
    if (levels.stream().anyMatch(Ranks.ShareStatus::isOverTarget)) {
      return OVER;
    }
    return levels.stream().anyMatch(level -> level.used() < level.due()) ? UNDER : NEITHER;
  }
}
