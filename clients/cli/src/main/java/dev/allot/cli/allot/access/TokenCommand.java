package dev.allot.cli.allot.access;

import com.google.protobuf.Empty;
import dev.allot.api.v1.CreateTokenRequest;
import dev.allot.api.v1.ListTokensRequest;
import dev.allot.api.v1.ListTokensResponse;
import dev.allot.api.v1.RevokeEarlierKeysResponse;
import dev.allot.api.v1.RevokeTokenRequest;
import dev.allot.api.v1.RevokeTokenResponse;
import dev.allot.api.v1.Role;
import dev.allot.api.v1.Token;
import dev.allot.cli.allot.output.Cell;
import dev.allot.cli.allot.output.ListTable;
import dev.allot.cli.allot.output.OutputFormat;
import dev.allot.cli.allot.output.ReportFormat;
import dev.allot.cli.allot.output.Table;
import dev.allot.cli.allot.parsing.Subcommand;
import dev.allot.cli.shell.CommandException;
import dev.allot.cli.shell.Shell;
import dev.allot.client.AllotClient;
import dev.allot.slurm.SyntaxException;
import dev.allot.slurm.values.DateTimes;
import dev.allot.slurm.values.TimeSpans;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    description = "Create, list and revoke tokens.",
    subcommands = {
      TokenCommand.Create.class,
      TokenCommand.ListAll.class,
      TokenCommand.Revoke.class
    },
    footer = "  allot token create alice")
public final class TokenCommand extends Subcommand {
  @Override
  public int run(Shell shell) {
    throw new CommandException(
        CommandException.BAD_USAGE, "a subcommand is missing; use create, list or revoke");
  }

  @Command(
      name = "create",
      description = {
        "Print a new token; it is shown only once.",
        "Only an administrator names another user or another role."
      },
      footer = {
        "  allot token create alice --lifetime 90d > alice.token",
        "  allot token create n1 --role agent",
        "  allot token create login1 --role login"
      })
  static final class Create extends Subcommand {

    enum Kind {
      USER,
      STAFF,
      OPERATOR,
      PORTAL,
      ADMINISTRATOR,
      AGENT,
      LOGIN
    }

    @Parameters(
        paramLabel = "NAME",
        arity = "0..1",
        description = "A Unix user, or an agent's node. You, when left out.")
    String subject = "";

    @Option(
        names = "--role",
        paramLabel = "ROLE",
        description = "user (the default), staff, operator, administrator, portal, agent or login.")
    Kind role = Kind.USER;

    @Option(
        names = "--lifetime",
        paramLabel = "TIME",
        description = "Such as 45m, 12h or 90d (30d; a year for a node).")
    @Nullable String lifetime;

    @Mixin OutputFormat output = new OutputFormat();

    @Override
    public int run(Shell shell) {
      CreateTokenRequest.Builder request =
          CreateTokenRequest.newBuilder()
              .setSubject(subject)
              .setRole(Role.valueOf("ROLE_" + role.name()));
      if (lifetime != null) {
        request.setLifetime(TimeSpans.message(TimeSpans.parseWithUnits(lifetime)));
      }
      Token token =
          shell.client().post("/v1/tokens", request.build(), Token.getDefaultInstance(), true);
      output.print(shell, token, token::getToken);
      if (!output.json) {
        shell.note(
            "this "
                + role.name().toLowerCase(Locale.ROOT)
                + " token for "
                + token.getSubject()
                + " expires at "
                + DateTimes.format(token.getExpireTime(), shell.now().getZone()));
      }
      return 0;
    }
  }

  @Command(
      name = "list",
      description = "List your tokens or, for an administrator, everyone's.",
      footer = "  allot token list --created-by alice")
  static final class ListAll extends Subcommand {
    @Parameters(
        paramLabel = "NAME",
        arity = "0..1",
        description = "Only the tokens of this user, portal or node.")
    String subject = "";

    @Option(
        names = "--created-by",
        paramLabel = "NAME",
        description = "Only those that this user made.")
    String createdBy = "";

