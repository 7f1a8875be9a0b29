package dev.allot.engine.priority.fairshare;

import dev.allot.engine.model.accounts.Accounts;
import dev.allot.engine.model.accounts.Association;
import dev.allot.engine.model.accounts.Ranking;
import dev.allot.engine.model.jobs.JobSpec;
import java.util.AbstractList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The fair-share ranks of CPU jobs and of GPU jobs, with the accounts from which they were
 * calculated.
 */
public record FairShareRankings(Accounts accounts, Ranks cpu, Ranks gpu) {
  /** Everyone's factor while there are no accounts. */
  public static final double EVEN = 0.5;

  public Ranks of(Ranking ranking) {
    return ranking == Ranking.CPU ? cpu : gpu;
  }

  /** A job whose owner is not in its account comes last. */
  public double factor(JobSpec spec) {
    return factor(accounts.member(spec.account(), spec.owner()), Ranking.of(spec.request()));
  }

  public double factor(@Nullable Association member, Ranking ranking) {
    if (!accounts.areEnforced()) {
      return EVEN;
    }
    return member == null ? 0 : of(ranking).factor(member);
  }

  public boolean isOverTarget(JobSpec spec) {
    Association association = accounts.member(spec.account(), spec.owner());
    return accounts.areEnforced()
        && association != null
        && of(Ranking.of(spec.request())).isOverTarget(association);
  }

  /**
   * In the order of the associations, each made when it is read. Empty while there are no accounts.
   */
  public List<ShareRow> rows(Ranking ranking) {
    return new AbstractList<>() {
      @Override
      public ShareRow get(int index) {
        return of(ranking).row(accounts.associations().get(index));
      }

      @Override
      public int size() {
        return accounts.areEnforced() ? accounts.associations().size() : 0;
      }
    };
  }
}
