package dev.allot.scheduler.store;

import dev.allot.api.v1.CredentialKind;
import dev.allot.api.v1.Grant;
import dev.allot.platform.auth.Caller;
import dev.allot.platform.auth.Credential;
import dev.allot.platform.auth.TokenVerifier;
import dev.allot.platform.database.StoredMessages;
import dev.allot.platform.errors.ApiErrors;
import io.grpc.Status;
import java.sql.ResultSet;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import javax.sql.DataSource;
import org.springframework.boot.sql.init.dependency.DependsOnDatabaseInitialization;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/**
 * Revocations, disabled users and grants: in PostgreSQL, and as a copy in each replica's memory.
 * Calls are checked against the copy alone, so they cost no query and go on while the database is
 * down.
 */
@Component
@DependsOnDatabaseInitialization
public class AccessStore {
  private record Granted(boolean all, Set<String> names) {}

  private record Copy(
      long version,
      Set<String> revoked,
      List<String> revokedOfAgents,
      Map<String, Long> cutoffs,
      Set<String> disabled,
      Map<String, Granted> grants) {}

  private final JdbcClient jdbc;
  private final TransactionTemplate transactions;
  private volatile Copy copy;

  AccessStore(DataSource database) {
    jdbc = JdbcClient.create(database);
    transactions = new TransactionTemplate(new JdbcTransactionManager(database));
    copy = read(jdbc, version(jdbc));
  }

  /** Root's name in any case or domain, since a directory may ignore both. */
  public static boolean isRoot(String user) {
    return user.regionMatches(true, 0, "root", 0, 4)
        && (user.length() == 4 || user.charAt(4) == '@');
  }

  public Set<String> disabled() {
    return copy.disabled();
  }

  /** Up to when the user's tokens are revoked. */
  public long cutoffMillis(String user) {
    return copy.cutoffs().getOrDefault(user, Long.MIN_VALUE);
  }

  /** Refuses a caller who was shut out. */
  public void confirm(Caller caller) {
    Copy now = copy;
    Credential credential = caller.credential();
    String portal = credential.portal();
    String holder = portal.isEmpty() ? caller.name() : portal;
    // Whoever has the signing key could pick another name, and must be able to undo a lock-out.
    if (caller.isClient()
        && credential.kind() != CredentialKind.CREDENTIAL_KIND_EMERGENCY
        && now.disabled().contains(holder)) {
      throw Status.UNAUTHENTICATED.withDescription(disabledMessage(holder)).asRuntimeException();
    }
    if (credential.isAmong(now.revoked())
        || (caller.isClient() && credential.issuedMillis() <= cutoffMillis(holder))) {
      throw credential.kind() == CredentialKind.CREDENTIAL_KIND_OIDC
          ? Status.UNAUTHENTICATED
              .withDescription("The token was revoked. Get a new one from your identity provider.")
              .asRuntimeException()
          : TokenVerifier.revoked();
    }
    if (!portal.isEmpty()) {
      Granted users = now.grants().get(portal);
      if (users == null
          || isRoot(caller.name())
          || !(users.all() || users.names().contains(caller.name()))) {
        throw ApiErrors.denied(
            "The portal %s has no grant to act for %s. An administrator gives one with: allot portal grant"
                .formatted(portal, caller.name()));
      }
      requireEnabled(caller.name());
    }
  }

  public void requireEnabled(String user) {
    if (copy.disabled().contains(user)) {
      throw ApiErrors.denied(disabledMessage(user));
    }
  }

  /** Commits a change. This replica follows it at once, and the others at their next poll. */
  public <A> A change(Function<JdbcClient, A> work) {
    A answer =
        transactions.execute(
            _ -> {
              jdbc.sql("UPDATE access_version SET version = version + 1").update();
              return work.apply(jdbc);
            });
    refresh();
    return answer;
  }

  public List<String> revokedOfAgents() {
    return copy.revokedOfAgents();
  }

  public synchronized void refresh() {
    long version = version(jdbc);
    if (version != copy.version()) {
      copy = read(jdbc, version);
    }
  }

  private static String disabledMessage(String user) {
    return "The user " + user + " is disabled. Ask an administrator.";
  }

  private static long version(JdbcClient jdbc) {
    return jdbc.sql("SELECT version FROM access_version").query(Long.class).single();
  }

  /** The version was read first, so a change that is seen only in part is read again. */
  private static Copy read(JdbcClient jdbc, long version) {
    Set<String> revoked = new HashSet<>();
    List<String> ofAgents = new ArrayList<>();
    // An expired token may still have streams open, and descendants that last longer.
    jdbc.sql(
            """
        SELECT id::text, role = 'ROLE_AGENT' OR EXISTS (
          SELECT FROM tokens WHERE ancestors @> ARRAY[t.id::text] AND role = 'ROLE_AGENT')
        FROM tokens t
        WHERE revoked_at IS NOT NULL AND (
          greatest(expires_at, revoked_at) > now() - interval '1 day' OR EXISTS (
            SELECT FROM tokens
            WHERE ancestors @> ARRAY[t.id::text] AND expires_at > now() - interval '1 day'))
        """)
        .query(
            (ResultSet row) -> {
              revoked.add(row.getString(1));
              if (row.getBoolean(2)) {
                ofAgents.add(row.getString(1));
              }
            });
    // A join token does not carry its ancestors, so it is named itself.
    ofAgents.addAll(
        jdbc.sql(
                """
                SELECT id::text FROM tokens t WHERE role = 'ROLE_JOIN' AND expires_at > now() AND EXISTS (
                  SELECT FROM tokens WHERE id = ANY (t.ancestors::uuid[] || t.id) AND revoked_at IS NOT NULL)
                """)
            .query((row, _) -> row.getString(1))
            .list());
    Map<String, Long> cutoffs = new HashMap<>();
    Set<String> disabled = new HashSet<>();
    jdbc.sql("SELECT name, cutoff_millis, disabled IS NOT NULL FROM standings")
        .query(
            (ResultSet row) -> {
              cutoffs.put(row.getString(1), row.getLong(2));
              if (row.getBoolean(3)) {
                disabled.add(row.getString(1));
              }
            });
    Map<String, Granted> grants = new HashMap<>();
    jdbc.sql("SELECT record FROM grants")
        .query(
            (ResultSet row) -> {
              Grant grant = StoredMessages.parse(Grant.parser(), row.getBytes(1));
              grants.put(
                  grant.getPortal(),
                  new Granted(grant.getAllUsers(), Set.copyOf(grant.getUsersList())));
            });
    return new Copy(
        version, revoked, ofAgents, cutoffs, Collections.unmodifiableSet(disabled), grants);
  }
}
