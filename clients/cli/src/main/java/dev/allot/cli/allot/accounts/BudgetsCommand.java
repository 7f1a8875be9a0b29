package dev.allot.cli.allot.accounts;

import dev.allot.api.v1.Budget;
import dev.allot.api.v1.BudgetReset;
import dev.allot.api.v1.ListBudgetsRequest;
import dev.allot.api.v1.ListBudgetsResponse;
import dev.allot.cli.allot.output.Cell;
import dev.allot.cli.allot.output.ListTable;
import dev.allot.cli.allot.output.ReportFormat;
import dev.allot.cli.allot.parsing.Subcommand;
import dev.allot.cli.shell.Shell;
import dev.allot.slurm.Printable;
import dev.allot.slurm.commands.sacctmgr.AccountChanges;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    description = "Show how much is left of budgets, or reset one.",
    subcommands = BudgetsCommand.Reset.class,
    footer = {"  allot budgets -A course101", "  allot budgets reset -A course101"})
public final class BudgetsCommand extends Subcommand {
  @Option(
      names = {"-A", "--account"},
      paramLabel = "NAME",
      description = "Only those of this account and below it.")
  String account = "";

  @Mixin ReportFormat reportFormat = new ReportFormat();

  @Override
  public int run(Shell shell) {
    ListBudgetsResponse answer =
        shell
            .client()
            .get(
                "/v1/budgets",
                ListBudgetsRequest.newBuilder().setAccount(account).build(),
                ListBudgetsResponse.getDefaultInstance());
    reportFormat.print(
        shell,
        answer,
        new ListTable<>(answer.getBudgetsList())
            .column("QOS", budget -> Cell.text(budget.getQos()))
            .column("ACCOUNT", budget -> Cell.text(budget.getAccount()))
            .column("USER", budget -> Cell.text(budget.getUser()))
            .column("PARTITION", budget -> Cell.text(budget.getPartition()))
            .column("RESOURCE", Budget::getResource)
            .column("MINUTES", budget -> (long) budget.getMinutes())
            .column("SPENT", budget -> Cell.of(budget.getSpentMinutes()))
            .column("KEPT FOR RUNNING JOBS", budget -> Cell.of(budget.getPromisedMinutes()))
            .column(
                "LEFT",
                budget ->
                    Cell.of(
                        Math.max(
                            0,
                            budget.getMinutes()
                                - budget.getSpentMinutes()
                                - budget.getPromisedMinutes())))
            .column("DECAYS", budget -> budget.getDecays() ? "yes" : "no"));
    return 0;
  }

  @Command(
      name = "reset",
      description = "Forget what was spent. The ledger and fair share stay as they are.",
      footer = {"  allot budgets reset -A course101", "  allot budgets reset --qos paid"})
  static final class Reset extends Subcommand {
    @Option(
        names = {"-A", "--account"},
        paramLabel = "NAME",
        description = "By everyone in this account and below it.")
    String account = "";

    @Option(
        names = {"-u", "--user"},
        paramLabel = "NAME",
        description = "Only by this member of the account.")
    String user = "";

    @Option(names = "--qos", paramLabel = "NAME", description = "Under this QOS instead.")
    String qos = "";

    @Override
    public int run(Shell shell) {
      shell
          .client()
          .accounts()
          .change(
              List.of(
                  AccountChanges.reset(
                      BudgetReset.newBuilder().setAccount(account).setUser(user).setQos(qos))));
      shell
          .out()
          .println(
              Printable.line(
                  "Reset the budget of "
                      + (qos.isEmpty()
                          ? (user.isEmpty() ? "" : user + " in ") + account
                          : "QOS " + qos)));
      return 0;
    }
  }
}
