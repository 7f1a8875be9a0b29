package dev.allot.engine.priority.fairshare;

import java.util.Arrays;

/**
 * Slurm's Fair Tree algorithm. It walks the accounts depth first, and visits first the siblings
 * that have used the least of their shares. A user's factor is their rank divided by the number of
 * users.
 *
 * <p>Among siblings that tie, users come before accounts, and later names before earlier ones. Tied
 * accounts are not merged. Instead the first user of each gets the same rank as the user before, as
 * a tied user does.
 */
final class FairTree {
  /** Closer than this is a tie. At a half-life of a week, it is a minute and a half of decay. */
  private static final double TIE = 1e-4;

  private final RankingTree tree;

  /** Each level as it was last sorted, which leaves the next sort little to do. */
  private final Integer[][] orders;

  private double[] levelFairShare = new double[0];
  private double[] factors = new double[0];
  private int nextRank;
  private int lastRank;

  FairTree(RankingTree tree) {
    this.tree = tree;
    this.orders = new Integer[tree.size()][];
    Integer[] none = new Integer[0];
    Arrays.setAll(
        orders,
        at ->
            tree.below[at].length == 0
                ? none
                : Arrays.stream(tree.below[at]).boxed().toArray(Integer[]::new));
  }

  /** The factors by association, from each association's usage with that of all below it. */
  double[] rank(EffectiveShares shares, double[] usage) {
    levelFairShare = new double[tree.size()];
    for (int at = 0; at < levelFairShare.length; at++) {
      levelFairShare[at] =
          shares.sources[at] == ShareSource.PARENT
              ? Double.POSITIVE_INFINITY
              : shares.shares[at] == 0 ? 0 : shares.shares[at] / usage[at];
    }
    factors = new double[tree.size()];
    nextRank = tree.users;
    lastRank = nextRank;
    walk(0, false);
    return factors;
  }

  /** Returns whether the tie that it was given still waits for a user. */
  private boolean walk(int account, boolean tiedAbove) {
    Integer[] order = orders[account];
    Arrays.sort(order, (one, other) -> Double.compare(levelFairShare[other], levelFairShare[one]));
    boolean tied = tiedAbove;
    for (int first = 0, end; first < order.length; first = end) {
      end = first + 1;
      while (end < order.length
          && levelFairShare[order[end]] >= levelFairShare[order[first]] * (1 - TIE)) {
        end++;
      }
      if (end - first > 1) {
        Arrays.sort(order, first, end, this::inTie);
      }
      int ranked = nextRank;
      for (int place = first; place < end; place++) {
        tied = visit(order[place], tied || nextRank < ranked);
      }
      tied &= nextRank == ranked;
    }
    return tied;
  }

  private boolean visit(int at, boolean tied) {
    if (!tree.isUser[at]) {
      return walk(at, tied);
    }
    lastRank = tied ? lastRank : nextRank;
    nextRank--;
    factors[at] = (double) lastRank / tree.users;
    return false;
  }

  private int inTie(int one, int other) {
    int order = Boolean.compare(tree.isUser[other], tree.isUser[one]);
    return order != 0 ? order : Integer.compare(other, one);
  }
}
