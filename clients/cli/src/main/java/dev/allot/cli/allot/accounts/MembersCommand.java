package dev.allot.cli.allot.accounts;

import com.google.protobuf.FieldMask;
import dev.allot.api.v1.AccountChange;
import dev.allot.api.v1.ListMembersResponse;
import dev.allot.api.v1.Member;
import dev.allot.api.v1.Terms;
import dev.allot.cli.allot.output.Cell;
import dev.allot.cli.allot.output.ListTable;
import dev.allot.cli.allot.output.ReportFormat;
import dev.allot.cli.allot.output.Table;
import dev.allot.cli.allot.parsing.ChangedFields;
import dev.allot.cli.allot.parsing.Subcommand;
import dev.allot.cli.shell.Shell;
import dev.allot.cli.shell.UnknownUsers;
import dev.allot.slurm.Printable;
import dev.allot.slurm.commands.sacctmgr.AccountChanges;
import dev.allot.slurm.jobs.JobSelection;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "members",
    description = "List who is in which account, or change that.",
    subcommands = {
      MembersCommand.Add.class,
      MembersCommand.Change.class,
      MembersCommand.Remove.class
    },
    footer = {
      "  allot account members -A physics",
      "  allot account members add physics alice bob"
    })
final class MembersCommand extends Subcommand {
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
      description = "Only these users.")
  List<String> users = new ArrayList<>();

  @Mixin ReportFormat reportFormat = new ReportFormat();

  @Override
  public int run(Shell shell) {
    List<Member> members =
        shell
            .client()
            .accounts()
            .members(accounts.stream().map(AccountCommand::lowered).toList(), users);
    Table table =
        new ListTable<>(members)
            .column("ACCOUNT", Member::getAccount)
            .column("USER", Member::getUser)
            .column("DEFAULT", member -> member.getIsDefault() ? "yes" : "no")
            .column("SHARES", member -> TermsOptions.shares(member.getTerms()))
            .column("TERMS", member -> Cell.text(describe(member)));
    reportFormat.print(
        shell, ListMembersResponse.newBuilder().addAllMembers(members).build(), table);
    return 0;
  }

  private static String describe(Member member) {
    Stream<String> own =
        new TreeMap<>(member.getPartitionsMap())
            .entrySet().stream()
                .map(
                    one ->
                        "%s %s (%s)"
                            .formatted(
                                member.getOnlyThesePartitions() ? "only in" : "in",
                                one.getKey(),
                                TermsOptions.describe(one.getValue()))
                            .replace(" ()", ""));
    return Stream.concat(
            Stream.of(TermsOptions.describe(member.getTerms())).filter(text -> !text.isEmpty()),
            own)
        .collect(Collectors.joining("; "));
  }

  /** The base of the commands that change several members of one account in one batch. */
  abstract static class OnUsers extends Subcommand {
    @Parameters(index = "0", paramLabel = "ACCOUNT", description = "The account's name.")
    String account = "";

    @Parameters(
        index = "1..*",
        arity = "1..*",
        paramLabel = "USER",
        description = "The users' names.")
    List<String> users = new ArrayList<>();

    final int change(Shell shell, String done, Function<Member.Builder, AccountChange> change) {
      List<AccountChange> changes =
          JobSelection.split(users).stream()
              .map(
                  user ->
                      change.apply(
                          Member.newBuilder()
                              .setAccount(AccountCommand.lowered(account))
                              .setUser(user)))
              .toList();
      shell.client().accounts().change(changes);
      UnknownUsers.warn(shell, changes);
      shell.out().println(Printable.line(done + " " + account + ": " + String.join(", ", users)));
      return 0;
    }
  }

  /** The options that add and set share. */
  abstract static class Editing extends OnUsers {
    @Option(names = "--default", description = "Make it the account of their jobs that name none.")
    @Nullable Boolean isDefault;

    @Mixin TermsOptions terms = new TermsOptions();

    final ChangedFields fill(Member.Builder member, Supplier<Terms> present) {
      ChangedFields changes =
          new ChangedFields().set("is_default", isDefault, member::setIsDefault);
      terms.apply(member.getTermsBuilder(), changes, present);
      return changes;
    }
  }

  @Command(
      name = "add",
      description = "Put users in an account.",
      footer = "  allot account members add physics alice bob")
  static final class Add extends Editing {
    @Override
    public int run(Shell shell) {
      return change(
          shell,
          "Added to",
          member -> {
            fill(member, Terms::getDefaultInstance);
            return AccountChanges.create(member.build());
          });
    }
  }

  @Command(
      name = "set",
      description = "Change memberships. Users may choose their own default.",
      footer = "  allot account members set physics alice --default")
  static final class Change extends Editing {
    @Override
    public int run(Shell shell) {
      return change(
          shell,
          "Changed in",
          member -> {
            FieldMask mask = fill(member, () -> present(shell, member)).mask();
            return AccountChanges.update(member.build(), mask.getPathsList());
          });
    }

    private static Terms present(Shell shell, Member.Builder member) {
      return shell
          .client()
          .accounts()
          .members(List.of(member.getAccount()), List.of(member.getUser()))
          .stream()
          .findFirst()
          .orElse(Member.getDefaultInstance())
          .getTerms();
    }
  }

  @Command(
      name = "remove",
      description = "Take users out of an account. Their running jobs go on.",
      footer = "  allot account members remove physics bob")
  static final class Remove extends OnUsers {
    @Override
    public int run(Shell shell) {
      return change(
          shell,
          "Removed from",
          member -> AccountChanges.deleteMember(member.getAccount(), member.getUser()));
    }
  }
}
