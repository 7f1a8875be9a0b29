package dev.allot.nodes.certificates;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import com.google.common.io.BaseEncoding;
import dev.allot.api.v1.Role;
import dev.allot.platform.auth.Bearers;
import dev.allot.platform.auth.Caller;
import dev.allot.platform.tls.Identity;
import io.grpc.Status;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Optional;
import org.springframework.stereotype.Component;

/**
 * Join tokens, and the certificates that stand in for agents' tokens. No other service takes
 * either.
 */
@Component
class NodeBearers implements Bearers {
  private static final String JOIN = "join_";
  private static final int SECRET_BYTES = 32;
  private static final Duration ONE_CALL = Duration.ofMinutes(1);
  private static final SecureRandom RANDOM = new SecureRandom();

  private final Enrolments enrolments;
  private final InstantSource clock;

  NodeBearers(Enrolments enrolments, InstantSource clock) {
    this.clock = clock;
    this.enrolments = enrolments;
  }

  static String newJoinToken() {
    byte[] secret = new byte[SECRET_BYTES];
    RANDOM.nextBytes(secret);
    return JOIN + BaseEncoding.base64Url().omitPadding().encode(secret);
  }

  static String hash(String token) {
    return Hashing.sha256().hashString(token, UTF_8).toString();
  }

  /** A join token's caller has the token's hash as its name. */
  @Override
  public Optional<Bearer> recognize(String token) {
    if (token.startsWith(JOIN)) {
      String hash = hash(token);
      Instant end =
          enrolments
              .tokenEnd(hash)
              .orElseThrow(
                  () ->
                      Status.UNAUTHENTICATED
                          .withDescription(
                              "The join token has expired, or is not this cluster's. An administrator can make one with: allot nodes join-token NODE")
                          .asRuntimeException());
      return Optional.of(new Bearer(new Caller(hash, Role.ROLE_JOIN, end), () -> token));
    }
    return Identity.Node.current()
        .map(
            node ->
                new Bearer(
                    new Caller(node.name(), Role.ROLE_AGENT, clock.instant().plus(ONE_CALL)),
                    () -> token));
  }
}
