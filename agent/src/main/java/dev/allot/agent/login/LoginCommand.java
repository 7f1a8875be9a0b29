package dev.allot.agent.login;

import static java.lang.System.Logger.Level.INFO;

import dev.allot.agent.link.ServiceTrust;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The command line of "allot-agent login". */
@Command(
    name = "allot-agent login",
    description = "Vouches for this node's users, so that their commands need no token.",
    sortOptions = false)
public final class LoginCommand implements Callable<Integer> {
  @Option(
      names = "--scheduler",
      paramLabel = "HOST:PORT",
      description = "The scheduler's gRPC port. Default: ${DEFAULT-VALUE}.")
  private String scheduler = "127.0.0.1:7820";

  @Option(
      names = "--token-file",
      paramLabel = "FILE",
      required = true,
      description = "Holds a token with the role login.")
  private Path tokenFile = Path.of("");

  @Option(names = "--ca-file", paramLabel = "FILE", description = ServiceTrust.HELP)
  private @Nullable Path authority;

  @Option(
      names = "--socket",
      paramLabel = "PATH",
      description = "Where commands ask. Default: ${DEFAULT-VALUE}.")
  private Path socket = Path.of("/run/allot/login.sock");

  @SuppressWarnings("UnusedVariable") // picocli reads it.
  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help.")
  private boolean help;

  @Override
  public Integer call() throws InterruptedException {
    if (!scheduler.matches("([A-Za-z0-9._-]+|\\[[0-9A-Fa-f:.]+]):[1-9]\\d{0,4}")) {
      return fail("--scheduler must be HOST:PORT, not '" + scheduler + "'.");
    }
    String token;
    try {
      token = Files.readString(tokenFile).replace("\uFEFF", "").strip();
    } catch (IOException e) {
      return fail("Cannot read --token-file %s (%s).".formatted(tokenFile, e));
    }
    if (!token.matches("[!-~]+")) {
      return fail("The token must be one word of ASCII characters.");
    }
    try (TokenRequester tokenRequester =
            new TokenRequester(scheduler, ServiceTrust.following(authority), token);
        LoginSocket listener = new LoginSocket(socket)) {
      System.getLogger(LoginCommand.class.getName()).log(INFO, "Vouching at {0}", socket);
      listener.serve(tokenRequester::vouch);
      return 0;
    } catch (UncheckedIOException e) {
      return fail(String.valueOf(e.getMessage()));
    } catch (IOException e) {
      // The JDK's subclasses give only a path as their message.
      return fail(
          "Cannot listen at --socket %s. %s"
              .formatted(socket, e.getClass() == IOException.class ? e.getMessage() : e));
    }
  }

  private static int fail(String sentence) {
    System.err.println("allot-agent: " + sentence);
    return 1;
  }
}
