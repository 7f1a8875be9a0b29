package dev.allot.scheduler.tokens;

import com.google.protobuf.util.Timestamps;
import dev.allot.api.v1.CreateTokenRequest;
import dev.allot.api.v1.Role;
import dev.allot.api.v1.Token;
import dev.allot.api.v1.TokenServiceGrpc;
import dev.allot.platform.auth.Caller;
import dev.allot.platform.auth.TokenSigner;
import dev.allot.platform.calls.Replies;
import dev.allot.platform.errors.ApiErrors;
import dev.allot.platform.fields.Names;
import dev.allot.platform.fields.Times;
import io.grpc.stub.StreamObserver;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.List;
import org.springframework.grpc.server.service.GrpcService;

/** The token methods of the public API. */
@GrpcService
class TokenEndpoint extends TokenServiceGrpc.TokenServiceImplBase {
  private static final Duration PERSON_LIFETIME = Duration.ofDays(30);
  private static final Duration AGENT_LIFETIME = Duration.ofDays(365);

  private final TokenSigner signer;
  private final TokenRows rows;
  private final InstantSource clock;

  TokenEndpoint(TokenSigner signer, TokenRows rows, InstantSource clock) {
    this.signer = signer;
    this.rows = rows;
    this.clock = clock;
  }

  @Override
  public void createToken(CreateTokenRequest request, StreamObserver<Token> observer) {
    Caller caller = Caller.current();
    if (caller.isJob()) {
      throw ApiErrors.denied("A job's token cannot make tokens. Make one outside the job.");
    }
    Instant now = clock.instant().truncatedTo(ChronoUnit.SECONDS);
    Caller bearer = bearer(request, caller, now);
    TokenRow row = new TokenRow();
    row.subject = bearer.name();
    row.role = bearer.role().name();
    row.createdBy = caller.name();
    row.createdAt = now;
    row.expiresAt = bearer.expires();
    rows.save(row);
    Replies.reply(
        observer,
        Token.newBuilder()
            .setId(row.id.toString())
            .setToken(signer.sign(row.id, bearer))
            .setSubject(bearer.name())
            .setRole(bearer.role())
            .setExpireTime(Timestamps.fromMillis(bearer.expires().toEpochMilli()))
            .build());
  }

  private static Caller bearer(CreateTokenRequest request, Caller caller, Instant now) {
    Role role =
        switch (request.getRole()) {
          case ROLE_UNSPECIFIED -> Role.ROLE_USER;
          case ROLE_USER, ROLE_ADMINISTRATOR, ROLE_AGENT, ROLE_LOGIN -> request.getRole();
          case ROLE_SERVICE, ROLE_JOIN, UNRECOGNIZED ->
              throw ApiErrors.invalid(
                  "role", "cannot be given out. Use user, administrator, agent or login.");
        };
    if (isOfNode(role) && request.getSubject().isEmpty()) {
      throw ApiErrors.invalid("subject", "is empty. An agent's token must name its node.");
    }
    String subject =
        request.getSubject().isEmpty()
            ? caller.name()
            : Names.name("subject", request.getSubject());
    Instant expires = now.plus(lifetime(request, role));
    if (caller.isAdministrator()) {
      return new Caller(subject, role, expires);
    }
    if (role != Role.ROLE_USER || !subject.equals(caller.name())) {
      throw ApiErrors.denied("Only an administrator makes tokens for others, or with other roles.");
    }
    if (expires.isAfter(caller.expires()) && request.hasLifetime()) {
      throw ApiErrors.denied(
          "Your own token ends at " + caller.expires() + ". Ask for a shorter lifetime.");
    }
    return new Caller(subject, role, Collections.min(List.of(expires, caller.expires())));
  }

  private static boolean isOfNode(Role role) {
    return role == Role.ROLE_AGENT || role == Role.ROLE_LOGIN;
  }

  private static Duration lifetime(CreateTokenRequest request, Role role) {
    if (!request.hasLifetime()) {
      return isOfNode(role) ? AGENT_LIFETIME : PERSON_LIFETIME;
    }
    long seconds = Times.seconds("lifetime", request.getLifetime());
    if (seconds == 0) {
      throw ApiErrors.invalid("lifetime", "is zero. Give how long the token should last.");
    }
    return Duration.ofSeconds(seconds);
  }
}
