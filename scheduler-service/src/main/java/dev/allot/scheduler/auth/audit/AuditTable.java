package dev.allot.scheduler.auth.audit;

import com.google.protobuf.util.Timestamps;
import dev.allot.api.v1.AuditRecord;
import dev.allot.api.v1.CredentialKind;
import dev.allot.api.v1.Identity;
import dev.allot.api.v1.Role;
import dev.allot.platform.database.Columns;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import javax.sql.DataSource;
import org.springframework.boot.sql.init.dependency.DependsOnDatabaseInitialization;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** The audit log in PostgreSQL. */
@Component
@DependsOnDatabaseInitialization
public class AuditTable {
  private static final int ROWS_PER_DELETE = 10_000;

  private final JdbcClient jdbc;

  AuditTable(DataSource database) {
    jdbc = JdbcClient.create(database);
  }

  /** At most one entry for each call. One that is there already gets its outcome. */
  void put(Collection<CallRecord> entries) {
    Columns.of(entries)
        .texts(CallRecord::call)
        .longs(CallRecord::millis)
        .texts(entry -> entry.caller().getName())
        .texts(entry -> entry.caller().getRole().name())
        .texts(entry -> entry.caller().getPortal())
        .texts(entry -> entry.caller().getCredentialKind().name())
        .texts(entry -> entry.caller().getCredentialId())
        .texts(CallRecord::action)
        .texts(CallRecord::target)
        .texts(CallRecord::detail)
        .texts(entry -> entry.outcome().name())
        .write(
            jdbc,
            """
            INSERT INTO audit (call, millis, actor, role, portal, credential_kind, credential_id,
              action, target, detail, outcome)
            SELECT * FROM unnest(?::text[], ?::bigint[], ?::text[], ?::text[], ?::text[], ?::text[],
              ?::text[], ?::text[], ?::text[], ?::text[], ?::text[])
            ON CONFLICT (call) DO UPDATE SET target = excluded.target, outcome = excluded.outcome
            """);
  }

  void remove(Collection<CallRecord> entries) {
    Columns.of(entries)
        .texts(CallRecord::call)
        .write(jdbc, "DELETE FROM audit WHERE call = ANY (?::text[])");
  }

  void removeBefore(long millis) {
    int removed;
    do {
      removed =
          jdbc.sql("DELETE FROM audit WHERE id IN (SELECT id FROM audit WHERE millis < ? LIMIT ?)")
              .params(millis, ROWS_PER_DELETE)
              .update();
    } while (removed == ROWS_PER_DELETE);
  }

  /** Those that meet all the conditions, whose named parameters have these values. */
  public List<AuditRecord> latest(List<String> conditions, Map<String, ?> values, int most) {
    return jdbc.sql(
            "SELECT * FROM audit WHERE "
                + String.join(" AND ", conditions)
                + " ORDER BY id DESC LIMIT :most")
        .params(values)
        .param("most", most)
        .query(AuditTable::record)
        .list();
  }

  private static AuditRecord record(ResultSet row, int number) throws SQLException {
    return AuditRecord.newBuilder()
        .setId(row.getLong("id"))
        .setTime(Timestamps.fromMillis(row.getLong("millis")))
        .setCaller(
            Identity.newBuilder()
                .setName(row.getString("actor"))
                .setRole(Role.valueOf(row.getString("role")))
                .setPortal(row.getString("portal"))
                .setCredentialKind(CredentialKind.valueOf(row.getString("credential_kind")))
                .setCredentialId(row.getString("credential_id")))
        .setAction(row.getString("action"))
        .setTarget(row.getString("target"))
        .setDetail(row.getString("detail"))
        .setOutcome(row.getString("outcome"))
        .build();
  }
}
