package dev.allot.testing;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.crypto.ECDSASigner;
import com.nimbusds.jose.crypto.RSASSASigner;
import com.nimbusds.jose.jwk.Curve;
import com.nimbusds.jose.jwk.JWK;
import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.jwk.RSAKey;
import com.nimbusds.jose.jwk.gen.ECKeyGenerator;
import com.nimbusds.jose.jwk.gen.RSAKeyGenerator;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.SignedJWT;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/** An OpenID Connect provider on loopback: its discovery document, its keys and its tokens. */
public final class OidcProvider implements AutoCloseable {
  public final AtomicInteger requests = new AtomicInteger();
  public volatile boolean down;

  private final HttpServer server;
  private volatile JWK key;

  public OidcProvider() throws IOException, JOSEException {
    key = new ECKeyGenerator(Curve.P_256).keyIDFromThumbprint(true).generate();
    server = HttpServer.create(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0), 0);
    serve(
        "/.well-known/openid-configuration",
        () -> "{\"issuer\": \"%1$s\", \"jwks_uri\": \"%1$s/keys\"}".formatted(issuer()));
    serve("/keys", () -> new JWKSet(key).toString());
    server.start();
  }

  public String issuer() {
    return "http://127.0.0.1:" + server.getAddress().getPort();
  }

  public void replaceKey() throws JOSEException {
    key = new RSAKeyGenerator(2048).keyIDFromThumbprint(true).generate();
  }

  public JWTClaimsSet.Builder claims(String user, String... groups) {
    long now = Instant.now().getEpochSecond();
    return new JWTClaimsSet.Builder()
        .issuer(issuer())
        .audience("allot")
        .subject("sub-" + user)
        .jwtID(UUID.randomUUID().toString())
        .claim("iat", now)
        .claim("exp", now + 3600)
        .claim("email", user + "@example.org")
        .claim("email_verified", true)
        .claim("realm", Map.of("groups", List.of(groups)));
  }

  public String token(String user, String... groups) throws JOSEException {
    return sign(claims(user, groups));
  }

  public String sign(JWTClaimsSet.Builder claims) throws JOSEException {
    boolean rsa = key instanceof RSAKey;
    SignedJWT token =
        new SignedJWT(
            new JWSHeader.Builder(rsa ? JWSAlgorithm.RS256 : JWSAlgorithm.ES256)
                .keyID(key.getKeyID())
                .build(),
            claims.build());
    token.sign(rsa ? new RSASSASigner(key.toRSAKey()) : new ECDSASigner(key.toECKey()));
    return token.serialize();
  }

  @Override
  public void close() {
    server.stop(0);
  }

  private void serve(String path, Supplier<String> json) {
    server.createContext(
        path,
        exchange -> {
          requests.incrementAndGet();
          byte[] body = (down ? "down" : json.get()).getBytes(StandardCharsets.UTF_8);
          exchange.sendResponseHeaders(down ? 503 : 200, body.length);
          exchange.getResponseBody().write(body);
          exchange.close();
        });
  }
}
