package dev.allot.scheduler.api.access;

import dev.allot.api.internal.v1.KeyRingServiceGrpc;
import dev.allot.api.internal.v1.TrimKeyRingRequest;
import dev.allot.api.internal.v1.TrimKeyRingResponse;
import dev.allot.api.v1.CreateTokenRequest;
import dev.allot.api.v1.CredentialKind;
import dev.allot.api.v1.GetIdentityRequest;
import dev.allot.api.v1.Identity;
import dev.allot.api.v1.ListTokensRequest;
import dev.allot.api.v1.ListTokensResponse;
import dev.allot.api.v1.RevokeEarlierKeysRequest;
import dev.allot.api.v1.RevokeEarlierKeysResponse;
import dev.allot.api.v1.RevokeTokenRequest;
import dev.allot.api.v1.RevokeTokenResponse;
import dev.allot.api.v1.Role;
import dev.allot.api.v1.Token;
import dev.allot.api.v1.TokenServiceGrpc;
import dev.allot.platform.auth.Caller;
import dev.allot.platform.auth.Credential;
import dev.allot.platform.auth.KeyRing;
import dev.allot.platform.auth.TokenSigner;
import dev.allot.platform.errors.ApiErrors;
import dev.allot.platform.rpc.Replies;
import dev.allot.platform.rpc.fields.Names;
import dev.allot.platform.rpc.fields.Pages;
import dev.allot.platform.rpc.fields.Times;
import dev.allot.scheduler.auth.TokenRecords;
import dev.allot.scheduler.links.ServiceChannel;
import dev.allot.scheduler.links.ServiceChannels;
import dev.allot.scheduler.store.AccessStore;
import io.grpc.stub.StreamObserver;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.List;
import java.util.UUID;
import org.springframework.grpc.server.service.GrpcService;

/** The token methods of the public API. */
@GrpcService
class TokenEndpoint extends TokenServiceGrpc.TokenServiceImplBase {
  private static final Duration PERSON_LIFETIME = Duration.ofDays(30);
  private static final Duration AGENT_LIFETIME = Duration.ofDays(365);

  private static final int MAX_ANCESTORS = 16;
  private static final int MAX_TOKENS_OF_A_USER = 1000;

  private final TokenSigner signer;
  private final TokenRecords records;
  private final AccessStore list;
  private final InstantSource clock;

  private final KeyRing keys;
  private final ServiceChannels peers;

  TokenEndpoint(
      TokenSigner signer,
      TokenRecords records,
      AccessStore list,
      InstantSource clock,
      KeyRing keys,
      ServiceChannels peers) {
    this.keys = keys;
    this.peers = peers;
    this.signer = signer;
    this.records = records;
    this.list = list;
    this.clock = clock;
  }

  @Override
  public void createToken(CreateTokenRequest request, StreamObserver<Token> observer) {
    Caller caller = inPerson("make");
    Instant now = clock.instant();
    Caller asked = bearer(request, caller, now.truncatedTo(ChronoUnit.SECONDS));
    if (asked.isClient() && list.disabled().contains(asked.name())) {
      throw ApiErrors.precondition("The user " + asked.name() + " is disabled. Enable them first.");
    }
    List<String> ancestors = caller.credential().lineage();
    if (ancestors.size() > MAX_ANCESTORS) {
      throw ApiErrors.precondition(
          "Your token is the last in a chain of 17, each made with the one before. Use an earlier one, or an emergency token.");
    }
    if (!caller.isAdministrator() && records.unexpired(asked.name()) >= MAX_TOKENS_OF_A_USER) {
      throw ApiErrors.precondition(
          "You have 1,000 tokens that have not expired. Use one of them, or wait until some expire.");
    }
    // One's own token passes its age on, so that none made during a revocation escapes it.
    long issued =
        asked.name().equals(caller.name())
            ? caller.credential().issuedMillis()
            : now.toEpochMilli();
    UUID id = UUID.randomUUID();
    Caller bearer =
        new Caller(
            asked.name(),
            asked.role(),
            asked.expires(),
            new Credential(
                CredentialKind.CREDENTIAL_KIND_API, id.toString(), issued, ancestors, ""));
    records.add(bearer, caller.name(), now.toEpochMilli());
    Replies.reply(
        observer,
        records.find(id).orElseThrow().toBuilder().setToken(signer.sign(id, bearer)).build());
  }

