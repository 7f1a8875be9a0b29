package dev.allot.cli.allot.access;

import dev.allot.api.v1.AuditRecord;
import dev.allot.api.v1.CredentialKind;
import dev.allot.api.v1.ListAuditRecordsRequest;
import dev.allot.api.v1.ListAuditRecordsResponse;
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
    description = "List who changed what, and who was refused, the latest first.",
    footer = {
      "  allot audit --actor alice --since now-7days",
      "  allot audit --outcome permission_denied",
      "  allot audit --kind emergency"
    })
public final class AuditLogCommand extends Subcommand {
  enum Kind {
    API,
    EMERGENCY,
    OIDC,
    VOUCHED,
    JOB
  }

  @Option(
      names = "--actor",
      paramLabel = "NAME",
      description = "Only this user's or portal's calls.")
  String actor = "";

  @Option(names = "--action", paramLabel = "METHOD", description = "Such as CancelJob.")
  String action = "";

  @Option(
      names = "--target",
      paramLabel = "NAME",
      description = "Only calls about this job, node, user or setting.")
  String target = "";

  @Option(
      names = "--outcome",
      paramLabel = "CODE",
      description = "Such as ok or permission_denied.")
  String outcome = "";

  @Option(
      names = "--kind",
      paramLabel = "KIND",
      description = "Of credential: api, emergency, oidc, vouched or job.")
  @Nullable Kind kind;

  @Option(
      names = "--credential",
      paramLabel = "ID",
      description = "Only calls with this credential.")
  String credential = "";

  @Option(names = "--since", paramLabel = "TIME", description = "Only from this time on.")
  @Nullable String since;

  @Option(names = "--until", paramLabel = "TIME", description = "Only before this time.")
  @Nullable String until;

  @Option(
      names = "--limit",
      paramLabel = "N",
      description = "How many to list; 50 by default, 0 for all.")
  String limit = "50";

  @Mixin ReportFormat reportFormat = new ReportFormat();

  @Override
  public int run(Shell shell) {
    ListAuditRecordsRequest.Builder request =
        ListAuditRecordsRequest.newBuilder()
            .setActor(actor)
            .setAction(action)
            .setTarget(target)
            .setOutcome(outcome)
            .setCredentialId(credential);
    if (kind != null) {
      request.setCredentialKind(CredentialKind.valueOf("CREDENTIAL_KIND_" + kind.name()));
    }
    time(shell, since).ifPresent(request::setSince);
    time(shell, until).ifPresent(request::setUntil);
    int most = Counts.parse(limit, 0);
    ListAuditRecordsResponse answer =
        shell
            .client()
            .first(
                most == 0 ? Integer.MAX_VALUE : most,
                "/v1/auditRecords",
                request.build(),
                ListAuditRecordsResponse.getDefaultInstance());
    Table table =
        new ListTable<>(answer.getRecordsList())
            .column("TIME", record -> DateTimes.format(record.getTime(), shell.now().getZone()))
            .column("ACTOR", record -> Cell.text(record.getCaller().getName()))
            .column("PORTAL", record -> Cell.text(record.getCaller().getPortal()))
            .column("CREDENTIAL", record -> IdentityText.credential(record.getCaller()))
            .column("ACTION", AuditRecord::getAction)
            .column("TARGET", record -> Cell.text(record.getTarget()))
            .column("OUTCOME", AuditRecord::getOutcome)
            .column("DETAIL", AuditRecord::getDetail);
    reportFormat.print(shell, answer, table);
    if (!answer.getNextPageToken().isEmpty()) {
      shell.note("there are earlier records; --limit 0 lists all");
    }
    return 0;
  }
}
