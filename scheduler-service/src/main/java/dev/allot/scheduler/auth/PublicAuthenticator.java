package dev.allot.scheduler.auth;

import dev.allot.api.v1.CredentialKind;
import dev.allot.api.v1.Role;
import dev.allot.platform.auth.Authenticator;
import dev.allot.platform.auth.Caller;
import dev.allot.platform.auth.TokenVerifier;
import dev.allot.platform.errors.ApiErrors;
import dev.allot.platform.rpc.fields.Names;
import dev.allot.scheduler.auth.audit.AuditLog;
import dev.allot.scheduler.auth.oidc.OidcSettings;
import dev.allot.scheduler.auth.oidc.OidcVerifier;
import dev.allot.scheduler.store.AccessStore;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import java.time.InstantSource;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/**
 * Identifies the callers of the public API. It accepts every kind of token, and knows every
 * revocation.
 */
@Component
class PublicAuthenticator implements Authenticator {
  private final TokenVerifier verifier;
  private final JobTokenCheck jobs;
  private final @Nullable OidcVerifier provider;
  private final AccessStore list;
  private final TokenRecords records;
  private final ShortTokens onward;
  private final AuditLog audit;

  PublicAuthenticator(
      TokenVerifier verifier,
      JobTokenCheck jobs,
      OidcSettings oidc,
      AccessStore list,
      TokenRecords records,
      ShortTokens onward,
      AuditLog audit,
      InstantSource clock) {
    this.verifier = verifier;
    this.jobs = jobs;
    this.provider = oidc.isOn() ? new OidcVerifier(oidc, clock) : null;
    this.list = list;
    this.records = records;
    this.onward = onward;
    this.audit = audit;
  }

  @Override
  public Caller identify(String token, @Nullable String user) {
    Caller bearer = bearer(token);
    if (user == null) {
      return bearer;
    }
    if (bearer.role() != Role.ROLE_PORTAL) {
      StatusRuntimeException refusal =
          ApiErrors.denied(
              "Only a portal's token may act for a user. Leave out the header Allot-User.");
      refused(bearer, "ActForUser", refusal.getStatus());
      throw refusal;
    }
    return new Caller(
        Names.name("Allot-User", user),
        Role.ROLE_USER,
        bearer.expires(),
        bearer.credential().usedBy(bearer.name()));
  }

  @Override
  public void confirm(Caller caller) {
    list.confirm(caller);
  }

  @Override
  public String onwardToken(Caller caller) {
    return onward.forwarded(caller);
  }

  @Override
  public void refused(Caller caller, String method, Status refusal) {
    audit.refused(audit.entry(caller, method, "", ""), refusal.getCode());
  }

  private Caller bearer(String token) {
    return jobs.recognize(token)
        .or(
            () ->
                provider == null || verifier.remembers(token)
                    ? Optional.empty()
                    : provider.recognize(token))
        .orElseGet(() -> ofThisCluster(token));
  }

  private Caller ofThisCluster(String token) {
    TokenVerifier.Verified verified = verifier.verify(token);
    if (verified.forwarded()) {
      throw Status.UNAUTHENTICATED
          .withDescription("The token is only for calls between the services. Use one of your own.")
          .asRuntimeException();
    }
    Caller caller = verified.caller();
    if (caller.credential().kind() == CredentialKind.CREDENTIAL_KIND_EMERGENCY
        && caller.isClient()) {
      records.notice(caller);
    }
    return caller;
  }
}
