package dev.allot.cli.allot.awards;

import dev.allot.api.v1.Refund;
import dev.allot.cli.allot.accounts.AccountCommand;
import dev.allot.cli.allot.output.Cell;
import dev.allot.cli.allot.output.OutputFormat;
import dev.allot.cli.allot.parsing.KeyValueList;
import dev.allot.cli.allot.parsing.Subcommand;
import dev.allot.cli.shell.Shell;
import dev.allot.slurm.Printable;
import dev.allot.slurm.SyntaxException;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "refund",
    description = "Give usage back, in the ledger and in the ranks: a job's, or an amount.",
    footer = {
      "  allot award refund --job 42 --reason 'node failure'",
      "  allot award refund -A physics -u alice --core-hours 500 --reason 'file system outage'"
    })
final class RefundCommand extends Subcommand {
  @Option(
      names = {"-j", "--job"},
      paramLabel = "JOB",
      description = "All that this job, array or task was charged.")
  @Nullable String job;

  @Option(
      names = {"-A", "--account"},
      paramLabel = "NAME",
      description = "The account of an amount.")
  String account = "";

  @Option(
      names = {"-u", "--user"},
      paramLabel = "NAME",
      description = "The user of an amount.")
  String user = "";

  @Option(
      names = "--core-hours",
      paramLabel = "N",
      description = "An amount of core-equivalent hours.")
  String coreHours = "0";

  @Option(
      names = "--rgu-hours",
      paramLabel = "N",
      description = "An amount of RGU-equivalent hours.")
  String rguHours = "0";

  @Option(
      names = "--date",
      paramLabel = "DATE",
      description = "The day on which the amount was used; today by default.")
  String date = "";

  @Option(
      names = "--reason",
      required = true,
      paramLabel = "TEXT",
      description = "Why, for the audit trail.")
  String reason = "";

  @Mixin OutputFormat output = new OutputFormat();

  @Override
  public int run(Shell shell) {
    Refund.Builder refund =
        Refund.newBuilder()
            .setAccount(AccountCommand.lowered(account))
            .setUser(user)
            .setCoreHours(KeyValueList.number(coreHours))
            .setRguHours(KeyValueList.number(rguHours))
            .setDate(date);
    if ((job == null) == refund.build().equals(Refund.getDefaultInstance())) {
      throw new SyntaxException("give either --job, or --account, --user and an amount");
    }
    if (job != null) {
      refund.setJobId(UsageCommand.jobNumber(shell, job));
    }
    // The id makes it safe to send again.
    Refund made =
        shell
            .client()
            .post(
                "/v1/refunds?requestId=" + UUID.randomUUID(),
                refund.setReason(reason).build(),
                Refund.getDefaultInstance(),
                true);
    output.print(
        shell,
        made,
        () ->
            Printable.line(
                "Refunded "
                    + Cell.of(made.getCoreHours())
                    + " core-hours and "
                    + Cell.of(made.getRguHours())
                    + " RGU-hours to "
                    + (made.getUser().isEmpty() ? "" : made.getUser() + " in ")
                    + made.getAccount()));
    return 0;
  }
}
