package dev.allot.engine.priority.fairshare;

import dev.allot.engine.model.accounts.Association;
import dev.allot.engine.model.accounts.Usage;
import java.util.Arrays;
import java.util.List;

/** The fair-share ranks of either CPU jobs or GPU jobs, at one moment. It is immutable. */
public final class Ranks {
  /**
   * A running job counts as if it had already held its resources for this long, so each start
   * lowers its owner's rank at once. It is the same for all jobs: counting time limits would punish
   * those who ask for too much time, and bend the shares that are delivered.
   */
  static final double RUNNING_SECONDS = 24 * 3600;

  /**
   * An association among the siblings that have work, itself included.
   *
   * @param due its part of their shares
   * @param used its part of their usage
   */
  public record ShareStatus(ShareRow row, double due, double used) {
    public boolean isOverTarget() {
      return isOver(due, used);
    }
  }

  /**
   * An association with its shares.
   *
   * @param parent the index of the account among whose children it is ranked
   */
  public record Level(Association association, int parent, double shares) {}

  final long millis;

  /** What had accrued beyond the accounts' own usage. */
  final List<Usage> fresh;

  private final RankingTree rankingTree;
  private final EffectiveShares shares;
  private final double[] raw;
  private final double[] running;
  private final double[] work;
  private final double[] counted;
  private final double[] factors;
  private final double[] workingShares;
  private final double[] workingUsage;

  /** Each association's figures include those of all below it. */
  Ranks(
      RankingTree rankingTree,
      FairTree tree,
      EffectiveShares shares,
      double[] raw,
      double[] running,
      double[] work,
      List<Usage> fresh,
      long millis) {

    this.rankingTree = rankingTree;
    this.shares = shares;
    this.raw = raw;
    this.running = running;
    this.work = work;
    this.fresh = fresh;
    this.millis = millis;
    counted = new double[raw.length];
    Arrays.setAll(counted, at -> raw[at] + running[at] * RUNNING_SECONDS);
    factors = tree.rank(shares, counted);
    workingShares = new double[raw.length];
    workingUsage = new double[raw.length];
    for (int at = 1; at < raw.length; at++) {
      if (work[at] > 0 && shares.sources[at] != ShareSource.PARENT) {
        workingShares[rankingTree.above[at]] += shares.shares[at];
        workingUsage[rankingTree.above[at]] += counted[at];
      }
    }
  }

  public double factor(Association user) {
    return factors[user.index()];
  }

  /** Whether it, or an account that it is in, has used more than its part. */
  public boolean isOverTarget(Association association) {
    for (int at = association.index(); at > 0; at = rankingTree.above[at]) {
      if (shares.sources[at] != ShareSource.PARENT && isOver(due(at), used(at))) {
        return true;
      }
    }
    return false;
  }

  /** The levels at which an association is ranked, from the top down. */
  public List<Level> levels(Association association) {
    return association.path().stream()
        .filter(step -> shares.sources[step.index()] != ShareSource.PARENT)
        .map(step -> new Level(step, rankingTree.above[step.index()], shares.shares[step.index()]))
        .toList();
  }

  /** The levels at which an association is ranked, from the top down. */
  public List<ShareStatus> statuses(Association association) {
    return association.path().stream()
        .filter(step -> shares.sources[step.index()] != ShareSource.PARENT)
        .map(step -> new ShareStatus(row(step), due(step.index()), used(step.index())))
        .toList();
  }

  public ShareRow row(Association association) {
    int at = association.index();
    boolean fromParent = shares.sources[at] == ShareSource.PARENT;
    double part = shares.part(fromParent ? rankingTree.above[at] : at);
    double used = at == 0 ? 1 : ratio(counted[at], counted[rankingTree.above[at]]);
    double target = 1;
    for (int step = at; step > 0; step = rankingTree.above[step]) {
      target *= shares.sources[step] == ShareSource.PARENT ? 1 : shares.part(step);
    }
    return new ShareRow(
        association,
        association.path().size(),
        shares.sources[at],
        at == 0 ? 0 : shares.shares[at],
        part,
        raw[at],
        ratio(raw[at], raw[0]),
        running[at],
        used,
        fromParent ? Double.POSITIVE_INFINITY : part == 0 ? 0 : part / used,
        factors[at],
        target);
  }

  private double due(int at) {
    double own = shares.shares[at];
    return ratio(own, workingShares[rankingTree.above[at]] + (work[at] > 0 ? 0 : own));
  }

  private double used(int at) {
    return ratio(
        counted[at], workingUsage[rankingTree.above[at]] + (work[at] > 0 ? 0 : counted[at]));
  }

  private static boolean isOver(double due, double used) {
    return due == 0 || used > due * 1.001;
  }

  private static double ratio(double part, double whole) {
    return whole > 0 ? part / whole : 0;
  }
}
