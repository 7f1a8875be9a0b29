package dev.allot.platform.auth;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.crypto.RSASSASigner;
import com.nimbusds.jose.jwk.RSAKey;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.SignedJWT;
import java.util.UUID;
import java.util.function.Supplier;

/** Signs tokens. Only the scheduler has the key. */
public final class TokenSigner {
  static final String ISSUER = "allot";
  static final String ROLE_CLAIM = "role";
  static final String KIND_CLAIM = "kind";
  static final String ISSUED_CLAIM = "issued";
  static final String ANCESTORS_CLAIM = "ancestors";
  static final String FORWARDED_CLAIM = "forwarded";
  static final String PORTAL_CLAIM = "portal";

  private final Supplier<RSAKey> keys;

  public TokenSigner(RSAKey key) {
    this.keys = () -> key;
  }

  public TokenSigner(KeyRing ring) {
    this.keys = ring::signing;
  }

  /** Whoever keeps a token for further calls makes a new one when this changes. */
  public String keyId() {
    return keys.get().getKeyID();
  }

  /** A JSON Web Token that stands for the caller, with this id in place of the credential's. */
  public String sign(UUID id, Caller caller) {
    return sign(claims(id.toString(), caller));
  }

  /** A token that only the node and accounting services take, for calls that are forwarded. */
  public String signForwarded(Caller caller) {
    return sign(
        claims(caller.credential().id(), caller)
            .claim(FORWARDED_CLAIM, true)
            .claim(PORTAL_CLAIM, caller.credential().portal()));
  }

  private static JWTClaimsSet.Builder claims(String id, Caller caller) {
    Credential credential = caller.credential();
    return new JWTClaimsSet.Builder()
        .jwtID(id)
        .issuer(ISSUER)
        .subject(caller.name())
        .claim(ROLE_CLAIM, caller.role().name())
        .claim("exp", caller.expires().getEpochSecond())
        .claim(KIND_CLAIM, credential.kind().getNumber())
        .claim(ISSUED_CLAIM, credential.issuedMillis())
        .claim(ANCESTORS_CLAIM, credential.ancestors());
  }

  private String sign(JWTClaimsSet.Builder claims) {
    RSAKey key = keys.get();
    SignedJWT token =
        new SignedJWT(
            new JWSHeader.Builder(JWSAlgorithm.RS256).keyID(key.getKeyID()).build(),
            claims.build());
    try {
      token.sign(new RSASSASigner(key));
    } catch (JOSEException e) {
      throw new IllegalStateException("The signing key cannot sign", e);
    }
    return token.serialize();
  }
}
