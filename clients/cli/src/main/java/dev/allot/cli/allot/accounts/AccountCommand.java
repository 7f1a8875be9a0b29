package dev.allot.cli.allot.accounts;

import dev.allot.api.v1.Account;
import dev.allot.api.v1.ListAccountsResponse;
import dev.allot.api.v1.Member;
import dev.allot.cli.allot.output.Cell;
import dev.allot.cli.allot.output.ListTable;
import dev.allot.cli.allot.output.OutputFormat;
import dev.allot.cli.allot.output.ReportFormat;
import dev.allot.cli.allot.output.Table;
import dev.allot.cli.allot.parsing.ChangedFields;
import dev.allot.cli.allot.parsing.Subcommand;
import dev.allot.cli.shell.Shell;
import dev.allot.client.AccountsClient;
import dev.allot.client.AllotClient;
import dev.allot.client.ApiException;
import dev.allot.client.apply.SettingKind;
import dev.allot.client.apply.YamlWriter;
import dev.allot.slurm.Printable;
import dev.allot.slurm.commands.sacctmgr.AccountChanges;
import dev.allot.slurm.commands.sacctmgr.AccountTree;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    description = "Show the tree of accounts, or change it.",
    subcommands = {
      AccountCommand.ListAll.class,
      AccountCommand.Show.class,
      AccountCommand.Add.class,
      AccountCommand.Change.class,
      AccountCommand.Remove.class,
      MembersCommand.class,
      CoordinatorsCommand.class,
      AuditTrailCommand.class
    },
    footer = {
      "  allot account",
      "  allot account add physics --parent science --shares 100",
      "  allot account members add physics alice bob"
    })
public final class AccountCommand extends Subcommand {
  @Override
  public int run(Shell shell) {
    return new ListAll().run(shell);
  }

  public static String lowered(String account) {
    return account.toLowerCase(Locale.ROOT);
  }

  @Command(
      name = "list",
      aliases = "tree",
      description = "List the accounts, each below its parent.",
      footer = {"  allot account list --csv", "  allot account list --yaml > accounts.yaml"})
  static final class ListAll extends Subcommand {
    @Option(names = "--yaml", description = "Print what \"allot apply\" takes, with the members.")
    boolean yaml;

    @Mixin ReportFormat reportFormat = new ReportFormat();

    @Override
    public int run(Shell shell) {
      AccountsClient client = shell.client().accounts();
      List<Account> accounts = client.accounts();
      AccountTree tree = new AccountTree(accounts);
      if (yaml) {
        reportFormat.printYaml(
            shell, YamlWriter.accounts(tree.depthFirst(), client.members(List.of(), List.of())));
        return 0;
      }
      Table table =
          new ListTable<>(tree.depthFirst())
              .column(
                  "ACCOUNT",
                  account ->
                      new Cell(
                          account.getName(),
                          "  ".repeat(tree.path(account.getName()).size() - 1) + account.getName()))
              .column("PARENT", account -> Cell.text(AccountTree.parent(account)))
              .column("SHARES", account -> TermsOptions.shares(account.getTerms()))
              .column("AWARD ONLY", account -> account.getAwardOnly() ? "yes" : "no")
              .column(
                  "COORDINATORS",
                  account -> Cell.text(String.join(" ", account.getCoordinatorsList())))
              .column("TERMS", account -> Cell.text(TermsOptions.describe(account.getTerms())))
              .column("DESCRIPTION", Account::getDescription);
      reportFormat.print(
          shell, ListAccountsResponse.newBuilder().addAllAccounts(accounts).build(), table);
      return 0;
    }
  }

  @Command(
      name = "show",
      description = "Show one account with its members.",
      footer = "  allot account show physics")
  static final class Show extends Subcommand {
    @Parameters(paramLabel = "ACCOUNT", description = "The account's name.")
    String name = "";

    @Mixin OutputFormat output = new OutputFormat();

