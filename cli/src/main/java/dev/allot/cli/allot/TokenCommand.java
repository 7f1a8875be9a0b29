package dev.allot.cli.allot;

import com.google.protobuf.util.Durations;
import dev.allot.api.v1.CreateTokenRequest;
import dev.allot.api.v1.Role;
import dev.allot.api.v1.Token;
import dev.allot.cli.client.Cluster;
import dev.allot.cli.shell.CommandException;
import dev.allot.cli.shell.Shell;
import dev.allot.slurm.SyntaxException;
import dev.allot.slurm.values.Moments;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    description = "Create tokens.",
    subcommands = TokenCommand.Create.class,
    footer = "  allot token create alice")
final class TokenCommand extends Subcommand {
  @Override
  int run(Shell shell) {
    throw new CommandException(
        CommandException.BAD_USAGE, "a subcommand is missing; run \"allot token create\"");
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
    private static final Pattern LIFETIME = Pattern.compile("(\\d{1,6})([smhd])");

    enum Kind {
      USER,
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
        description = "user (the default), administrator, agent or login.")
    Kind role = Kind.USER;

    @Option(
        names = "--lifetime",
        paramLabel = "TIME",
        description = "Such as 45m, 12h or 90d (30d; a year for a node).")
    @Nullable String lifetime;

    @Mixin Output output = new Output();

    @Override
    int run(Shell shell) {
      CreateTokenRequest.Builder request =
          CreateTokenRequest.newBuilder()
              .setSubject(subject)
              .setRole(Role.valueOf("ROLE_" + role.name()));
      if (lifetime != null) {
        request.setLifetime(Durations.fromSeconds(seconds(lifetime)));
      }
      Token token = new Cluster(shell).createToken(request.build());
      output.print(shell, token, token::getToken);
      if (!output.json) {
        shell.note(
            "this "
                + role.name().toLowerCase(Locale.ROOT)
                + " token for "
                + token.getSubject()
                + " expires at "
                + Moments.format(token.getExpireTime(), shell.now().getZone()));
      }
      return 0;
    }

    static long seconds(String text) {
      Matcher match = LIFETIME.matcher(text.toLowerCase(Locale.ROOT));
      if (!match.matches()) {
        throw new SyntaxException(
            SyntaxException.quote(text)
                + " is not a lifetime; use a number with s, m, h or d, such as 90d");
      }
      TimeUnit unit =
          switch (match.group(2)) {
            case "d" -> TimeUnit.DAYS;
            case "h" -> TimeUnit.HOURS;
            case "m" -> TimeUnit.MINUTES;
            default -> TimeUnit.SECONDS;
          };
      return unit.toSeconds(Long.parseLong(match.group(1)));
    }
  }
}
