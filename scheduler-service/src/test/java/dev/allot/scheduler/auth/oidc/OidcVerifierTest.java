package dev.allot.scheduler.auth.oidc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.crypto.MACSigner;
import com.nimbusds.jwt.PlainJWT;
import com.nimbusds.jwt.SignedJWT;
import dev.allot.testing.OidcProvider;
import dev.allot.testing.Waiting;
import io.grpc.StatusRuntimeException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OidcVerifierTest {
  private OidcProvider provider;
  private Duration ahead = Duration.ZERO;

  @BeforeEach
  void start() throws Exception {
    provider = new OidcProvider();
  }

  @AfterEach
  void stop() {
    provider.close();
  }

  @Test
  void claimsGiveTheNameAndTheRole() throws Exception {
    OidcVerifier verifier = verifier(provider.issuer() + "/keys", Duration.ofSeconds(5));
    assertThat(
            List.of(
                provider.token("ada", "x"),
                provider.token("bob", "ops", "desk"),
                provider.token("eve", "desk"),
                provider.token("cy", "ops", "admins"),
                provider.sign(provider.claims("di").claim("role", "ROLE_SERVICE"))))
        .map(
            token ->
                verifier.recognize(token).map(who -> who.name() + " " + who.role()).orElseThrow())
        .containsExactly(
            "ada ROLE_USER",
            "bob ROLE_OPERATOR",
            "eve ROLE_STAFF",
            "cy ROLE_ADMINISTRATOR",
            "di ROLE_USER");
    assertThat(provider.requests).hasValue(1);
  }

  @Test
  void aTokenThatIsNotGoodInEveryWayIsRefused() throws Exception {
    OidcVerifier verifier = verifier("", Duration.ofSeconds(5));
    String good = provider.token("ada");
    String other = provider.token("bob", "admins");
    SignedJWT symmetric =
        new SignedJWT(new JWSHeader(JWSAlgorithm.HS256), provider.claims("ada").build());
    symmetric.sign(new MACSigner(new byte[32]));
    for (String token :
        List.of(
            provider.token("root"),
            provider.token("Root"),
            provider.token("root@ad"),
            provider.token("0"),
            provider.token("-a"),
            provider.token("a b"),
            provider.sign(provider.claims("ada").audience("wiki")),
            provider.sign(provider.claims("ada").claim("aud", null)),
            provider.sign(provider.claims("ada").claim("exp", null)),
            provider.sign(provider.claims("ada").claim("iat", null)),
            provider.sign(
                provider.claims("ada").claim("nbf", Instant.now().getEpochSecond() + 600)),
            provider.sign(provider.claims("ada").claim("email", "ada@example.org.evil.test")),
            provider.sign(provider.claims("ada").claim("email", null)),
            provider.sign(provider.claims("ada").claim("email_verified", false)),
            symmetric.serialize(),
            other.substring(0, other.lastIndexOf('.')) + good.substring(good.lastIndexOf('.')))) {
      assertThatThrownBy(() -> verifier.recognize(token)).hasMessageStartingWith("UNAUTHENTICATED");
    }
    assertThat(
            List.of(
                "",
                "a.b.c",
                provider.sign(provider.claims("ada").issuer("https://other.test")),
                new PlainJWT(provider.claims("ada").build()).serialize()))
        .allMatch(token -> verifier.recognize(token).isEmpty());

    assertThat(verifier.recognize(good)).isPresent();
    ahead = Duration.ofHours(1);
    assertThatThrownBy(() -> verifier.recognize(good)).hasMessageContaining("expired");
  }

  @Test
  void anOutageIsRetryableAndSparesTheKeysAtHand() throws Exception {
    OidcVerifier verifier = verifier("", Duration.ofMillis(1));
    provider.down = true;
    assertThatThrownBy(() -> verifier.recognize(provider.token("ada")))
        .hasMessageStartingWith("UNAVAILABLE");
    provider.down = false;
    Waiting.await().until(() -> verifier.recognize(provider.token("ada")).isPresent());

    provider.down = true;
    assertThat(verifier.recognize(provider.token("bob"))).isPresent();
    provider.replaceKey();
    assertThatThrownBy(() -> verifier.recognize(provider.token("cy")))
        .hasMessageStartingWith("UNAVAILABLE");
    provider.down = false;
    Waiting.await().until(() -> verifier.recognize(provider.token("cy")).isPresent());
  }

  @Test
  void tokensWithUnknownKeysCannotFloodTheProvider() throws Exception {
    OidcVerifier verifier = verifier(provider.issuer() + "/keys", Duration.ofMinutes(4));
    try (OidcProvider forger = new OidcProvider()) {
      for (int i = 0; i < 20; i++) {
        assertThatThrownBy(() -> verifier.recognize(forger.sign(provider.claims("ada"))))
            .isInstanceOf(StatusRuntimeException.class);
      }
    }
    assertThat(provider.requests).hasValue(2);
    assertThat(verifier.recognize(provider.token("ada"))).isPresent();
  }

  @ParameterizedTest
  @CsvSource({
    "'', allot, uid, (.+), no effect",
    "http://login.test, allot, uid, (.+), HTTPS",
    "https://login.test, '', uid, (.+), audience",
    "https://login.test, allot, '', (.+), user-claim",
    "https://login.test, allot, uid, .+, one group"
  })
  void unsafeSettingsAreRefused(
      String issuer, String audience, String claim, String pattern, String cause) {
    assertThatThrownBy(
            () ->
                new OidcSettings(
                    issuer, "", audience, claim, pattern, "groups", Set.of(), Set.of(), Set.of()))
        .hasMessageContaining(cause);
  }

  private OidcVerifier verifier(String keys, Duration fetchInterval) {
    return new OidcVerifier(
        new OidcSettings(
            provider.issuer(),
            keys,
            "allot",
            "email",
            "(.+)@example[.]org",
            "realm.groups",
            Set.of("ops"),
            Set.of("desk"),
            Set.of("admins")),
        () -> Instant.now().plus(ahead),
        fetchInterval);
  }
}
