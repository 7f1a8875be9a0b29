package dev.allot.platform.auth;

import dev.allot.platform.errors.ApiErrors;
import java.util.Collection;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Identifies the callers of the node service and the accounting service. Those do not know which
 * users' tokens have been revoked, so they accept a user's call only if the scheduler has forwarded
 * it.
 */
public final class InternalAuthenticator implements Authenticator {
  private final TokenVerifier verifier;

  /** Bounded by the tokens that have been made, of which each user has a limited number. */
  private final Set<String> revoked = ConcurrentHashMap.newKeySet();

  public InternalAuthenticator(TokenVerifier verifier) {
    this.verifier = verifier;
  }

  /** A revocation is never undone. */
  public void revoke(Collection<String> tokenIds) {
    revoked.addAll(tokenIds);
  }

  @Override
  public Caller identify(String token, @Nullable String user) {
    TokenVerifier.Verified verified = verifier.verify(token);
    if (verified.caller().isClient() && !verified.forwarded()) {
      throw ApiErrors.denied(
          "This service takes users' calls only from the scheduler. Call the scheduler instead.");
    }
    return verified.caller();
  }

  @Override
  public void confirm(Caller caller) {
    if (caller.credential().isAmong(revoked)) {
      throw TokenVerifier.revoked();
    }
  }
}
