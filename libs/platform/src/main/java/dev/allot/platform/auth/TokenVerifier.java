package dev.allot.platform.auth;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.jwk.JWK;
import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.jwk.RSAKey;
import com.nimbusds.jose.proc.BadJOSEException;
import com.nimbusds.jose.proc.JWSVerificationKeySelector;
import com.nimbusds.jose.proc.SecurityContext;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.SignedJWT;
import com.nimbusds.jwt.proc.DefaultJWTClaimsVerifier;
import com.nimbusds.jwt.proc.DefaultJWTProcessor;
import dev.allot.api.v1.CredentialKind;
import dev.allot.api.v1.Role;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import java.text.ParseException;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Turns a token into its caller. A signature is checked once, the expiry on every call. */
public final class TokenVerifier {
  /** A good token's caller, and whether the scheduler made it to forward that caller's calls. */
  public record Verified(Caller caller, boolean forwarded, String keyId) {}

  private static final int REMEMBERED_TOKENS = 10_000;

  private final DefaultJWTProcessor<SecurityContext> processor = new DefaultJWTProcessor<>();
  private final Cache<String, Verified> verified =
      CacheBuilder.newBuilder().maximumSize(REMEMBERED_TOKENS).build();
  private final InstantSource clock;
  private final Map<String, RSAKey> keys;

  /** The public keys are by id, and may change. */
  public TokenVerifier(Map<String, RSAKey> keys, InstantSource clock) {
    this.clock = clock;
    this.keys = keys;
    processor.setJWSKeySelector(
        new JWSVerificationKeySelector<>(
            JWSAlgorithm.RS256,
            (selector, _) -> selector.select(new JWKSet(List.<JWK>copyOf(keys.values())))));
    processor.setJWTClaimsSetVerifier(
        new DefaultJWTClaimsVerifier<>(
            new JWTClaimsSet.Builder().issuer(TokenSigner.ISSUER).build(),
            Set.of("sub", "exp", "jti", TokenSigner.ROLE_CLAIM, TokenSigner.KIND_CLAIM)) {
          // Giving no time turns off the library's check of the expiry, which verify makes.
          @Override
          protected @Nullable Date currentTime() {
            return null;
          }
        });
  }

  /** The token's caller; throws UNAUTHENTICATED if it is not ours or has expired. */
  public Verified verify(String token) {
    Verified known = verified.getIfPresent(token);
    if (known == null) {
      known = decode(token);
      verified.put(token, known);
    }
    if (!keys.containsKey(known.keyId())) {
      throw unauthenticated("The key that signed the token was revoked.");
    }
    Instant expires = known.caller().expires();
    if (!clock.instant().isBefore(expires)) {
      throw unauthenticated("The token expired at " + expires + ".");
    }
    return known;
  }

  /** Whether the token is known to be this cluster's, with no need to parse it. */
  public boolean remembers(String token) {
    return verified.getIfPresent(token) != null;
  }

  public static StatusRuntimeException revoked() {
    return unauthenticated("The token was revoked.");
  }

  static StatusRuntimeException unauthenticated(String cause) {
    return Status.UNAUTHENTICATED
        .withDescription(cause + " An administrator can make one with: allot token create")
        .asRuntimeException();
  }

  private Verified decode(String token) {
    try {
      SignedJWT signed = SignedJWT.parse(token);
      JWTClaimsSet claims = processor.process(signed, null);
      Credential credential =
          new Credential(
              Objects.requireNonNull(
                  CredentialKind.forNumber(claims.getIntegerClaim(TokenSigner.KIND_CLAIM))),
              claims.getJWTID(),
              claims.getLongClaim(TokenSigner.ISSUED_CLAIM),
              List.copyOf(claims.getStringListClaim(TokenSigner.ANCESTORS_CLAIM)),
              Objects.requireNonNullElse(claims.getStringClaim(TokenSigner.PORTAL_CLAIM), ""));
      return new Verified(
          new Caller(
              claims.getSubject(),
              Role.valueOf(claims.getStringClaim(TokenSigner.ROLE_CLAIM)),
              claims.getExpirationTime().toInstant(),
              credential),
          claims.getClaim(TokenSigner.FORWARDED_CLAIM) != null,
          Objects.requireNonNull(signed.getHeader().getKeyID()));
    } catch (ParseException | BadJOSEException | JOSEException | RuntimeException _) {
      throw unauthenticated("The token is damaged, or was not issued by this cluster.");
    }
  }
}
