package dev.allot.platform.auth;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.nimbusds.jose.jwk.RSAKey;
import com.nimbusds.jwt.PlainJWT;
import com.nimbusds.jwt.SignedJWT;
import dev.allot.api.v1.Role;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TokenTest {
  private static final RSAKey KEY = Keys.generate();
  private static final Instant EXPIRY = Instant.parse("2030-01-01T00:00:00Z");
  private static final Caller ADA = new Caller("ada", Role.ROLE_USER, EXPIRY);

  private Instant now = EXPIRY.minusSeconds(1);
  private final TokenVerifier verifier =
      new TokenVerifier(Map.of(KEY.getKeyID(), KEY.toPublicJWK()), () -> now);

  @Test
  void aTokenStandsForItsCallerUntilItExpires() {
    String token = sign(KEY, ADA);
    assertThat(verifier.verify(token).caller())
        .usingRecursiveComparison()
        .ignoringFields("credential.id")
        .isEqualTo(ADA);

    now = EXPIRY;

    assertThatThrownBy(() -> verifier.verify(token)).hasMessageContaining("expired at " + EXPIRY);
  }

  @Test
  void onlyThisClustersSignatureCounts() throws Exception {
    String[] user = sign(KEY, ADA).split("\\.", -1);
    String administrator = sign(KEY, new Caller("ada", Role.ROLE_ADMINISTRATOR, EXPIRY));

    for (String token :
        List.of(
            "",
            "nonsense",
            sign(Keys.generate(), ADA),
            user[0] + "." + administrator.split("\\.", -1)[1] + "." + user[2],
            new PlainJWT(SignedJWT.parse(administrator).getJWTClaimsSet()).serialize())) {
      assertThatThrownBy(() -> verifier.verify(token)).hasMessageContaining("UNAUTHENTICATED");
    }
  }

  @Test
  void aJobsTokenIsReadOnlyWithTheSigningKeyAndIsNoOtherKindOfToken() {
    JobTokens tokens = jobTokens(KEY);
    JobTokens.Holder holder = new JobTokens.Holder("ada", 7, 2);
    String token = tokens.sign(holder);
    String other = tokens.sign(new JobTokens.Holder("bob", 7, 2));
    String forged =
        other.substring(0, other.lastIndexOf('.')) + token.substring(token.lastIndexOf('.'));

    assertThat(jobTokens(KEY).read(token)).contains(holder);
    assertThat(jobTokens(Keys.generate()).read(token)).isEmpty();
    assertThat(List.of(forged, sign(KEY, ADA), token.split("\\.", -1)[0] + ".", ""))
        .allMatch(text -> tokens.read(text).isEmpty());
    assertThatThrownBy(() -> verifier.verify(token)).hasMessageContaining("UNAUTHENTICATED");
  }

  @Test
  void keysAreMadeOnceAndTheSigningKeyIsPrivate(@TempDir Path folder) throws Exception {
    RSAKey first = Keys.createIfAbsent(folder);

    assertThat(Keys.createIfAbsent(folder)).isEqualTo(first);
    assertThat(Keys.readPublic(folder).isPrivate()).isFalse();
    assertThat(Files.getPosixFilePermissions(folder.resolve("signing-key.json")))
        .isEqualTo(PosixFilePermissions.fromString("rw-------"));
  }

  private static String sign(RSAKey key, Caller caller) {
    return new TokenSigner(key).sign(UUID.randomUUID(), caller);
  }

  private static JobTokens jobTokens(RSAKey key) {
    return new JobTokens(() -> key, Map.of(key.getKeyID(), JobTokens.secretOf(key)));
  }
}
