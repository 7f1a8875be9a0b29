package dev.allot.engine.priority.fairshare;

import dev.allot.engine.model.accounts.Accounts;
import dev.allot.engine.model.accounts.Association;
import dev.allot.engine.model.accounts.Target;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The tree that fair share walks. It is the tree of accounts, except that an account set to
 * "parent" is left out and its children take its place. Associations are referred to by index.
 */
final class RankingTree {
  final Accounts accounts;
  final List<Association> associations;

  /** The account among whose children an association is ranked; -1 for the root. */
  final int[] above;

  final int[][] below;
  final boolean[] isUser;

  /** The account that an association is in, whether or not that is ranked. */
  private final int[] parents;

  final int users;

  RankingTree(Accounts accounts) {
    this.accounts = accounts;
    this.associations = accounts.associations();
    Set<String> awarded =
        accounts.targets().stream().map(Target::account).collect(Collectors.toSet());
    above = new int[associations.size()];
    isUser = new boolean[associations.size()];
    parents = new int[associations.size()];
    boolean[] passesUp = new boolean[associations.size()];
    int[] counts = new int[associations.size()];
    for (Association association : associations) {
      Association parent = association.parent();
      int at = association.index();
      isUser[at] = association.isUser();
      parents[at] = parent == null ? -1 : parent.index();
      above[at] =
          parent == null ? -1 : passesUp[parent.index()] ? above[parent.index()] : parent.index();
      passesUp[at] =
          parent != null
              && !association.isUser()
              && association.terms().fromParent()
              && !association.account().awardOnly()
              && !awarded.contains(association.account().name());
      if (parent != null && !passesUp[at]) {
        counts[above[at]]++;
      }
    }
    below = new int[associations.size()][];
    int[] none = new int[0];
    Arrays.setAll(below, at -> counts[at] == 0 ? none : new int[counts[at]]);
    for (int at = associations.size() - 1; at > 0; at--) {
      if (!passesUp[at]) {
        below[above[at]][--counts[above[at]]] = at;
      }
    }
    users = (int) associations.stream().filter(Association::isUser).count();
  }

  int size() {
    return above.length;
  }

  /** Whether the association is ranked at all. */
  boolean isRanked(int at) {
    return at > 0 && Arrays.binarySearch(below[above[at]], at) >= 0;
  }

  /** Adds each association's value to those of all the accounts that it is in. */
  void rollUp(double[] values) {
    for (int at = size() - 1; at > 0; at--) {
      values[parents[at]] += values[at];
    }
  }
}
