package dev.allot.cli.allot.accounts;

import dev.allot.api.v1.Account;
import dev.allot.api.v1.ListAccountsResponse;
import dev.allot.cli.allot.output.ReportFormat;
import dev.allot.cli.allot.output.Table;
import dev.allot.cli.allot.parsing.Subcommand;
import dev.allot.cli.shell.CommandException;
import dev.allot.cli.shell.Shell;
import dev.allot.client.AllotClient;
import dev.allot.client.apply.SettingKind;
import dev.allot.slurm.Printable;
import dev.allot.slurm.SyntaxException;
import dev.allot.slurm.jobs.JobSelection;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "coordinators",
    description = "List who manages which account, or change that.",
    subcommands = {CoordinatorsCommand.Add.class, CoordinatorsCommand.Remove.class},
    footer = {"  allot account coordinators", "  allot account coordinators add physics alice"})
final class CoordinatorsCommand extends Subcommand {
  @Mixin ReportFormat reportFormat = new ReportFormat();

  @Override
  public int run(Shell shell) {
    List<Account> accounts =
        shell.client().accounts().accounts().stream()
            .filter(account -> account.getCoordinatorsCount() > 0)
            .toList();
    Table table = new Table().add("ACCOUNT", "COORDINATOR");
    accounts.forEach(
        account ->
            account.getCoordinatorsList().forEach(user -> table.add(account.getName(), user)));
    reportFormat.print(
        shell, ListAccountsResponse.newBuilder().addAllAccounts(accounts).build(), table);
    return 0;
  }

  private static int edit(Shell shell, String name, Consumer<Set<String>> change) {
    Account account = shell.client().accounts().get(AccountCommand.lowered(name));
    Set<String> users = new TreeSet<>(account.getCoordinatorsList());
    change.accept(users);
    shell
        .client()
        .update(
            AllotClient.path(SettingKind.ACCOUNT.path(), account.getName()),
            Account.newBuilder().addAllCoordinators(users).build(),
            List.of("coordinators"));
    shell
        .out()
        .println(
            Printable.line(
                "Coordinators of "
                    + account.getName()
                    + ": "
                    + (users.isEmpty() ? "none" : String.join(", ", users))));
    return 0;
  }

  @Command(
      name = "add",
      description = "Let users manage an account's members and sub-accounts.",
      footer = "  allot account coordinators add physics alice")
  static final class Add extends MembersCommand.OnUsers {
    @Override
    public int run(Shell shell) {
      return edit(shell, account, present -> present.addAll(JobSelection.split(users)));
    }
  }

  @Command(
      name = "remove",
      description = "Stop users from managing an account.",
      footer = "  allot account coordinators remove physics alice")
  static final class Remove extends MembersCommand.OnUsers {
    @Override
    public int run(Shell shell) {
      return edit(
          shell,
          account,
          present -> {
            for (String user : JobSelection.split(users)) {
              if (!present.remove(user)) {
                throw new CommandException(
                    SyntaxException.quote(user)
                        + " is not a coordinator of "
                        + account
                        + "; \"allot account coordinators\" lists them");
              }
            }
          });
    }
  }
}