    @Option(names = "--all", description = "Also the expired and the revoked.")
    boolean all;

    @Mixin ReportFormat reportFormat = new ReportFormat();

    @Override
    public int run(Shell shell) {
      ListTokensResponse answer =
          shell
              .client()
              .all(
                  "/v1/tokens",
                  ListTokensRequest.newBuilder()
                      .setSubject(subject)
                      .setCreatedBy(createdBy)
                      .setShowEnded(all)
                      .build(),
                  ListTokensResponse.getDefaultInstance());
      ZoneId zone = shell.now().getZone();
      Table table =
          new ListTable<>(answer.getTokensList())
              .column("ID", Token::getId)
              .column("NAME", Token::getSubject)
              .column("ROLE", token -> IdentityText.role(token.getRole()))
              .column("KIND", token -> IdentityText.kind(token.getKind()))
              .column("CREATED_BY", token -> Cell.text(token.getCreatedBy()))
              .column("CREATED", token -> DateTimes.format(token.getCreateTime(), zone))
              .column(
                  "EXPIRES",
                  token ->
                      token.getRevoked()
                          ? "revoked"
                          : DateTimes.format(token.getExpireTime(), zone));
      reportFormat.print(shell, answer, table);
      return 0;
    }
  }

  @Command(
      name = "revoke",
      description = "End tokens, and all that were made with them.",
      footer = {
        "  allot token revoke 0b5c1f0e-6f0b-4a57-9d0e-3c1d2a7e8f41",
        "  allot token revoke --user alice"
      })
  static final class Revoke extends Subcommand {
    @Parameters(
        paramLabel = "ID",
        arity = "0..*",
        description = "As \"allot token list\" shows it.")
    List<String> ids = new ArrayList<>();

    @Option(
        names = "--user",
        paramLabel = "NAME",
        description = "For administrators: every token issued for this user or portal so far.")
    String user = "";

    @Option(
        names = "--earlier-keys",
        description =
            "For administrators: every token that was signed with a key before the present one.")
    boolean earlierKeys;

    @Option(names = "--dry-run", description = "Only say how many tokens would end.")
    boolean dryRun;

    @Override
    public int run(Shell shell) {
      if (earlierKeys) {
        if (!ids.isEmpty() || !user.isEmpty() || dryRun) {
          throw new SyntaxException("--earlier-keys goes with nothing else");
        }
        RevokeEarlierKeysResponse answer =
            shell
                .client()
                .post(
                    "/v1/keys:revokeEarlier",
                    Empty.getDefaultInstance(),
                    RevokeEarlierKeysResponse.getDefaultInstance(),
                    true);
        shell.out().println("earlier keys revoked: " + answer.getKeys());
        return 0;
      }
      if (ids.isEmpty() == user.isEmpty()) {
        throw new SyntaxException("name either tokens by their ids, or a user with --user");
      }
      AllotClient calls = shell.client();
      if (!user.isEmpty()) {
        if (dryRun) {
          throw new SyntaxException(
              "--dry-run needs ids; \"allot token list NAME\" shows a user's tokens");
        }
        calls.post(
            AllotClient.path("/v1/users", user) + ":revokeTokens",
            Empty.getDefaultInstance(),
            Empty.getDefaultInstance(),
            true);
        shell.out().println("revoked all tokens of " + user);
        UsersCommand.noteTokensMadeBy(shell, user);
        return 0;
      }
      return forEach(
          shell,
          ids,
          id -> {
            RevokeTokenResponse answer =
                calls.post(
                    AllotClient.path("/v1/tokens", id) + ":revoke",
                    RevokeTokenRequest.newBuilder().setValidateOnly(dryRun).build(),
                    RevokeTokenResponse.getDefaultInstance(),
                    true);
            shell
                .out()
                .println(
                    "%s a token of %s, and %d made with it"
                        .formatted(
                            dryRun ? "would revoke" : "revoked",
                            answer.getToken().getSubject(),
                            answer.getDescendants()));
          });
    }
  }
}
