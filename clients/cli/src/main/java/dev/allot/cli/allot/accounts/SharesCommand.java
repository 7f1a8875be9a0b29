package dev.allot.cli.allot.accounts;

import dev.allot.api.v1.ListSharesRequest;
import dev.allot.api.v1.ListSharesResponse;
import dev.allot.api.v1.Ranking;
import dev.allot.api.v1.ShareRow;
import dev.allot.cli.allot.output.Cell;
import dev.allot.cli.allot.output.ListTable;
import dev.allot.cli.allot.output.ReportFormat;
import dev.allot.cli.allot.output.Table;
import dev.allot.cli.allot.parsing.Subcommand;
import dev.allot.cli.allot.progress.GroupSummary;
import dev.allot.cli.allot.progress.ShareTree;
import dev.allot.cli.shell.Shell;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    description = {
      "Say where your groups stand, and show the ranks that order the queue.",
      "SHARE and USED are parts among siblings. LEVEL is the first over the second: below 1 is over target.",
      "A Rapid Access account is idle, and takes no share, while it has no jobs."
    },
    footer = {"  allot shares", "  allot shares --gpu -A rrg-climate"})
public final class SharesCommand extends Subcommand {
  private static final double HOUR_SECONDS = 3600;
  private static final int MOST_LEVEL_SHOWN = 100;

  @Option(
      names = {"-A", "--account"},
      split = ",",
      paramLabel = "NAME",
      description = "Only these accounts.")
  List<String> accounts = new ArrayList<>();

  @Option(
      names = {"-u", "--user"},
      split = ",",
      paramLabel = "NAME",
      description = "Of the users, only these.")
  List<String> users = new ArrayList<>();

  @Option(names = "--gpu", description = "The ranking of jobs with GPUs, in RGUs instead of cores.")
  boolean gpu;

  @Mixin ReportFormat reportFormat = new ReportFormat();

  @Override
  public int run(Shell shell) {
    Ranking ranking = gpu ? Ranking.RANKING_GPU : Ranking.RANKING_CPU;
    ListSharesResponse shares =
        shell
            .client()
            .accounts()
            .shares(
                ListSharesRequest.newBuilder()
                    .setRanking(ranking)
                    .addAllAccounts(accounts.stream().map(AccountCommand::lowered).toList())
                    .addAllUsers(users)
                    .build());
    List<ShareRow> rows = shares.getRowsList();
    reportFormat.print(
        shell, shares, table(rows, new ShareTree(List.of())), () -> text(shell, rows, ranking));
    shares.getWarningsList().forEach(shell::warn);
    if (shares.getRowsCount() == 0 && accounts.isEmpty()) {
      shell.note("there are no accounts, so all users share equally");
    }
    return 0;
  }

  private String text(Shell shell, List<ShareRow> rows, Ranking ranking) {
    GroupSummary summary = new GroupSummary(shell.client());
    ShareTree tree = accounts.isEmpty() ? new ShareTree(rows) : summary.tree(ranking);
    // Only an administrator sees the users of other people's accounts.
    List<String> explained =
        rows.stream()
            .filter(row -> !accounts.isEmpty() || !row.getUser().isEmpty())
            .map(ShareRow::getAccount)
            .distinct()
            .toList();
    return summary.ofAccounts(explained, tree, ranking) + table(rows, tree).render();
  }

  private Table table(List<ShareRow> rows, ShareTree tree) {
    return new ListTable<>(rows)
        .column(
            "ACCOUNT",
            row -> new Cell(row.getAccount(), "  ".repeat(row.getDepth()) + row.getAccount()))
        .column("USER", ShareRow::getUser)
        .column("SOURCE", row -> row.getDepth() == 0 ? Cell.NONE : source(row))
        .column("SHARES", row -> unlessIdle(row, tree, Cell.of(row.getShares()), "-"))
        .column(
            "SHARE %", row -> unlessIdle(row, tree, Cell.percent(row.getNormalShares()), "idle"))
        .column(
            "USED %", row -> row.getDepth() > 0 ? Cell.percent(row.getEffectiveUsage()) : Cell.NONE)
        .column("LEVEL", row -> unlessIdle(row, tree, level(row), "-"))
        .column(
            "FAIR SHARE", row -> row.getUser().isEmpty() ? Cell.NONE : Cell.of(row.getFairShare()))
        .column(
            gpu ? "RECENT RGU-HOURS" : "RECENT CORE-HOURS",
            row -> Cell.of(row.getRawUsage() / HOUR_SECONDS))
        .column("RUNNING", row -> Cell.of(row.getRunning()));
  }

  /** What an idle account would get is exported, but would mislead beside its siblings' parts. */
  private static Cell unlessIdle(ShareRow row, ShareTree tree, Cell cell, String instead) {
    if (!ShareTree.isRanked(row)) {
      return Cell.NONE;
    }
    return tree.isIdle(row) ? new Cell(cell.value(), instead) : cell;
  }

  /** Next to no usage gives a level of any size, and all such levels mean the same. */
  private static Cell level(ShareRow row) {
    Cell level = Cell.of(row.getLevel());
    return row.getLevel() > MOST_LEVEL_SHOWN
        ? new Cell(level.value(), ">" + MOST_LEVEL_SHOWN)
        : level;
  }

  private static String source(ShareRow row) {
    return row.getSource()
        .name()
        .replace("SHARE_SOURCE_", "")
        .replace('_', ' ')
        .toLowerCase(Locale.ROOT);
  }
}
