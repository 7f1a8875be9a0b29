package dev.allot.scheduler.auth;

import com.google.protobuf.util.Timestamps;
import dev.allot.api.v1.CredentialKind;
import dev.allot.api.v1.ListTokensRequest;
import dev.allot.api.v1.Role;
import dev.allot.api.v1.Token;
import dev.allot.platform.auth.Caller;
import dev.allot.platform.auth.Credential;
import dev.allot.platform.background.TaskRunner;
import dev.allot.platform.rpc.fields.Pages;
import dev.allot.scheduler.auth.audit.AuditSettings;
import dev.allot.scheduler.store.AccessStore;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import javax.sql.DataSource;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** The records of API tokens, and of the emergency tokens seen in use. No token itself is kept. */
@Component
public class TokenRecords {
  private static final UUID FIRST = new UUID(0, 0);
  private static final String SELECT =
      """
      SELECT * FROM (
        SELECT t.*, revoked_at IS NOT NULL
          OR EXISTS (
            SELECT FROM tokens WHERE id = ANY (t.ancestors::uuid[]) AND revoked_at IS NOT NULL)
          OR (role IN ('ROLE_USER', 'ROLE_STAFF', 'ROLE_OPERATOR', 'ROLE_ADMINISTRATOR', 'ROLE_PORTAL')
            AND EXISTS (
              SELECT FROM standings WHERE name = t.subject AND cutoff_millis >= t.issued_millis))
          AS revoked
        FROM tokens t) judged
      """;

  private final JdbcClient jdbc;
  private final AccessStore list;

  /** Emergency tokens only, which nobody can make without the signing key. */
  private final Set<String> seen = ConcurrentHashMap.newKeySet();

  private final Map<String, Caller> unrecorded = new ConcurrentHashMap<>();

  TokenRecords(
      TaskRunner tasks,
      DataSource database,
      AccessStore list,
      AuditSettings audit,
      InstantSource clock) {
    this.jdbc = JdbcClient.create(database);
    this.list = list;
    tasks.every(
        Duration.ofSeconds(1), "An emergency token in use is not yet listed", this::catchUp);
    tasks.every(
        Duration.ofHours(1),
        "Records of expired tokens are not yet removed",
        () -> forget(clock.instant().minus(audit.retention())));
  }

  public void add(Caller bearer, String createdBy, long createdMillis) {
    Credential credential = bearer.credential();
    jdbc.sql(
            """
        INSERT INTO tokens
          (id, subject, role, created_by, created_at, expires_at, kind, ancestors, issued_millis)
        VALUES (?::uuid, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING
        """)
        .params(
            credential.id(),
            bearer.name(),
            bearer.role().name(),
            createdBy,
            time(Instant.ofEpochMilli(createdMillis)),
            time(bearer.expires()),
            credential.kind().name(),
            credential.ancestors().toArray(String[]::new),
            credential.issuedMillis())
        .update();
  }

  /** Has an emergency token recorded, without making its call wait for the database. */
  void notice(Caller bearer) {
    String id = bearer.credential().id();
    if (!seen.contains(id)) {
      unrecorded.put(id, bearer);
      seen.add(id);
    }
  }

  public Optional<Token> find(UUID id) {
    catchUp();
    return jdbc.sql(SELECT + "WHERE id = ?").param(id).query(TokenRecords::token).optional();
  }

  /** Empty names match all. */
  public Pages.Page<Token> page(String subject, String createdBy, ListTokensRequest request) {
    catchUp();
    int size = Pages.size(request.getPageSize());
    Map.Entry<String, UUID> last =
        Pages.lastKey(request.getPageToken(), TokenRecords::key).orElse(Map.entry("", FIRST));
    List<Token> found =
        jdbc.sql(
                SELECT
                    + """
        WHERE (subject, id) > (?, ?) AND ? IN ('', subject) AND ? IN ('', created_by)
          AND (? OR (expires_at > now() AND NOT revoked))
        ORDER BY subject, id LIMIT ?
        """)
            .params(
                last.getKey(),
                last.getValue(),
                subject,
                createdBy,
                request.getShowEnded(),
                size + 1)
            .query(TokenRecords::token)
            .list();
    return Pages.of(found, size, token -> token.getSubject() + " " + token.getId());
  }

  /** The revoked count too, because each is in every replica's memory until it expires. */
  public int unexpired(String subject) {
    return jdbc.sql("SELECT count(*) FROM tokens WHERE subject = ? AND expires_at > now()")
        .param(subject)
        .query(Integer.class)
        .single();
  }

  public int descendants(UUID id) {
    return jdbc.sql(
            "SELECT count(*) FROM tokens WHERE ancestors @> ARRAY[?::text] AND expires_at > now()")
        .param(id)
        .query(Integer.class)
        .single();
  }

  public void revoke(UUID id) {
    list.change(
        writing ->
            writing
                .sql("UPDATE tokens SET revoked_at = coalesce(revoked_at, now()) WHERE id = ?")
                .param(id)
                .update());
  }

  private void catchUp() {
    unrecorded.forEach(
        (id, bearer) -> {
          add(bearer, "", bearer.credential().issuedMillis());
          unrecorded.remove(id);
        });
  }

  private void forget(Instant before) {
    jdbc.sql(
            """
        DELETE FROM tokens t WHERE expires_at < :before AND NOT EXISTS (
          SELECT FROM tokens WHERE ancestors @> ARRAY[t.id::text] AND expires_at >= :before)
        """)
        .param("before", time(before))
        .update();
  }

  private static Map.Entry<String, UUID> key(String text) {
    int space = Math.max(0, text.indexOf(' '));
    return Map.entry(
        Pages.text(text.substring(0, space)), UUID.fromString(text.substring(space).strip()));
  }

  private static OffsetDateTime time(Instant instant) {
    return instant.atOffset(ZoneOffset.UTC);
  }

  private static Token token(ResultSet row, int number) throws SQLException {
    String[] ancestors = (String[]) row.getArray("ancestors").getArray();
    return Token.newBuilder()
        .setId(row.getString("id"))
        .setSubject(row.getString("subject"))
        .setRole(Role.valueOf(row.getString("role")))
        .setKind(CredentialKind.valueOf(row.getString("kind")))
        .setCreatedBy(row.getString("created_by"))
        .setCreateTime(Timestamps.fromMillis(row.getTimestamp("created_at").getTime()))
        .setExpireTime(Timestamps.fromMillis(row.getTimestamp("expires_at").getTime()))
        .setParent(ancestors.length == 0 ? "" : ancestors[ancestors.length - 1])
        .setRevoked(row.getBoolean("revoked"))
        .build();
  }
}
