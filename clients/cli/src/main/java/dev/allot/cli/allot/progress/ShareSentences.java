package dev.allot.cli.allot.progress;

import dev.allot.api.v1.ShareRow;
import dev.allot.api.v1.ShareSource;
import dev.allot.cli.allot.output.Cell;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** Says whether an account is over its share, what that does to its waits, and until when. */
public record ShareSentences(ShareTree tree, Supplier<Optional<Duration>> halfLife) {
  /** A level this close to 1 is on target. */
  private static final double NEAR = 0.02;

  /** So that a small account's fading usage is not taken for a pace. */
  private static final double LEAST_USAGE_SECONDS = 1;

  /** None if the account is not ranked. */
  public List<String> of(String account) {
    List<ShareRow> levels = tree.levels(account);
    if (levels.isEmpty()) {
      return List.of();
    }
    if (levels.stream().anyMatch(row -> row.getSource() == ShareSource.SHARE_SOURCE_LAPSED)) {
      return List.of(
          account + " has no award in force, so its jobs rank last until another award begins.");
    }
    if (tree.isIdle(levels.getLast())) {
      return List.of(
          account
              + " has no award and no jobs at present. With jobs, it would share what the awards leave over with the other projects that have none.");
    }
    Optional<ShareRow> over = levels.stream().filter(ShareSentences::isOver).findFirst();
    if (over.isPresent()) {
      return List.of(
          usage(account, over.get(), "over"),
          "So it ranks lower, and its jobs wait longer when others are waiting. Unless the site has turned that off, short jobs and those that have waited very long still go ahead within an allowance.",
          recovery(over.get()));
    }
    return levels.stream()
        .filter(row -> row.getNormalShares() < 1)
        .findFirst()
        .map(level -> notOver(account, level))
        .orElse(
            List.of(
                account
                    + " shares the cluster with no other account at present, so its usage does not lengthen its waits."));
  }

  /** For more accounts than can each have their own sentences. */
  public List<String> ofMany(List<String> accounts) {
    long over =
        accounts.stream()
            .filter(one -> tree.levels(one).stream().anyMatch(ShareSentences::isOver))
            .count();
    return List.of(
        "Of %,d accounts, %,d %s lately been over target. Those rank lower until that usage fades, so their jobs wait longer when others are waiting."
            .formatted(accounts.size(), over, over == 1 ? "has" : "have"),
        "\"allot shares -A NAME\" explains one account.");
  }

  private static boolean isOver(ShareRow row) {
    return row.getLevel() < 1 - NEAR;
  }

  private static List<String> notOver(String account, ShareRow level) {
    return level.getLevel() <= 1 + NEAR
        ? List.of(
            usage(account, level, "on"),
            "So it ranks behind the groups that are under theirs, and ahead of those that are over.")
        : List.of(
            usage(account, level, "under"),
            "So it ranks ahead of the groups that are over theirs, and its jobs tend to start sooner. That lasts until its part of the usage passes "
                + Cell.percent(level.getNormalShares())
                + ".");
  }

  private static String usage(String account, ShareRow level, String side) {
    String subject =
        level.getAccount().equals(account)
            ? account
            : level.getAccount() + ", of which " + account + " is a part,";
    return "Lately %s has been %s its target, with %s of the usage%s against a share of %s."
        .formatted(
            subject,
            side,
            Cell.percent(level.getEffectiveUsage()),
            level.getDepth() > 1 ? " at its level" : "",
            Cell.percent(level.getNormalShares()));
  }

  /** Its own usage fades by the half-life, while that of others who keep their pace stays level. */
  private String recovery(ShareRow level) {
    double share = level.getNormalShares();
    double others = tree.usageOfSiblings(level);
    if (share == 0) {
      return "That stays so until it is given a share.";
    }
    if (others < LEAST_USAGE_SECONDS) {
      return "The others have used next to nothing, so that changes once they run their jobs.";
    }
    double excess = level.getRawUsage() / (others * share / (1 - share));
    if (excess <= 1) {
      return "That is because of the jobs that it is running now, and changes as they end.";
    }
    return halfLife
        .get()
        .map(half -> half.toSeconds() * Math.log(excess) / Math.log(2))
        .map(
            seconds ->
                "If it ran nothing more and the others kept their pace, it would be back on target in about "
                    + span(seconds)
                    + ".")
        .orElse("That changes as its usage fades and the others run their jobs.");
  }

  private static String span(double seconds) {
    long hours = Math.max(1, Math.round(seconds / 3600));
    return hours == 1
        ? "an hour"
        : hours < 48 ? hours + " hours" : Math.round(hours / 24.0) + " days";
  }
}
