package dev.allot.cli.allot.progress;

import static java.util.Objects.requireNonNull;

import dev.allot.api.v1.ShareRow;
import dev.allot.api.v1.ShareSource;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The accounts' rows of one ranking, each with the account among whose children it is ranked. */
public final class ShareTree {
  private static final double DUST = 1e-9;

  private final Map<String, ShareRow> rows = new HashMap<>();
  private final Map<String, ShareRow> above = new HashMap<>();

  /** By account, the shares that its children take together. */
  private final Map<String, Double> taken = new HashMap<>();

  private final Set<String> idle = new HashSet<>();

  /** The rows are all those of the accounts, depth first. Users' rows are passed over. */
  public ShareTree(List<ShareRow> all) {
    Map<String, List<ShareRow>> siblings = new HashMap<>();
    Deque<ShareRow> path = new ArrayDeque<>();
    for (ShareRow row : all.stream().filter(one -> one.getUser().isEmpty()).toList()) {
      rows.put(row.getAccount(), row);
      while (!path.isEmpty() && path.getLast().getDepth() >= row.getDepth()) {
        path.removeLast();
      }
      if (!path.isEmpty()) {
        above.put(row.getAccount(), path.getLast());
        siblings.computeIfAbsent(path.getLast().getAccount(), _ -> new ArrayList<>()).add(row);
      }
      if (row.getDepth() == 0 || isRanked(row)) {
        path.addLast(row);
      }
    }
    siblings.forEach(this::findIdle);
  }

  public static boolean isRanked(ShareRow row) {
    return row.getDepth() > 0 && row.getSource() != ShareSource.SHARE_SOURCE_PARENT;
  }

  /** Whether the row is of a Rapid Access account without jobs, and so takes nothing for now. */
  public boolean isIdle(ShareRow row) {
    return row.getSource() == ShareSource.SHARE_SOURCE_RAPID_ACCESS
        && (idle.contains(row.getAccount())
            || (!row.getUser().isEmpty() && wouldJoin(row, row.getAccount())));
  }

  /** The rows by which an account is ranked, from the top down. */
  List<ShareRow> levels(String account) {
    List<ShareRow> levels = new ArrayList<>();
    for (ShareRow row = rows.get(account); row != null; row = above.get(row.getAccount())) {
      levels.addFirst(row);
    }
    return levels.stream().filter(ShareTree::isRanked).toList();
  }

  /** The recent usage of the accounts and users that it is ranked against. */
  double usageOfSiblings(ShareRow level) {
    return requireNonNull(above.get(level.getAccount())).getRawUsage() - level.getRawUsage();
  }

  /** If all the siblings are idle, each would have the whole. */
  private void findIdle(String parent, List<ShareRow> siblings) {
    List<ShareRow> sharing = siblings.stream().filter(row -> row.getNormalShares() > 0).toList();
    boolean allIdle =
        sharing.size() > 1 && sharing.stream().allMatch(row -> row.getNormalShares() > 1 - DUST);
    sharing.forEach(row -> taken.merge(parent, allIdle ? 0 : whole(row), Math::min));
    sharing.stream()
        .filter(row -> wouldJoin(row, parent))
        .forEach(row -> idle.add(row.getAccount()));
  }

  /**
   * An idle row's part is what it would have if it joined the rest, and so is of a larger whole.
   */
  private boolean wouldJoin(ShareRow row, String parent) {
    return whole(row) > taken.getOrDefault(parent, Double.POSITIVE_INFINITY) * (1 + DUST);
  }

  private static double whole(ShareRow row) {
    return row.getShares() / row.getNormalShares();
  }
}
