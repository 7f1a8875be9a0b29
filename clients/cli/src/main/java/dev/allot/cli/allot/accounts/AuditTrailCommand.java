package dev.allot.cli.allot.accounts;

import dev.allot.api.v1.AuditEntry;
import dev.allot.api.v1.ListAuditEntriesRequest;
import dev.allot.api.v1.ListAuditEntriesResponse;
import dev.allot.cli.allot.output.Cell;
import dev.allot.cli.allot.output.ListTable;
import dev.allot.cli.allot.output.ReportFormat;
import dev.allot.cli.allot.output.Table;
import dev.allot.cli.allot.parsing.Subcommand;
import dev.allot.cli.shell.Shell;
import dev.allot.slurm.values.Counts;
import dev.allot.slurm.values.DateTimes;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "audit",
    description = "List changes to accounts, awards and usage, the latest first.",
    footer = "  allot account audit -A physics --since now-30days")
final class AuditTrailCommand extends Subcommand {
  @Option(
      names = {"-A", "--account"},
      paramLabel = "NAME",
      description = "Only this account's.")
  String account = "";

  @Option(names = "--actor", paramLabel = "NAME", description = "Only those that this user made.")
  String actor = "";

  @Option(names = "--since", paramLabel = "TIME", description = "Only from this time on.")
  @Nullable String since;

  @Option(
      names = "--limit",
      paramLabel = "N",
      description = "How many to list; 50 by default, 0 for all.")
  String limit = "50";

  @Mixin ReportFormat reportFormat = new ReportFormat();

  @Override
  public int run(Shell shell) {
    ListAuditEntriesRequest.Builder request =
        ListAuditEntriesRequest.newBuilder()
            .setAccount(AccountCommand.lowered(account))
            .setActor(actor);
    time(shell, since).ifPresent(request::setSince);
    int most = Counts.parse(limit, 0);
    ListAuditEntriesResponse answer =
        shell.client().accounts().audit(request.build(), most == 0 ? Integer.MAX_VALUE : most);
    Table table =
        new ListTable<>(answer.getEntriesList())
            .column("TIME", entry -> DateTimes.format(entry.getTime(), shell.now().getZone()))
            .column("ACTOR", AuditEntry::getActor)
            .column("ACTION", AuditEntry::getAction)
            .column("ACCOUNT", entry -> Cell.text(entry.getAccount()))
            .column("SUBJECT", entry -> Cell.text(entry.getSubject()))
            .column("DETAIL", entry -> Cell.text(entry.getDetail()))
            .column("REASON", AuditEntry::getReason);
    reportFormat.print(shell, answer, table);
    if (!answer.getNextPageToken().isEmpty()) {
      shell.note("there are earlier changes; --limit 0 lists all");
    }
    return 0;
  }
}
