package dev.allot.engine.priority.fairshare;

import dev.allot.engine.model.accounts.Accounts;
import dev.allot.engine.model.accounts.Association;
import dev.allot.engine.model.accounts.Decay;
import dev.allot.engine.model.accounts.Ranking;
import dev.allot.engine.model.accounts.RankingAmounts;
import dev.allot.engine.model.accounts.Usage;
import dev.allot.engine.model.jobs.JobSpec;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Tracks which associations have jobs, and how much they have used since the accounting service
 * last reported, for either CPU jobs or GPU jobs.
 */
final class UsageTracker {
  /** Ranks that only time has changed are kept this long. */
  private static final long KEPT_MILLIS = 10_000;

  /** Rates are summed in whole millionths, so that adding and taking away leaves no dust. */
  private static final double GRAIN = 1e-6;

  private record Key(String account, String user) {}

  private static final class Live {
    long jobs;
    long grains;
    double seconds;
    long sinceMillis;

    /** Who pays under the present tree, once that has been looked up. */
    @Nullable Association association;
  }

  private final Ranking ranking;
  private final Map<Key, Live> live = new LinkedHashMap<>();
  private RankingTree rankingTree = new RankingTree(Accounts.NONE);
  private FairTree tree = new FairTree(rankingTree);

  private @Nullable EffectiveShares shares;
  private @Nullable Ranks ranks;
  private double capacity;
  private long edgeMillis;

  UsageTracker(Ranking ranking) {
    this.ranking = ranking;
  }

  /** The new tree has all that was used until now. */
  void use(RankingTree next, long nowMillis) {
    rankingTree = next;
    tree = new FairTree(next);
    live.values().removeIf(one -> one.jobs == 0);
    for (Live one : live.values()) {
      one.seconds = 0;
      one.sinceMillis = nowMillis;
      one.association = null;
    }
    shares = null;
    ranks = null;
  }

  /** Goes on from another's ranks, which are of the same tree and the same jobs. */
  void adopt(RankingTree same, Ranks other, double sameCapacity) {
    use(same, other.millis);
    for (Usage usage : other.fresh) {
      Live one = live.computeIfAbsent(new Key(usage.account(), usage.user()), _ -> new Live());
      one.seconds = usage.seconds().get(ranking);
      one.sinceMillis = other.millis;
    }

    ranks = other;
    capacity = sameCapacity;
    edgeMillis = same.accounts.edgeAfter(other.millis);
  }

  void add(JobSpec spec, int jobs, double rate, long nowMillis) {
    Key key = new Key(spec.account(), spec.owner());
    Live one = live.computeIfAbsent(key, _ -> new Live());
    if (rate != 0) {
      one.seconds = secondsAt(one, nowMillis);
      one.sinceMillis = nowMillis;
      one.grains += (long) Math.rint(rate / GRAIN);
      ranks = null;
    }
    if ((one.jobs == 0) != (one.jobs + jobs == 0)) {
      shares = null;
      ranks = null;
    }
    one.jobs += jobs;
    if (one.jobs == 0 && one.seconds == 0) {
      live.remove(key);
    }
  }

  /** The ranks, if nothing has happened that they do not know of. */
  @Nullable Ranks settled() {
    return ranks;
  }

  Ranks at(double presentCapacity, long nowMillis) {
    if (presentCapacity != capacity || nowMillis >= edgeMillis) {
      capacity = presentCapacity;
      edgeMillis = rankingTree.accounts.edgeAfter(nowMillis);
      shares = null;
      ranks = null;
    }
    if (ranks == null || (nowMillis - ranks.millis >= KEPT_MILLIS && !live.isEmpty())) {
      ranks = rank(nowMillis);
    }
    return ranks;
  }

  private Ranks rank(long nowMillis) {
    Accounts accounts = rankingTree.accounts;
    double decayed =
        accounts.programme().decay().over(Math.max(0, nowMillis - accounts.usageMillis()));
    double[] raw = new double[rankingTree.size()];
    Arrays.setAll(raw, at -> accounts.usage(at, ranking) * decayed);
    double[] running = new double[rankingTree.size()];
    double[] work = new double[rankingTree.size()];
    List<Usage> fresh = new ArrayList<>();
    live.forEach(
        (key, one) -> {
          if (one.association == null) {
            one.association = accounts.payer(key.account(), key.user());
          }
          Association association = one.association;
          if (association != null) {
            double seconds = secondsAt(one, nowMillis);
            raw[association.index()] += seconds;
            running[association.index()] += one.grains * GRAIN;
            work[association.index()] += (double) one.jobs;
            fresh.add(new Usage(key.account(), key.user(), RankingAmounts.of(ranking, seconds)));
          }
        });
    List.of(raw, running, work).forEach(rankingTree::rollUp);
    if (shares == null) {
      shares = new EffectiveShares(rankingTree, ranking, capacity, work, nowMillis);
      edgeMillis = accounts.edgeAfter(nowMillis);
    }
    return new Ranks(rankingTree, tree, shares, raw, running, work, fresh, nowMillis);
  }

  private double secondsAt(Live one, long millis) {
    if (!rankingTree.accounts.areEnforced() || millis <= one.sinceMillis) {
      return one.seconds;
    }
    Decay decay = rankingTree.accounts.programme().decay();
    double left = one.seconds * decay.over(millis - one.sinceMillis);
    return one.grains == 0
        ? left
        : left + one.grains * GRAIN * decay.accrued(one.sinceMillis, millis, millis);
  }
}