    @Override
    public int run(Shell shell) {
      AccountsClient client = shell.client().accounts();
      Account account = client.get(lowered(name));
      output.print(
          shell,
          account,
          () ->
              new Table()
                  .fact("Account", account.getName())
                  .fact("Parent", AccountTree.parent(account))
                  .fact("Description", account.getDescription())
                  .fact("Organization", account.getOrganization())
                  .fact("Follows the group", account.getGroup())
                  .fact(
                      "Shares",
                      account.getAwardOnly()
                          ? "only from its awards"
                          : TermsOptions.shares(account.getTerms()).toString())
                  .fact("Terms", TermsOptions.describe(account.getTerms()))
                  .fact("Coordinators", String.join(" ", account.getCoordinatorsList()))
                  .fact("Members", members(client, account))
                  .render());
      return 0;
    }

    private static String members(AccountsClient client, Account account) {
      try {
        return client.members(List.of(account.getName()), List.of()).stream()
            .map(Member::getUser)
            .collect(Collectors.joining(" "));
      } catch (ApiException e) {
        if (!e.isDenied()) {
          throw e;
        }
        return "(shown only to its members and coordinators, and to operators)";
      }
    }
  }

  /** The options that add and set share. */
  abstract static class Editing extends Subcommand {
    @Parameters(paramLabel = "ACCOUNT", description = "The account's name.")
    String name = "";

    @Option(
        names = "--parent",
        paramLabel = "ACCOUNT",
        description = "The account above it; root by default.")
    @Nullable String parent;

    @Option(names = "--description", paramLabel = "TEXT", description = "What it is for.")
    @Nullable String description;

    @Option(names = "--organization", paramLabel = "TEXT", description = "Whose it is.")
    @Nullable String organization;

    @Option(
        names = "--group",
        paramLabel = "NAME",
        description = "The directory's group whose members it is to have.")
    @Nullable String group;

    @Option(
        names = "--award-only",
        negatable = true,
        description = "Whether it has no shares, instead of Rapid Access, between awards.")
    @Nullable Boolean awardOnly;

    @Mixin TermsOptions terms = new TermsOptions();
    @Mixin OutputFormat output = new OutputFormat();

    abstract Account present(Shell shell);

    abstract Account save(AllotClient client, Account account, ChangedFields changes);

    @Override
    public final int run(Shell shell) {
      Account.Builder account = Account.newBuilder().setName(lowered(name));
      ChangedFields changes =
          new ChangedFields()
              .text("parent", parent, text -> account.setParent(lowered(text)))
              .text("description", description, account::setDescription)
              .text("organization", organization, account::setOrganization)
              .text("group", group, account::setGroup)
              .set("award_only", awardOnly, account::setAwardOnly);
      terms.apply(account.getTermsBuilder(), changes, () -> present(shell).getTerms());
      Account saved = save(shell.client(), account.build(), changes);
      output.print(
          shell,
          saved,
          () ->
              Printable.line(
                  (this instanceof Add ? "Added" : "Changed") + " account " + saved.getName()));
      return 0;
    }
  }

  @Command(
      name = "add",
      description =
          "Add an account. From the first one on, every job needs an account that its owner is in.",
      footer = "  allot account add physics --parent science --shares 100")
  static final class Add extends Editing {
    @Override
    Account present(Shell shell) {
      return Account.getDefaultInstance();
    }

    @Override
    Account save(AllotClient client, Account account, ChangedFields changes) {
      return client.create(SettingKind.ACCOUNT.path(), account);
    }
  }

  @Command(
      name = "set",
      description = "Change or move an account. An empty value clears a setting.",
      footer = "  allot account set physics --per-user runningJobs=50 --qos ''")
  static final class Change extends Editing {
    @Override
    Account present(Shell shell) {
      return shell.client().accounts().get(lowered(name));
    }

    @Override
    Account save(AllotClient client, Account account, ChangedFields changes) {
      return client.update(
          AllotClient.path(SettingKind.ACCOUNT.path(), account.getName()),
          account,
          changes.mask().getPathsList());
    }
  }

  @Command(
      name = "remove",
      description = "Remove accounts and their memberships, all or none. Their ledger stays.",
      footer = "  allot account remove physics")
  static final class Remove extends Subcommand {
    @Parameters(
        arity = "1..*",
        paramLabel = "ACCOUNT",
        description = "Their names, each before its parent's.")
    List<String> names = new ArrayList<>();

    @Override
    public int run(Shell shell) {
      shell
          .client()
          .accounts()
          .change(names.stream().map(name -> AccountChanges.deleteAccount(lowered(name))).toList());
      shell.out().println(Printable.line("Removed " + String.join(", ", names)));
      return 0;
    }
  }
}
