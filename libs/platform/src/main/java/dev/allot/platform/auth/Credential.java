package dev.allot.platform.auth;

import dev.allot.api.v1.CredentialKind;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The token or certificate with which a caller proved who they are.
 *
 * @param id names it in the audit log, and is no secret
 * @param issuedMillis it is revoked if its user's tokens were at that time or later
 * @param ancestors the ids of the tokens that it was made with, the earliest first
 * @param portal the portal whose credential it is, while that acts for a user, or else empty
 */
public record Credential(
    CredentialKind kind, String id, long issuedMillis, List<String> ancestors, String portal) {
  public Credential(CredentialKind kind, String id, long issuedMillis) {
    this(kind, id, issuedMillis, List.of(), "");
  }

  /** The ids whose revocation ends this credential, and whatever is made with it. */
  public List<String> lineage() {
    return switch (kind) {
      case CREDENTIAL_KIND_OIDC, CREDENTIAL_KIND_JOB -> List.of();
      default -> Stream.concat(ancestors.stream(), Stream.of(id)).toList();
    };
  }

  public boolean isAmong(Set<String> revoked) {
    return !revoked.isEmpty() && lineage().stream().anyMatch(revoked::contains);
  }

  public Credential usedBy(String actingPortal) {
    return new Credential(kind, id, issuedMillis, ancestors, actingPortal);
  }
}
