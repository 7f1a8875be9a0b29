package dev.allot.platform.auth;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.jwk.RSAKey;
import com.nimbusds.jose.proc.BadJOSEException;
import com.nimbusds.jose.proc.SecurityContext;
import com.nimbusds.jose.proc.SingleKeyJWSKeySelector;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.proc.DefaultJWTClaimsVerifier;
import com.nimbusds.jwt.proc.DefaultJWTProcessor;
import dev.allot.api.v1.Role;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import java.text.ParseException;
import java.time.InstantSource;
import java.util.Date;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Turns a token into its caller. A signature is checked once, the expiry on every call. */
public final class TokenVerifier {
  private static final int REMEMBERED_TOKENS = 10_000;

  private final DefaultJWTProcessor<SecurityContext> processor = new DefaultJWTProcessor<>();
  private final Cache<String, Caller> verified =
      CacheBuilder.newBuilder().maximumSize(REMEMBERED_TOKENS).build();
  private final InstantSource clock;

  public TokenVerifier(RSAKey publicKey, InstantSource clock) {
    this.clock = clock;
    try {
      processor.setJWSKeySelector(
          new SingleKeyJWSKeySelector<>(JWSAlgorithm.RS256, publicKey.toPublicKey()));
    } catch (JOSEException e) {
      throw new IllegalArgumentException("Not a usable public key", e);
    }
    processor.setJWTClaimsSetVerifier(
        new DefaultJWTClaimsVerifier<>(
            new JWTClaimsSet.Builder().issuer(TokenSigner.ISSUER).build(),
            Set.of("sub", "exp", TokenSigner.ROLE_CLAIM)) {
          // Giving no time turns off the library's check of the expiry, which verify makes.
          @Override
          protected @Nullable Date currentTime() {
            return null;
          }
        });
  }

  /** The token's caller; throws UNAUTHENTICATED if it is not ours or has expired. */
  Caller verify(String token) {
    Caller caller = verified.getIfPresent(token);
    if (caller == null) {
      caller = decode(token);
      verified.put(token, caller);
    }
    if (!clock.instant().isBefore(caller.expires())) {
      throw unauthenticated("The token expired at " + caller.expires() + ".");
    }
    return caller;
  }

  static StatusRuntimeException unauthenticated(String cause) {
    return Status.UNAUTHENTICATED
        .withDescription(cause + " An administrator can make one with: allot token create")
        .asRuntimeException();
  }

  private Caller decode(String token) {
    try {
      JWTClaimsSet claims = processor.process(token, null);
      return new Caller(
          claims.getSubject(),
          Role.valueOf(claims.getStringClaim(TokenSigner.ROLE_CLAIM)),
          claims.getExpirationTime().toInstant());
    } catch (ParseException | BadJOSEException | JOSEException | RuntimeException _) {
      throw unauthenticated("The token is damaged, or was not issued by this cluster.");
    }
  }
}
