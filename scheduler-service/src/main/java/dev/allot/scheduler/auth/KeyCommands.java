package dev.allot.scheduler.auth;

import com.nimbusds.jose.jwk.RSAKey;
import dev.allot.api.v1.Role;
import dev.allot.platform.auth.Caller;
import dev.allot.platform.auth.Keys;
import dev.allot.platform.auth.TokenSigner;
import dev.allot.platform.errors.SettingException;
import dev.allot.platform.rpc.fields.Names;
import io.grpc.StatusRuntimeException;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.UUID;

/** Makes a cluster's keys and administrators' tokens, with no server running. */
public final class KeyCommands {
  public static final Set<String> NAMES = Set.of("create-keys", "rotate-keys", "create-token");
  private static final int DAYS = 30;

  private KeyCommands() {}

  /** Runs the command that the first word names, and returns its exit status. */
  public static int run(List<String> args) {
    boolean keys = !args.getFirst().equals("create-token");
    boolean sound =
        keys
            ? args.size() == 2
            : args.size() == 3 || (args.size() == 4 && args.get(3).matches("[1-9]\\d{0,3}"));
    if (!sound || args.stream().anyMatch(word -> word.startsWith("-"))) {
      System.err.println(
          """
          Usage: create-keys DIR
            Makes the cluster's keys in DIR unless it has them, and prints an administrator's token \
          for the current user, good for 30 days.
          Usage: rotate-keys DIR
            Replaces the keys in DIR, and prints such a token too. Earlier tokens stay good.
          Usage: create-token DIR NAME [DAYS]
            Prints an administrator's token for NAME, signed with the keys in DIR.""");
      return 2;
    }
    try {
      Path folder = Path.of(args.get(1));
      Caller administrator =
          new Caller(
              keys ? System.getProperty("user.name") : Names.name("NAME", args.get(2)),
              Role.ROLE_ADMINISTRATOR,
              Instant.now()
                  .plus(Duration.ofDays(args.size() == 4 ? Integer.parseInt(args.get(3)) : DAYS)));
      RSAKey key =
          switch (args.getFirst()) {
            case "create-keys" -> Keys.createIfAbsent(folder);
            case "rotate-keys" -> Keys.rotate(folder);
            default -> Keys.readSigning(folder);
          };
      System.out.println(new TokenSigner(key).sign(UUID.randomUUID(), administrator));
      return 0;
    } catch (IOException | SettingException | StatusRuntimeException e) {
      System.err.println(
          "Cannot make a token with the keys in " + args.get(1) + ": " + e.getMessage());
      return 1;
    }
  }
}
