package dev.allot.scheduler.tokens;

import dev.allot.api.v1.Role;
import dev.allot.platform.auth.Caller;
import dev.allot.platform.auth.Keys;
import dev.allot.platform.auth.TokenSigner;
import dev.allot.platform.errors.SettingException;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.UUID;

/** Makes a cluster's keys and its first administrator's token, with no server running. */
public final class CreateKeys {
  public static final String COMMAND = "create-keys";

  private static final Duration LIFETIME = Duration.ofDays(30);

  private CreateKeys() {}

  /** Runs the command and returns its exit status. Keys that exist are kept. */
  public static int run(List<String> args) {
    if (args.size() != 1 || args.getFirst().startsWith("-")) {
      System.err.println(
          """
          Usage: create-keys DIR
          Makes the cluster's keys in DIR unless it has them, and prints an administrator's token \
          for the current user, good for 30 days.""");
      return 2;
    }
    try {
      TokenSigner signer = new TokenSigner(Keys.createIfAbsent(Path.of(args.getFirst())));
      Caller administrator =
          new Caller(
              System.getProperty("user.name"),
              Role.ROLE_ADMINISTRATOR,
              Instant.now().plus(LIFETIME));
      System.out.println(signer.sign(UUID.randomUUID(), administrator));
      return 0;
    } catch (IOException | SettingException e) {
      System.err.println("Cannot make keys in " + args.getFirst() + ": " + e);
      return 1;
    }
  }
}
