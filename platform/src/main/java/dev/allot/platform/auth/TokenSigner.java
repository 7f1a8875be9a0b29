package dev.allot.platform.auth;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.crypto.RSASSASigner;
import com.nimbusds.jose.jwk.RSAKey;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.SignedJWT;
import java.util.UUID;

/** Signs tokens. Only the scheduler has the key. */
public final class TokenSigner {
  static final String ISSUER = "allot";
  static final String ROLE_CLAIM = "role";

  private final RSAKey key;

  public TokenSigner(RSAKey key) {
    this.key = key;
  }

  /** A JSON Web Token that stands for the caller. */
  public String sign(UUID id, Caller caller) {
    SignedJWT token =
        new SignedJWT(
            new JWSHeader.Builder(JWSAlgorithm.RS256).keyID(key.getKeyID()).build(),
            new JWTClaimsSet.Builder()
                .jwtID(id.toString())
                .issuer(ISSUER)
                .subject(caller.name())
                .claim(ROLE_CLAIM, caller.role().name())
                .claim("exp", caller.expires().getEpochSecond())
                .build());
    try {
      token.sign(new RSASSASigner(key));
    } catch (JOSEException e) {
      throw new IllegalStateException("The signing key cannot sign", e);
    }
    return token.serialize();
  }
}
