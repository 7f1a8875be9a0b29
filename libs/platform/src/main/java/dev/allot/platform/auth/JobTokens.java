package dev.allot.platform.auth;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.crypto.MACSigner;
import com.nimbusds.jose.crypto.MACVerifier;
import com.nimbusds.jose.jwk.RSAKey;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.SignedJWT;
import java.text.ParseException;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Signs and verifies the tokens that jobs get. Every start needs one, and only the scheduler
 * verifies them, so they use a cheap HMAC. Its secret is derived from the signing key.
 */
public final class JobTokens {
  /** The attempt that a token was made for. */
  public record Holder(String owner, long job, int attempt) {}

  private static final JWSHeader HEADER = new JWSHeader(JWSAlgorithm.HS256);
  private static final String PREFIX = HEADER.toBase64URL() + ".";

  private final Supplier<RSAKey> signing;
  private final Map<String, byte[]> secrets;

  /** The secrets are by the ids of their keys, and may change. */
  public JobTokens(Supplier<RSAKey> signing, Map<String, byte[]> secrets) {
    this.signing = signing;
    this.secrets = secrets;
  }

  static byte[] secretOf(RSAKey key) {
    return Hashing.hmacSha256(key.getPrivateExponent().decode())
        .hashString("allot job tokens", UTF_8)
        .asBytes();
  }

  public String sign(Holder holder) {
    SignedJWT token =
        new SignedJWT(
            HEADER,
            new JWTClaimsSet.Builder()
                .subject(holder.owner())
                .claim("job", holder.job())
                .claim("attempt", holder.attempt())
                .build());
    try {
      token.sign(new MACSigner(secrets.get(signing.get().getKeyID())));
    } catch (JOSEException e) {
      throw new IllegalStateException("The secret cannot sign", e);
    }
    return token.serialize();
  }

  /** Empty unless this cluster made the token for a job. */
  public Optional<Holder> read(String token) {
    if (!token.startsWith(PREFIX)) {
      return Optional.empty();
    }
    try {
      SignedJWT parsed = SignedJWT.parse(token);
      for (byte[] secret : secrets.values()) {
        if (parsed.verify(new MACVerifier(secret))) {
          JWTClaimsSet claims = parsed.getJWTClaimsSet();
          return Optional.of(
              new Holder(
                  claims.getSubject(),
                  claims.getLongClaim("job"),
                  claims.getIntegerClaim("attempt")));
        }
      }
      return Optional.empty();
    } catch (ParseException | JOSEException _) {
      return Optional.empty();
    }
  }
}
