package dev.allot.cli.allot.access;

import com.google.protobuf.Empty;
import dev.allot.api.v1.DisableUserRequest;
import dev.allot.api.v1.DisabledUser;
import dev.allot.api.v1.ListDisabledUsersRequest;
import dev.allot.api.v1.ListDisabledUsersResponse;
import dev.allot.api.v1.ListTokensRequest;
import dev.allot.api.v1.ListTokensResponse;
import dev.allot.api.v1.ListUsersRequest;
import dev.allot.api.v1.ListUsersResponse;
import dev.allot.api.v1.User;
import dev.allot.cli.allot.output.ListTable;
import dev.allot.cli.allot.output.ListingFormat;
import dev.allot.cli.allot.output.ReportFormat;
import dev.allot.cli.allot.output.Table;
import dev.allot.cli.allot.parsing.Subcommand;
import dev.allot.cli.shell.Shell;
import dev.allot.client.AllotClient;
import dev.allot.client.apply.SettingKind;
import dev.allot.slurm.values.DateTimes;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    description = "List the records of users, which give pods their uids; disable or enable users.",
    subcommands = {
      UsersCommand.Disable.class,
      UsersCommand.Enable.class,
      UsersCommand.Disabled.class
    },
    footer = {"  allot users", "  echo '{kind: User, name: alice, uid: 1001}' | allot apply -f -"})
public final class UsersCommand extends Subcommand {
  @Mixin ListingFormat listingFormat = new ListingFormat();

  @Override
  public int run(Shell shell) {
    ListUsersResponse all =
        shell
            .client()
            .all(
                SettingKind.USER.path(),
                ListUsersRequest.getDefaultInstance(),
                ListUsersResponse.getDefaultInstance());
    Table table =
        new ListTable<>(all.getUsersList())
            .column("USER", User::getName)
            .column("UID", User::getUid)
            .column("GID", user -> user.getGid() == 0 ? user.getUid() : user.getGid())
            .column(
                "GROUPS",
                user ->
                    user.getGroupsList().stream()
                        .map(String::valueOf)
                        .collect(Collectors.joining(",")));
    listingFormat.print(shell, all, SettingKind.USER, all.getUsersList(), table::render);
    return 0;
  }

  /** Tokens that a user made for others are not revoked, since nodes may depend on them. */
  static void noteTokensMadeBy(Shell shell, String user) {
    int left =
        shell
            .client()
            .all(
                "/v1/tokens",
                ListTokensRequest.newBuilder().setCreatedBy(user).build(),
                ListTokensResponse.getDefaultInstance())
            .getTokensCount();
    if (left > 0) {
      shell.note(
          "tokens that %s made for others still work (%d); see \"allot token list --created-by %s\""
              .formatted(user, left, user));
    }
  }

  @Command(
      name = "disable",
      description = "Refuse users' credentials, revoke their tokens and hold their pending jobs.",
      footer = "  allot users disable alice --reason 'stolen laptop'")
  static final class Disable extends Subcommand {
    @Parameters(paramLabel = "NAME", arity = "1..*", description = "A Unix user, or a portal.")
    List<String> names = new ArrayList<>();

    @Option(
        names = "--reason",
        paramLabel = "TEXT",
        description = "Why; only administrators see it.")
    String reason = "";

    @Override
    public int run(Shell shell) {
      return forEach(
          shell,
          names,
          name -> {
            shell
                .client()
                .post(
                    AllotClient.path("/v1/users", name) + ":disable",
                    DisableUserRequest.newBuilder().setReason(reason).build(),
                    DisabledUser.getDefaultInstance(),
                    true);
            shell
                .out()
                .println(
                    "disabled %s; running jobs go on until \"allot cancel -u %s\""
                        .formatted(name, name));
            noteTokensMadeBy(shell, name);
          });
    }
  }

  @Command(
      name = "enable",
      description = "Let disabled users in again.",
      footer = "  allot users enable alice")
  static final class Enable extends Subcommand {
    @Parameters(paramLabel = "NAME", arity = "1..*", description = "A Unix user, or a portal.")
    List<String> names = new ArrayList<>();

    @Override
    public int run(Shell shell) {
      return forEach(
          shell,
          names,
          name -> {
            shell
                .client()
                .post(
                    AllotClient.path("/v1/users", name) + ":enable",
                    Empty.getDefaultInstance(),
                    Empty.getDefaultInstance(),
                    false);
            shell
                .out()
                .println(
                    "enabled %s; held jobs wait for \"allot release -u %s\"".formatted(name, name));
          });
    }
  }

  @Command(
      name = "disabled",
      description = "List the disabled users.",
      footer = "  allot users disabled")
  static final class Disabled extends Subcommand {
    @Mixin ReportFormat reportFormat = new ReportFormat();

    @Override
    public int run(Shell shell) {
      ListDisabledUsersResponse all =
          shell
              .client()
              .all(
                  "/v1/disabledUsers",
                  ListDisabledUsersRequest.getDefaultInstance(),
                  ListDisabledUsersResponse.getDefaultInstance());
      Table table =
          new ListTable<>(all.getUsersList())
              .column("USER", DisabledUser::getName)
              .column(
                  "SINCE", user -> DateTimes.format(user.getDisableTime(), shell.now().getZone()))
              .column("BY", DisabledUser::getDisabledBy)
              .column("REASON", DisabledUser::getReason);
      reportFormat.print(shell, all, table);
      return 0;
    }
  }
}
