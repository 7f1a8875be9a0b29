package dev.allot.platform.auth;

import com.nimbusds.jose.EncryptionMethod;
import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWEAlgorithm;
import com.nimbusds.jose.JWEHeader;
import com.nimbusds.jose.JWEObject;
import com.nimbusds.jose.Payload;
import com.nimbusds.jose.crypto.RSADecrypter;
import com.nimbusds.jose.crypto.RSAEncrypter;
import com.nimbusds.jose.jwk.RSAKey;
import java.nio.file.Path;
import java.text.ParseException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;

/**
 * The key in a service's folder, which may be replaced at any time, and the keys before it. Those
 * are remembered in the database, so their tokens stay good until they are revoked.
 */
public final class KeyRing {
  /** A kubelet takes up to 90 s to show a changed secret to the other services. */
  static final Duration SPREADING = Duration.ofMinutes(2);

  private record Row(RSAKey key, @Nullable String jobSecret, @Nullable String sealedFor) {}

  private record Former(RSAKey key, Instant signsUntil) {}

  private final Path folder;
  private final boolean signs;
  private final JdbcClient jdbc;
  private final InstantSource clock;
  private final Map<String, byte[]> jobSecrets = new ConcurrentHashMap<>();
  private final Map<String, RSAKey> trusted = new ConcurrentHashMap<>();
  private volatile RSAKey present;
  private volatile Former former;
  private boolean stored;

  /** Only the ring of a service that signs needs the private key. */
  public KeyRing(Path folder, boolean signs, DataSource database, InstantSource clock) {
    this.folder = folder;
    this.signs = signs;
    this.jdbc = JdbcClient.create(database);
    this.clock = clock;
    present = read();
    former = new Former(present, Instant.MIN);
    refresh();
  }

  /** The key before the present one, until the other services can be expected to know that. */
  public RSAKey signing() {
    Former before = former;
    return clock.instant().isBefore(before.signsUntil())
            && trusted.containsKey(before.key().getKeyID())
        ? before.key()
        : present;
  }

  public String presentId() {
    return present.getKeyID();
  }

  /** By id. It follows the ring's changes. */
  public Map<String, RSAKey> trusted() {
    return Collections.unmodifiableMap(trusted);
  }

  /** By the key's id. It follows the ring's changes. */
  public Map<String, byte[]> jobSecrets() {
    return Collections.unmodifiableMap(jobSecrets);
  }

  /** Reads the folder and the database again. What fails leaves the keys as they are. */
  public synchronized void refresh() {
    RSAKey latest = read();
    trusted.put(latest.getKeyID(), latest.toPublicJWK());
    if (signs) {
      jobSecrets.computeIfAbsent(latest.getKeyID(), _ -> JobTokens.secretOf(latest));
    }
    if (!latest.getKeyID().equals(present.getKeyID())) {
      former = new Former(signing(), clock.instant().plus(SPREADING));
      present = latest;
      stored = false;
    }
    if (!stored) {
      jdbc.sql(
              """
          INSERT INTO signing_keys (id, public_key) VALUES (?, ?)
          ON CONFLICT (id) DO UPDATE SET since = excluded.since WHERE ?
          """)
          .params(
              latest.getKeyID(), latest.toPublicJWK().toJSONString(), !former.key().equals(latest))
          .update();
      stored = true;
    }
    List<Row> rows =
        jdbc.sql(
                "SELECT public_key, job_secret, sealed_for FROM signing_keys WHERE NOT revoked ORDER BY since")
            .query((row, _) -> new Row(parse(row.getString(1)), row.getString(2), row.getString(3)))
            .list();
    Set<String> good = new HashSet<>(Set.of(latest.getKeyID()));
    for (Row row : rows) {
      good.add(row.key().getKeyID());
      trusted.putIfAbsent(row.key().getKeyID(), row.key());
      if (signs) {
        passOnJobSecret(row, rows.getLast().key());
      }
    }
    trusted.keySet().retainAll(good);
    jobSecrets.keySet().retainAll(good);
  }

  /** Ends the tokens of all keys before the present one, and returns how many keys those were. */
  public synchronized int revokeEarlier() {
    refresh();
    int count =
        jdbc.sql(
                """
        UPDATE signing_keys SET revoked = true, job_secret = NULL, sealed_for = NULL
        WHERE NOT revoked AND since < (SELECT since FROM signing_keys WHERE id = ?)
        """)
            .param(present.getKeyID())
            .update();
    refresh();
    return count;
  }

  /** A scheduler that starts with the newest key alone must accept the tokens of running jobs. */
  private void passOnJobSecret(Row row, RSAKey newest) {
    String id = row.key().getKeyID();
    try {
      if (!jobSecrets.containsKey(id) && present.getKeyID().equals(row.sealedFor())) {
        JWEObject sealed = JWEObject.parse(row.jobSecret());
        sealed.decrypt(new RSADecrypter(present));
        jobSecrets.put(id, sealed.getPayload().toBytes());
      }
      byte[] secret = jobSecrets.get(id);
      if (secret != null
          && !id.equals(newest.getKeyID())
          && !newest.getKeyID().equals(row.sealedFor())) {
        JWEObject sealed =
            new JWEObject(
                new JWEHeader(JWEAlgorithm.RSA_OAEP_256, EncryptionMethod.A256GCM),
                new Payload(secret));
        sealed.encrypt(new RSAEncrypter(newest));
        jdbc.sql(
                "UPDATE signing_keys SET job_secret = ?, sealed_for = ? WHERE id = ? AND NOT revoked")
            .params(sealed.serialize(), newest.getKeyID(), id)
            .update();
      }
    } catch (ParseException | JOSEException e) {
      throw new IllegalStateException("The job tokens of the key " + id + " cannot be kept", e);
    }
  }

  private RSAKey read() {
    return signs ? Keys.readSigning(folder) : Keys.readPublic(folder);
  }

  private static RSAKey parse(String json) {
    try {
      return RSAKey.parse(json);
    } catch (ParseException e) {
      throw new IllegalStateException("A stored key is damaged", e);
    }
  }
}
