package dev.allot.nodes.certificates;

import dev.allot.platform.auth.InternalAuthenticator;
import dev.allot.platform.background.TaskRunner;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import javax.sql.DataSource;
import org.springframework.boot.sql.init.dependency.DependsOnDatabaseInitialization;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/**
 * The revoked tokens of agents and for joining: stored, so that no restart or failover lets one in
 * again.
 */
@Component
@DependsOnDatabaseInitialization
public class Revocations {
  private final JdbcClient jdbc;
  private final InternalAuthenticator authenticator;
  private final Set<String> stored = ConcurrentHashMap.newKeySet();

  Revocations(TaskRunner tasks, DataSource database, InternalAuthenticator authenticator) {
    this.jdbc = JdbcClient.create(database);
    this.authenticator = authenticator;
    read();
    tasks.every(
        Duration.ofSeconds(1),
        "Revocations that other replicas heard of are not known",
        this::read);
  }

  /** They hold at once, even if they cannot be stored yet. */
  public void add(List<String> ids) {
    authenticator.revoke(ids);
    if (!stored.containsAll(ids)) {
      jdbc.sql("INSERT INTO revoked_token SELECT unnest(?::text[]) ON CONFLICT DO NOTHING")
          .param(ids.toArray(String[]::new))
          .update();
      stored.addAll(ids);
    }
  }

  private void read() {
    if (jdbc.sql("SELECT count(*) FROM revoked_token").query(Long.class).single()
        != stored.size()) {
      List<String> ids =
          jdbc.sql("SELECT id FROM revoked_token").query((row, _) -> row.getString(1)).list();
      authenticator.revoke(ids);
      stored.addAll(ids);
    }
  }
}
