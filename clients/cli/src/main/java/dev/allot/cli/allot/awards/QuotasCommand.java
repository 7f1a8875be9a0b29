package dev.allot.cli.allot.awards;

import dev.allot.api.v1.AccountQuotas;
import dev.allot.api.v1.ExportQuotasRequest;
import dev.allot.api.v1.ListQuotasRequest;
import dev.allot.api.v1.ListQuotasResponse;
import dev.allot.api.v1.QuotaFormat;
import dev.allot.cli.allot.accounts.AccountCommand;
import dev.allot.cli.allot.output.Cell;
import dev.allot.cli.allot.output.ListTable;
import dev.allot.cli.allot.output.ReportFormat;
import dev.allot.cli.allot.output.Table;
import dev.allot.cli.allot.parsing.Subcommand;
import dev.allot.cli.shell.Shell;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "quotas",
    description = "List the storage and cloud quotas in force, or export them.",
    subcommands = QuotasCommand.Export.class,
    footer = {"  allot award quotas", "  allot award quotas export kubernetes"})
final class QuotasCommand extends Subcommand {
  @Option(
      names = {"-A", "--account"},
      split = ",",
      paramLabel = "NAME",
      description = "Only these accounts'.")
  List<String> accounts = new ArrayList<>();

  @Option(
      names = "--date",
      paramLabel = "DATE",
      description = "Those of this day; today by default.")
  String date = "";

  @Mixin ReportFormat reportFormat = new ReportFormat();

  @Override
  public int run(Shell shell) {
    ListQuotasRequest request =
        ListQuotasRequest.newBuilder()
            .addAllAccounts(accounts.stream().map(AccountCommand::lowered).toList())
            .setDate(date)
            .build();
    ListQuotasResponse answer =
        shell.client().get("/v1/quotas", request, ListQuotasResponse.getDefaultInstance());
    Table table =
        new ListTable<>(answer.getQuotasList())
            .column("ACCOUNT", AccountQuotas::getAccount)
            .column("STORAGE", quotas -> Cell.text(AwardText.storage(quotas.getStorageMap())))
            .column("CLOUD", quotas -> Cell.text(AwardText.cloud(quotas.getCloud())));
    reportFormat.print(shell, answer, AwardText.quotaSheet(answer.getQuotasList()), table::render);
    return 0;
  }

  @Command(
      name = "export",
      description = "Print the quotas as another system takes them.",
      footer = {
        "  allot award quotas export setquota --file-system project | setquota -g -b /project",
        "  allot award quotas export kubernetes | kubectl apply -f -"
      })
  static final class Export extends Subcommand {
    enum Form {
      CSV,
      SETQUOTA,
      KUBERNETES
    }

    @Parameters(
        paramLabel = "FORMAT",
        description = "csv or setquota for storage; kubernetes for the cloud.")
    Form form = Form.CSV;

    @Option(
        names = "--file-system",
        paramLabel = "NAME",
        description = "Only this one's; setquota needs it.")
    String fileSystem = "";

    @Option(
        names = "--date",
        paramLabel = "DATE",
        description = "Those of this day; today by default.")
    String date = "";

    @Override
    public int run(Shell shell) {
      ExportQuotasRequest request =
          ExportQuotasRequest.newBuilder()
              .setFormat(QuotaFormat.valueOf("QUOTA_FORMAT_" + form.name()))
              .setFileSystem(fileSystem)
              .setDate(date)
              .build();
      shell.out().print(shell.client().text("/v1/quotas:export", request));
      return 0;
    }
  }
}
