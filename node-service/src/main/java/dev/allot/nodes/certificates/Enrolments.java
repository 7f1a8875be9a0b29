package dev.allot.nodes.certificates;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.allot.platform.auth.tls.CertificateSubject;
import dev.allot.platform.errors.ApiErrors;
import io.grpc.StatusException;
import io.grpc.StatusRuntimeException;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import javax.sql.DataSource;
import org.springframework.dao.DataAccessException;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/**
 * The nodes that have joined the cluster, and the tokens with which others may join. All replicas
 * share these tables.
 */
@Component
public class Enrolments {
  /** Leaves the lease and the inventory their connections when all agents come at once. */
  private static final int AT_ONCE = 3;

  private static final int PATIENCE_SECONDS = 5;

  /** What a join token allows one node. */
  enum Permission {
    GRANTED,
    NOT_NAMED,
    REVOKED_SINCE
  }

  private final JdbcClient jdbc;

  /** Apart, because anyone can present a join token. */
  private final Semaphore strangers = new Semaphore(AT_ONCE, true);

  private final Semaphore members = new Semaphore(AT_ONCE, true);

  Enrolments(DataSource database) {
    jdbc = JdbcClient.create(database);
  }

  /** Throws a status unless the node's certificates are still good. */
  public void require(CertificateSubject.Node node) {
    if (!inTurn(
        members,
        () ->
            jdbc.sql(
                    "SELECT EXISTS (SELECT FROM enrolment WHERE node = ? AND id = ? AND revoked_at IS NULL)")
                .params(node.name(), node.enrolment())
                .query(Boolean.class)
                .single())) {
      throw revoked(node.name());
    }
  }

  public static StatusRuntimeException revoked(String node) {
    return ApiErrors.denied(
        "The certificate of %s is revoked. To bring the node back, start its agent with a token from: allot nodes join-token %<s"
            .formatted(node));
  }

  void addToken(String hash, List<String> nodes, String user, Instant expires) {
    jdbc.sql("DELETE FROM join_token WHERE expires_at < now()").update();
    jdbc.sql("INSERT INTO join_token VALUES (?, ?, ?, now(), ?)")
        .params(hash, nodes.toArray(String[]::new), user, expires.atOffset(ZoneOffset.UTC))
        .update();
  }

  Optional<Instant> tokenEnd(String hash) {
    return inTurn(
        strangers,
        () ->
            jdbc.sql("SELECT expires_at FROM join_token WHERE hash = ? AND expires_at > now()")
                .param(hash)
                .query((row, _) -> row.getTimestamp(1).toInstant())
                .optional());
  }

  Permission permission(String hash, String node) {
    return inTurn(
        strangers,
        () ->
            jdbc.sql(
                    """
        SELECT EXISTS (SELECT FROM enrolment WHERE node = :node AND revoked_at >= created_at)
        FROM join_token WHERE hash = :hash AND :node = ANY (nodes)""")
                .param("hash", hash)
                .param("node", node)
                .query(
                    (row, _) -> row.getBoolean(1) ? Permission.REVOKED_SINCE : Permission.GRANTED)
                .optional()
                .orElse(Permission.NOT_NAMED));
  }

  /**
   * Stores a first certificate, unless the node has a good one for another key, or was revoked
   * after the token was made. So a token that many nodes share lets none take the place of another.
   */
  boolean join(String hash, CertificateSubject.Node node, X509Certificate certificate) {
    return inTurn(
        strangers,
        () ->
            jdbc.sql(
                        """
        INSERT INTO enrolment AS known VALUES (:node, :id, :key, now(), :expires, NULL)
        ON CONFLICT (node) DO UPDATE
        SET id = :id, first_key = :key, signed_at = now(), expires_at = :expires, revoked_at = NULL
        WHERE CASE WHEN known.revoked_at IS NULL THEN known.first_key = :key OR known.expires_at < now()
          ELSE known.revoked_at < (SELECT created_at FROM join_token WHERE hash = :hash) END""")
                    .param("node", node.name())
                    .param("id", node.enrolment())
                    .param("key", certificate.getPublicKey().getEncoded())
                    .param("expires", end(certificate))
                    .param("hash", hash)
                    .update()
                == 1);
  }

  /** Stores a later certificate, unless the node has been revoked. */
  boolean renew(CertificateSubject.Node node, X509Certificate certificate) {
    return inTurn(
        members,
        () ->
            jdbc.sql(
                        """
        UPDATE enrolment SET signed_at = now(), expires_at = greatest(expires_at, ?)
        WHERE node = ? AND id = ? AND revoked_at IS NULL""")
                    .params(end(certificate), node.name(), node.enrolment())
                    .update()
                == 1);
  }

  /** False if the node has never joined. */
  boolean revoke(String node) {
    return jdbc.sql("UPDATE enrolment SET revoked_at = now() WHERE node = ?").param(node).update()
        == 1;
  }

  /** Whether each node that has joined has missed two renewals. */
  Map<String, Boolean> lateness() {
    return jdbc
        .sql(
            """
        SELECT node, now() - signed_at > least(interval '2 days', (expires_at - signed_at) * 2 / 3)
        FROM enrolment WHERE revoked_at IS NULL""")
        .query((row, _) -> Map.entry(row.getString(1), row.getBoolean(2)))
        .list()
        .stream()
        .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
  }

  private static OffsetDateTime end(X509Certificate certificate) {
    return certificate.getNotAfter().toInstant().atOffset(ZoneOffset.UTC);
  }

  private static <T> T inTurn(Semaphore turns, Supplier<T> query) {
    if (!Uninterruptibles.tryAcquireUninterruptibly(turns, PATIENCE_SECONDS, TimeUnit.SECONDS)) {
      throw ApiErrors.exhausted("Many nodes are connecting at once. Try again shortly.");
    }
    try {
      return query.get();
    } catch (DataAccessException e) {
      StatusException status = ApiErrors.toStatus(e);
      throw status.getStatus().asRuntimeException(status.getTrailers());
    } finally {
      turns.release();
    }
  }
}
