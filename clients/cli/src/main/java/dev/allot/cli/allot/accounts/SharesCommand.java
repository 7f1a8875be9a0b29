package dev.allot.cli.allot.accounts;

import dev.allot.api.v1.ListSharesRequest;
import dev.allot.api.v1.ListSharesResponse;
import dev.allot.api.v1.Ranking;
import dev.allot.api.v1.ShareRow;
import dev.allot.api.v1.ShareSource;
import dev.allot.cli.allot.output.Cell;
import dev.allot.cli.allot.output.ListTable;
import dev.allot.cli.allot.output.ReportFormat;
import dev.allot.cli.allot.output.Table;
import dev.allot.cli.allot.parsing.Subcommand;
import dev.allot.cli.shell.Shell;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    description = {
      "Show the ranks that order the queue.",
      "SHARE and USED are parts among siblings. LEVEL is the first over the second: below 1 is over target.",
      "An idle Rapid Access account shows the SHARE that it would get with work, so siblings can add up to over 100%."
    },
    footer = {"  allot shares", "  allot shares --gpu -A rrg-climate"})
public final class SharesCommand extends Subcommand {
  private static final double HOUR_SECONDS = 3600;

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
    ListSharesResponse shares =
        shell
            .client()
            .accounts()
            .shares(
                ListSharesRequest.newBuilder()
                    .setRanking(gpu ? Ranking.RANKING_GPU : Ranking.RANKING_CPU)
                    .addAllAccounts(accounts.stream().map(AccountCommand::lowered).toList())
                    .addAllUsers(users)
                    .build());
    Table table =
        new ListTable<>(shares.getRowsList())
            .column(
                "ACCOUNT",
                row -> new Cell(row.getAccount(), "  ".repeat(row.getDepth()) + row.getAccount()))
            .column("USER", ShareRow::getUser)
            .column("SOURCE", row -> row.getDepth() == 0 ? Cell.NONE : source(row))
            .column("SHARES", row -> isRanked(row) ? Cell.of(row.getShares()) : Cell.NONE)
            .column(
                "SHARE %", row -> isRanked(row) ? Cell.percent(row.getNormalShares()) : Cell.NONE)
            .column(
                "USED %",
                row -> row.getDepth() > 0 ? Cell.percent(row.getEffectiveUsage()) : Cell.NONE)
            .column("LEVEL", row -> isRanked(row) ? Cell.of(row.getLevel()) : Cell.NONE)
            .column(
                "FAIR SHARE",
                row -> row.getUser().isEmpty() ? Cell.NONE : Cell.of(row.getFairShare()))
            .column(
                gpu ? "RECENT RGU-HOURS" : "RECENT CORE-HOURS",
                row -> Cell.of(row.getRawUsage() / HOUR_SECONDS))
            .column("RUNNING", row -> Cell.of(row.getRunning()));
    reportFormat.print(shell, shares, table);
    shares.getWarningsList().forEach(shell::warn);
    if (shares.getRowsCount() == 0 && accounts.isEmpty()) {
      shell.note("there are no accounts, so all users share equally");
    }
    return 0;
  }

  private static boolean isRanked(ShareRow row) {
    return row.getDepth() > 0 && row.getSource() != ShareSource.SHARE_SOURCE_PARENT;
  }

  private static String source(ShareRow row) {
    return row.getSource()
        .name()
        .replace("SHARE_SOURCE_", "")
        .replace('_', ' ')
        .toLowerCase(Locale.ROOT);
  }
}