  @Override
  public void listTokens(ListTokensRequest request, StreamObserver<ListTokensResponse> observer) {
    Caller caller = inPerson("list");
    String own = caller.isAdministrator() ? "" : caller.name();
    String subject =
        request.getSubject().isEmpty() ? own : Names.name("subject", request.getSubject());
    if (!caller.actsFor(subject)) {
      throw ApiErrors.denied("Only an administrator lists others' tokens.");
    }
    String createdBy =
        request.getCreatedBy().isEmpty() ? "" : Names.name("createdBy", request.getCreatedBy());
    Pages.Page<Token> page = records.page(subject, createdBy, request);
    Replies.reply(
        observer,
        ListTokensResponse.newBuilder()
            .addAllTokens(page.items())
            .setNextPageToken(page.nextToken())
            .build());
  }

  @Override
  public void revokeToken(
      RevokeTokenRequest request, StreamObserver<RevokeTokenResponse> observer) {
    Caller caller = inPerson("revoke");
    if (!request.getId().matches("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}")) {
      throw ApiErrors.invalid("id", "is not a token's id. Find it with: allot token list");
    }
    UUID id = UUID.fromString(request.getId());
    Token token =
        records.find(id).orElseThrow(() -> ApiErrors.notFound("There is no token " + id + "."));
    if (!mayRevoke(caller, token)) {
      throw ApiErrors.denied(
          "Only an administrator revokes tokens of others, or with other roles.");
    }
    if (!request.getValidateOnly()) {
      records.revoke(id);
      token = token.toBuilder().setRevoked(true).build();
    }
    Replies.reply(
        observer,
        RevokeTokenResponse.newBuilder()
            .setToken(token)
            .setDescendants(records.descendants(id))
            .build());
  }

  @Override
  public void getIdentity(GetIdentityRequest request, StreamObserver<Identity> observer) {
    Replies.reply(observer, Caller.current().identity());
  }

  /** The scheduler goes first, since that has it sign with the key that the others will keep. */
  @Override
  public void revokeEarlierKeys(
      RevokeEarlierKeysRequest request, StreamObserver<RevokeEarlierKeysResponse> observer) {
    int count = keys.revokeEarlier();
    TrimKeyRingRequest trim = TrimKeyRingRequest.newBuilder().setKeyId(keys.presentId()).build();
    for (ServiceChannel peer : List.of(peers.nodes(), peers.accounting())) {
      TrimKeyRingResponse _ =
          peer.call(
              KeyRingServiceGrpc::newBlockingStub,
              peers.identity(),
              stub -> stub.trimKeyRing(trim));
    }
    Replies.reply(observer, RevokeEarlierKeysResponse.newBuilder().setKeys(count).build());
  }

  /** The id alone proves nothing, because a vouched token has that of its login node's. */
  static boolean mayRevoke(Caller caller, Token token) {
    boolean inUse =
        token.getId().equals(caller.credential().id()) && token.getRole() == caller.role();
    return caller.isAdministrator()
        || (token.getSubject().equals(caller.name())
            && (token.getRole() == Role.ROLE_USER || inUse));
  }

  /** A token would outlast the job or the grant. */
  private static Caller inPerson(String verb) {
    Caller caller = Caller.current();
    if (caller.credential().kind() == CredentialKind.CREDENTIAL_KIND_JOB) {
      throw ApiErrors.denied("A job's token cannot " + verb + " tokens. Do it outside the job.");
    }
    if (!caller.credential().portal().isEmpty()) {
      throw ApiErrors.denied("A portal cannot " + verb + " tokens. The user must do it.");
    }
    return caller;
  }

  private static Caller bearer(CreateTokenRequest request, Caller caller, Instant now) {
    Role role =
        switch (request.getRole()) {
          case ROLE_UNSPECIFIED -> Role.ROLE_USER;
          case ROLE_STAFF, ROLE_OPERATOR, ROLE_PORTAL -> request.getRole();
          case ROLE_USER, ROLE_ADMINISTRATOR, ROLE_AGENT, ROLE_LOGIN -> request.getRole();
          case ROLE_SERVICE, ROLE_JOIN, UNRECOGNIZED ->
              throw ApiErrors.invalid(
                  "role",
                  "cannot be given out. Use user, staff, operator, administrator, portal, agent or login.");
        };
    if (isOfNode(role) && request.getSubject().isEmpty()) {
      throw ApiErrors.invalid("subject", "is empty. An agent's token must name its node.");
    }
    if (role == Role.ROLE_PORTAL && request.getSubject().isEmpty()) {
      throw ApiErrors.invalid("subject", "is empty. A portal's token must name the portal.");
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
