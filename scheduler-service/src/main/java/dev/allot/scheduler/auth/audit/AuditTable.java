package dev.allot.scheduler.auth.audit;

import com.google.common.base.Ascii;
import dev.allot.api.v1.AuditRecord;
import dev.allot.api.v1.ListAuditRecordsRequest;
import dev.allot.platform.database.Columns;
import dev.allot.platform.rpc.fields.Names;
import dev.allot.platform.rpc.fields.Times;
import java.util.Collection;
import java.util.List;
import javax.sql.DataSource;
import org.springframework.boot.sql.init.dependency.DependsOnDatabaseInitialization;
import org.springframework.data.domain.Sort;
import org.springframework.data.jpa.domain.Specification;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** The audit log in PostgreSQL. */
@Component
@DependsOnDatabaseInitialization
public class AuditTable {
  private static final int ROWS_PER_DELETE = 10_000;

  private static final int MAX_FILTER = 300;

  private final JdbcClient jdbc;
  private final AuditRows rows;

  AuditTable(DataSource database, AuditRows rows) {
    this.rows = rows;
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

  /** The latest records that the request asks for, with ids below {@code before}. */
  public List<AuditRecord> latest(ListAuditRecordsRequest request, long before, int most) {
    long since = request.hasSince() ? Times.millis("since", request.getSince()) : 0;
    long until = request.hasUntil() ? Times.millis("until", request.getUntil()) : Long.MAX_VALUE;
    String action = Ascii.toLowerCase(Names.text("action", request.getAction(), MAX_FILTER));
    Specification<AuditRow> wanted =
        Specification.allOf(
            List.of(
                (row, _, is) ->
                    is.and(
                        is.lt(row.get("id"), before),
                        is.between(row.get("millis"), since, until - 1)),
                equal("actor", request.getActor()).or(equal("portal", request.getActor())),
                (row, _, is) ->
                    action.isEmpty() ? is.and() : is.equal(is.lower(row.get("action")), action),
                equal("target", request.getTarget()),
                equal("outcome", Ascii.toUpperCase(request.getOutcome())),
                equal("credentialId", request.getCredentialId()),
                equal(
                    "credentialKind",
                    request.getCredentialKindValue() == 0
                        ? ""
                        : request.getCredentialKind().name())));
    return rows
        .findBy(wanted, query -> query.sortBy(Sort.by("id").descending()).limit(most).all())
        .stream()
        .map(AuditRow::message)
        .toList();
  }

  /** An empty value matches all. */
  private static Specification<AuditRow> equal(String field, String value) {
    return Names.text(field, value, MAX_FILTER).isEmpty()
        ? Specification.unrestricted()
        : (row, _, is) -> is.equal(row.get(field), value);
  }
}
