package dev.allot.scheduler.auth;

import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import dev.allot.api.v1.CredentialKind;
import dev.allot.api.v1.Identity;
import dev.allot.api.v1.Role;
import dev.allot.platform.auth.Caller;
import dev.allot.platform.auth.Credential;
import dev.allot.platform.auth.TokenSigner;
import dev.allot.scheduler.store.AccessStore;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.UUID;
import java.util.function.Function;
import org.springframework.stereotype.Component;

/**
 * Issues short-lived tokens, of which no record is kept. Each caller's token is reused for a
 * minute, to save signing.
 */
@Component
public class ShortTokens {
  public record Signed(String token, Instant expires) {}

  /** With the cutoff, so that a token is not given out again once it is revoked. */
  private record Vouched(String user, Credential login, long cutoffMillis, String keyId) {}

  private record Forwarded(Identity who, String keyId) {}

  private static final Duration LIFETIME = Duration.ofMinutes(10);
  private static final Duration REUSE = Duration.ofMinutes(1);
  private static final int REMEMBERED_CALLERS = 10_000;

  private final TokenSigner signer;
  private final AccessStore list;
  private final InstantSource clock;
  private final LoadingCache<Vouched, Signed> vouched = cache(this::signVouched);
  private final LoadingCache<Forwarded, String> forwarded = cache(key -> signForwarded(key.who()));

  ShortTokens(TokenSigner signer, AccessStore list, InstantSource clock) {
    this.signer = signer;
    this.list = list;
    this.clock = clock;
  }

  /** A plain user's token, which has the id of the login node's and so is revoked with it. */
  public Signed vouched(String user, Caller login) {
    list.requireEnabled(user);
    return vouched.getUnchecked(
        new Vouched(user, login.credential(), list.cutoffMillis(user), signer.keyId()));
  }

  /** For the node and accounting services. The caller never sees it. */
  String forwarded(Caller caller) {
    return forwarded.getUnchecked(new Forwarded(caller.identity(), signer.keyId()));
  }

  private Signed signVouched(Vouched who) {
    Instant expires = expiry();
    Credential credential =
        new Credential(
            CredentialKind.CREDENTIAL_KIND_VOUCHED,
            who.login().id(),
            clock.millis(),
            who.login().ancestors(),
            "");
    return new Signed(
        signer.sign(
            UUID.fromString(credential.id()),
            new Caller(who.user(), Role.ROLE_USER, expires, credential)),
        expires);
  }

  private String signForwarded(Identity who) {
    Credential credential =
        new Credential(who.getCredentialKind(), who.getCredentialId(), clock.millis())
            .usedBy(who.getPortal());
    return signer.signForwarded(new Caller(who.getName(), who.getRole(), expiry(), credential));
  }

  private Instant expiry() {
    return clock.instant().truncatedTo(ChronoUnit.SECONDS).plus(LIFETIME);
  }

  private static <K, V> LoadingCache<K, V> cache(Function<K, V> sign) {
    return CacheBuilder.newBuilder()
        .maximumSize(REMEMBERED_CALLERS)
        .expireAfterWrite(REUSE)
        .build(CacheLoader.from(sign::apply));
  }
}
