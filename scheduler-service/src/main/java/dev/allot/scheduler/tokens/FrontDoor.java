package dev.allot.scheduler.tokens;

import dev.allot.api.v1.CredentialKind;
import dev.allot.api.v1.Role;
import dev.allot.platform.auth.Caller;
import dev.allot.platform.auth.Door;
import dev.allot.platform.auth.TokenVerifier;
import dev.allot.platform.errors.ApiErrors;
import dev.allot.platform.fields.Names;
import dev.allot.scheduler.access.AccessRegister;
import dev.allot.scheduler.audit.AuditLog;
import dev.allot.scheduler.oidc.OidcSettings;
import dev.allot.scheduler.oidc.OidcVerifier;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import java.time.InstantSource;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** The scheduler's door, where every kind of credential is taken and every revocation is known. */
@Component
class FrontDoor implements Door {
  private final TokenVerifier verifier;
  private final JobBearers jobs;
  private final @Nullable OidcVerifier provider;
  private final AccessRegister list;
  private final TokenRecords records;
  private final ShortTokens onward;
  private final AuditLog audit;

  FrontDoor(
      TokenVerifier verifier,
      JobBearers jobs,
      OidcSettings oidc,
      AccessRegister list,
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
