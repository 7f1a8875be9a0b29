package dev.allot.engine.priority.fairshare;

import java.util.Arrays;

/**
 * Ranks users by walking the tree depth first, with the siblings that have used least of their
 * shares first. A user's factor is their rank over the number of users.
 *
 * <p>Among siblings that tie, users come before accounts and later names before earlier ones. Tied
 * accounts are not merged: the first user of each repeats the rank of the user before, as a user
 * who ties does.
 */
final class FairTree {
  /** Closer than this is a tie. At a half-life of a week, it is a minute and a half of decay. */
  private static final double TIE = 1e-4;

  private final RankingTree rankingTree;

  /** Each level as it was last sorted, which leaves the next sort little to do. */
  private final Integer[][] orders;

  private double[] levelFairShare = new double[0];
  private double[] factors = new double[0];
  private int nextRank;
  private int lastRank;

  FairTree(RankingTree rankingTree) {
    this.rankingTree = rankingTree;
    this.orders = new Integer[rankingTree.size()][];
    Integer[] none = new Integer[0];
    Arrays.setAll(
        orders,
        at ->
            rankingTree.below[at].length == 0
                ? none
                : Arrays.stream(rankingTree.below[at]).boxed().toArray(Integer[]::new));
  }

  /** The factors by seat, from each seat's usage with that of all below it. */
  double[] rank(EffectiveShares effectiveShares, double[] usage) {
    levelFairShare = new double[rankingTree.size()];
    for (int at = 0; at < levelFairShare.length; at++) {
      levelFairShare[at] =
          effectiveShares.sources[at] == ShareSource.PARENT
              ? Double.POSITIVE_INFINITY
              : effectiveShares.shares[at] == 0 ? 0 : effectiveShares.shares[at] / usage[at];
    }
    factors = new double[rankingTree.size()];
    nextRank = rankingTree.users;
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
    if (!rankingTree.isUser[at]) {
      return walk(at, tied);
    }
    lastRank = tied ? lastRank : nextRank;
    nextRank--;
    factors[at] = (double) lastRank / rankingTree.users;
    return false;
  }

  private int inTie(int one, int other) {
    int order = Boolean.compare(rankingTree.isUser[other], rankingTree.isUser[one]);
    return order != 0 ? order : Integer.compare(other, one);
  }
}
