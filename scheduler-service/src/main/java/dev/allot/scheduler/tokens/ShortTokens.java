package dev.allot.scheduler.tokens;

import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import dev.allot.api.v1.Role;
import dev.allot.platform.auth.Caller;
import dev.allot.platform.auth.TokenSigner;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.UUID;
import org.springframework.stereotype.Component;

/** Plain users' short-lived tokens, which are not recorded. A user costs one signature a minute. */
@Component
class ShortTokens {
  record Signed(String token, Instant expires) {}

  private static final Duration LIFETIME = Duration.ofMinutes(10);
  private static final Duration REUSE = Duration.ofMinutes(1);
  private static final int REMEMBERED_USERS = 10_000;

  private final LoadingCache<String, Signed> recent;

  ShortTokens(TokenSigner signer, InstantSource clock) {
    recent =
        CacheBuilder.newBuilder()
            .maximumSize(REMEMBERED_USERS)
            .expireAfterWrite(REUSE)
            .build(
                CacheLoader.from(
                    user -> {
                      Instant expires =
                          clock.instant().truncatedTo(ChronoUnit.SECONDS).plus(LIFETIME);
                      Caller caller = new Caller(user, Role.ROLE_USER, expires);
                      return new Signed(signer.sign(UUID.randomUUID(), caller), expires);
                    }));
  }

  Signed of(String user) {
    return recent.getUnchecked(user);
  }
}
