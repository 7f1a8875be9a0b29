package dev.allot.platform.auth;

import dev.allot.platform.errors.ApiErrors;
import java.util.Collection;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The door of the node and accounting services. They do not know which people were shut out, so
 * they take people's calls only as the scheduler forwards them.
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
