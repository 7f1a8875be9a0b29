package dev.allot.engine.priority.fairshare;

import dev.allot.engine.model.accounts.Association;
import dev.allot.engine.model.accounts.Ranking;
import dev.allot.engine.model.accounts.Target;
import java.util.Arrays;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/**
 * The shares that each association has among its siblings at one moment.
 *
 * <p>While no award is in force, these are the shares that administrators set. Otherwise an account
 * has what was awarded to it and to the accounts below it. The rest of the cluster is divided among
 * the accounts that have jobs and no award. Within an award, the shares that were set still apply.
 */
final class EffectiveShares {
  /** Rapid Access keeps this part of the cluster however much is awarded. */
  static final double LEAST_LEFT = 0.01;

  /** An idle Rapid Access account has what it would get if it had work. */
  final double[] shares;

  /** The same without such accounts, which take nothing from their siblings. */
  private final double[] taken;

  private final double[] takenBelow;
  final ShareSource[] sources;
  private final RankingTree tree;

  /** An association's work is its own or, for an account, that of all below it. */
  EffectiveShares(
      RankingTree tree, Ranking ranking, double capacity, double[] work, long nowMillis) {
    this.tree = tree;
    int size = tree.size();
    shares = new double[size];
    sources = new ShareSource[size];
    double[] awards = new double[size];
    double[] anyAwards = new double[size];
    for (Target target : tree.accounts.targets()) {
      Association association = tree.accounts.account(target.account());
      if (association != null && target.isInForce(nowMillis)) {
        awards[association.index()] += target.rate().get(ranking);
        anyAwards[association.index()] += target.rate().cpu() + target.rate().gpu();
      }
    }
    tree.rollUp(anyAwards);
    for (Association association : tree.associations) {
      int at = association.index();
      boolean lapsed =
          !association.isUser() && association.account().awardOnly() && anyAwards[at] == 0;
      boolean fromParent =
          association.terms().fromParent() && (association.isUser() || !tree.isRanked(at));
      sources[at] = lapsed ? ShareSource.LAPSED : fromParent ? ShareSource.PARENT : ShareSource.SET;
      shares[at] = sources[at] == ShareSource.SET ? (double) association.terms().shares() : 0;
    }
    taken = shares.clone();
    double awarded = Arrays.stream(awards).sum();
    if (awarded > 0) {
      award(awards, Math.max(capacity - awarded, LEAST_LEFT * Math.max(capacity, awarded)), work);
    }
    takenBelow = new double[size];
    for (int at = 1; at < size; at++) {
      takenBelow[tree.above[at]] += taken[at];
    }
  }

  /** An association's part of its siblings' shares. */
  double part(int at) {
    double all = at == 0 ? 0 : takenBelow[tree.above[at]] + shares[at] - taken[at];
    return all > 0 ? shares[at] / all : 0;
  }

  /**
   * The account out of whose part each association is served, or -1 for one that only groups
   * others. Without an award that is the highest with users or coordinators, so a project gains
   * nothing by adding sub-accounts.
   */
  private int[] funders(double[] awards) {
    int[] funders = new int[tree.size()];
    for (int at = 1; at < funders.length; at++) {
      int above = tree.above[at];
      Association association = tree.associations.get(at);
      if (association.isUser()) {
        funders[at] = funders[above];
      } else if (awards[at] > 0 || sources[at] == ShareSource.LAPSED) {
        funders[at] = at;
      } else if (funders[above] > 0 || awards[0] > 0) {
        funders[at] = funders[above];
      } else {
        boolean isProject =
            !association.account().coordinators().isEmpty()
                || Arrays.stream(tree.below[at]).anyMatch(child -> tree.isUser[child]);
        funders[at] = isProject ? at : -1;
      }
    }
    return funders;
  }

  private void award(double[] awards, double left, double[] work) {
    int size = tree.size();
    int[] funders = funders(awards);
    double[] claims = new double[size];
    boolean[] active = new boolean[size];
    for (int at = 0; at < size; at++) {
      int funder = funders[at];
      if (tree.isUser[at] && awards[funder] == 0) {
        claims[funder] = shares[funder];
        active[funder] |= work[at] > 0;
      }
    }
    double claimed = IntStream.range(0, size).mapToDouble(at -> active[at] ? claims[at] : 0).sum();

    // What each account has for its own users, and what it has with all below it.
    double[] own = awards.clone();
    double[] whole = awards.clone();
    double[] wouldBe = new double[size];
    boolean[] hasAward = new boolean[size];
    for (int at = size - 1; at >= 0; at--) {
      if (claims[at] > 0) {
        own[at] = left * claims[at] / (claimed + (active[at] ? 0 : claims[at]));
        whole[at] += active[at] ? own[at] : 0;
        wouldBe[at] = Math.max(wouldBe[at], own[at]);
      }
      hasAward[at] |= awards[at] > 0;
      if (at > 0) {
        int above = tree.above[at];
        whole[above] += whole[at];
        wouldBe[above] = Math.max(wouldBe[above], wouldBe[at]);
        hasAward[above] |= hasAward[at];
      }
    }

    for (int account = 0; account < size; account++) {
      if (tree.isUser[account]) {
        continue;
      }
      int[] children = tree.below[account];
      IntPredicate divides = at -> funders[at] >= 0 && funders[at] != at;
      int funder = Math.max(0, funders[account]);
      double set = 0;
      boolean inUnits = false;
      for (int at : children) {
        set += divides.test(at) ? shares[at] : 0;
        inUnits |= whole[at] > 0 || wouldBe[at] > 0;
      }
      for (int at : children) {
        double given = divides.test(at) && set > 0 ? own[account] * shares[at] / set : 0;
        own[at] += given;
        if (inUnits && sources[at] == ShareSource.SET) {
          taken[at] = whole[at] + (awards[funder] > 0 || active[funder] ? given : 0);
          shares[at] = taken[at] > 0 ? taken[at] : given + wouldBe[at];
          sources[at] =
              hasAward[at] || (divides.test(at) && awards[funder] > 0)
                  ? ShareSource.AWARD
                  : ShareSource.RAPID_ACCESS;
        }
      }
    }
  }
}
