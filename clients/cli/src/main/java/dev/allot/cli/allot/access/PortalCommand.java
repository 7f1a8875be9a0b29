package dev.allot.cli.allot.access;

import dev.allot.api.v1.Grant;
import dev.allot.api.v1.ListGrantsRequest;
import dev.allot.api.v1.ListGrantsResponse;
import dev.allot.cli.allot.output.ListTable;
import dev.allot.cli.allot.output.ReportFormat;
import dev.allot.cli.allot.output.Table;
import dev.allot.cli.allot.parsing.Subcommand;
import dev.allot.cli.shell.Shell;
import dev.allot.client.AllotClient;
import dev.allot.slurm.SyntaxException;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    description = "List or change for whom portals may act.",
    subcommands = {PortalCommand.Give.class, PortalCommand.Revoke.class},
    footer = {"  allot portal", "  allot portal grant ondemand alice bob"})
public final class PortalCommand extends Subcommand {
  private static final String GRANTS = "/v1/grants";

  @Mixin ReportFormat reportFormat = new ReportFormat();

  @Override
  public int run(Shell shell) {
    ListGrantsResponse all =
        shell
            .client()
            .all(
                GRANTS,
                ListGrantsRequest.getDefaultInstance(),
                ListGrantsResponse.getDefaultInstance());
    Table table =
        new ListTable<>(all.getGrantsList())
            .column("PORTAL", Grant::getPortal)
            .column("USERS", PortalCommand::users);
    reportFormat.print(shell, all, table);
    return 0;
  }

  private static String users(Grant grant) {
    return grant.getAllUsers() ? "(all but root)" : String.join(",", grant.getUsersList());
  }

  @Command(
      name = "grant",
      description = "Let a portal act for these users, in place of those that it had.",
      footer = {"  allot portal grant ondemand alice bob", "  allot portal grant ondemand --all"})
  static final class Give extends Subcommand {
    @Parameters(index = "0", paramLabel = "PORTAL", description = "The name in its token.")
    String portal = "";

    @Parameters(index = "1..*", paramLabel = "USER", description = "A Unix user.")
    List<String> users = new ArrayList<>();

    @Option(names = "--all", description = "Everyone but root.")
    boolean all;

    @Override
    public int run(Shell shell) {
      if (all != users.isEmpty()) {
        throw new SyntaxException("either name users or give --all");
      }
      Grant grant =
          shell
              .client()
              .put(
                  AllotClient.path(GRANTS, portal),
                  Grant.newBuilder().addAllUsers(users).setAllUsers(all).build());
      shell.out().println(portal + " may act for " + users(grant));
      return 0;
    }
  }

  @Command(
      name = "revoke",
      description = "Let a portal act for no one.",
      footer = "  allot portal revoke ondemand")
  static final class Revoke extends Subcommand {
    @Parameters(paramLabel = "PORTAL", description = "The name in its token.")
    String portal = "";

    @Override
    public int run(Shell shell) {
      shell.client().delete(AllotClient.path(GRANTS, portal));
      shell.out().println(portal + " may act for no one");
      return 0;
    }
  }
}
