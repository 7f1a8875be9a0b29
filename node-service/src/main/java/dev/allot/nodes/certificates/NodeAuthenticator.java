package dev.allot.nodes.certificates;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.HashCode;
import com.google.common.hash.Hashing;
import com.google.common.io.BaseEncoding;
import dev.allot.api.v1.CredentialKind;
import dev.allot.api.v1.Role;
import dev.allot.nodes.spi.RunAgents;
import dev.allot.platform.auth.Authenticator;
import dev.allot.platform.auth.Caller;
import dev.allot.platform.auth.Credential;
import dev.allot.platform.auth.InternalAuthenticator;
import dev.allot.platform.auth.tls.CertificateSubject;
import dev.allot.platform.auth.tls.PeerInterceptor;
import io.grpc.Status;
import java.nio.ByteBuffer;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/**
 * Accepts join tokens, and the certificates by which agents identify themselves. No other service
 * accepts either.
 */
@Component
class NodeAuthenticator implements Authenticator {
  private static final String JOIN = "join_";
  private static final int SECRET_BYTES = 32;
  private static final Duration ONE_CALL = Duration.ofMinutes(1);
  private static final SecureRandom RANDOM = new SecureRandom();

  private final InternalAuthenticator tokens;
  private final Enrolments enrolments;
  private final InstantSource clock;

  private final List<RunAgents.Tokens> ofRuns;

  NodeAuthenticator(
      InternalAuthenticator tokens,
      Enrolments enrolments,
      List<RunAgents.Tokens> ofRuns,
      InstantSource clock) {
    this.ofRuns = ofRuns;
    this.tokens = tokens;
    this.clock = clock;
    this.enrolments = enrolments;
  }

  static String newJoinToken() {
    byte[] secret = new byte[SECRET_BYTES];
    RANDOM.nextBytes(secret);
    return JOIN + BaseEncoding.base64Url().omitPadding().encode(secret);
  }

  /** By which a join token is listed and revoked. */
  static String id(String token) {
    ByteBuffer hash = ByteBuffer.wrap(HashCode.fromString(hash(token)).asBytes());
    return new UUID(hash.getLong(), hash.getLong()).toString();
  }

  static String hash(String token) {
    return Hashing.sha256().hashString(token, UTF_8).toString();
  }

  /** A join token's caller has the token's hash as its name. */
  @Override
  public Caller identify(String token, @Nullable String user) {
    if (token.startsWith(PeerInterceptor.RUN_TOKEN)) {
      return ofRuns.stream()
          .flatMap(check -> check.identify(token).stream())
          .findFirst()
          .orElseThrow(
              () ->
                  Status.UNAUTHENTICATED
                      .withDescription("The token is of no run that is known.")
                      .asRuntimeException());
    }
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
      return new Caller(
          hash,
          Role.ROLE_JOIN,
          end,
          new Credential(CredentialKind.CREDENTIAL_KIND_API, id(token), 0));
    }
    return CertificateSubject.Node.current()
        .map(node -> new Caller(node.name(), Role.ROLE_AGENT, clock.instant().plus(ONE_CALL)))
        .orElseGet(() -> tokens.identify(token, user));
  }

  @Override
  public void confirm(Caller caller) {
    tokens.confirm(caller);
  }
}
