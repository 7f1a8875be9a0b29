package dev.allot.scheduler.store;

import com.zaxxer.hikari.HikariDataSource;
import dev.allot.api.internal.v1.StoredPolicy;
import dev.allot.engine.events.Event;
import dev.allot.engine.model.accounts.Accounts;
import dev.allot.engine.model.jobs.Job;
import dev.allot.engine.model.policy.Policy;
import dev.allot.mapping.accounts.AccountMessages;
import dev.allot.mapping.policy.PolicyMessages;
import dev.allot.platform.database.Columns;
import dev.allot.platform.database.ReservedPool;
import dev.allot.platform.database.StoredMessages;
import dev.allot.scheduler.commit.Content;
import dev.allot.scheduler.commit.Store;
import dev.allot.scheduler.mapping.StoredJobs;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import javax.sql.DataSource;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.stereotype.Component;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.support.TransactionTemplate;

/** The commit loop's storage. */
@Component
public class JdbcStore implements Store, AutoCloseable {
  /** For the writer, for a standby's reading, and for the writer of a term that hangs. */
  private static final int CONNECTIONS = 3;

  private final HikariDataSource pool;
  private final JdbcClient jdbc;
  private final CommitLog log;
  private final TransactionTemplate oneMoment;

  private final StoredAccounts accounts;
  private final KnownContents known;

  JdbcStore(DataSource database, StoredAccounts accounts, KnownContents known) {

    this.known = known;
    this.accounts = accounts;

    pool = ReservedPool.beside(database, "writer", CONNECTIONS);
    jdbc = JdbcClient.create(pool);
    log = new CommitLog(jdbc);
    oneMoment = new TransactionTemplate(new JdbcTransactionManager(pool));
    oneMoment.setIsolationLevel(TransactionDefinition.ISOLATION_REPEATABLE_READ);
  }

  @Override
  public State load() {
    return oneMoment.execute(
        _ -> {
          Policy policy =
              PolicyMessages.read(
                  jdbc.sql("SELECT record FROM policy")
                      .query(
                          (row, _) -> StoredMessages.parse(StoredPolicy.parser(), row.getBytes(1)))
                      .optional()
                      .orElse(PolicyMessages.FIRST));
          return new State(
              policy,
              accounts
                  .read()
                  .map(
                      tree ->
                          AccountMessages.event(
                              UndeliveredSpending.addedTo(tree, policy, new JdbcOutbox(pool)), 0))
                  .orElseGet(() -> new Event.SetAccounts(Accounts.NONE)),
              jdbc.sql("SELECT greatest(spent_ids, (SELECT max(id) FROM jobs)) FROM queue")
                  .query(Long.class)
                  .single(),
              jdbc.sql(
                      "SELECT greatest(last_change, (SELECT max(id) FROM job_changes)) FROM retention")
                  .query(Long.class)
                  .single(),
              jdbc.sql("SELECT restored FROM queue").query(Boolean.class).single());
        });
  }

  @Override
  public Difference since(Mark mark) {
    return oneMoment.execute(_ -> log.since(mark));
  }

  @Override
  public void close() {
    pool.close();
  }

  @Override
  public List<Job> findByRequest(List<RequestKey> keys) {
    // LIMIT keeps the planner to one index probe per key, even while the table is still small.
    return jdbc.sql(
            """
            SELECT record FROM unnest(?::text[], ?::text[]) AS wanted (owner, request_id),
            LATERAL (SELECT record FROM jobs WHERE jobs.request_id <> ''
              AND jobs.owner = wanted.owner AND jobs.request_id = wanted.request_id LIMIT 1) AS found
            """)
        .params(Columns.of(keys).texts(RequestKey::owner).texts(RequestKey::requestId).arrays())
        .query(JdbcStore::job)
        .list();
  }

  @Override
  public List<Job> findById(List<Long> ids) {
    return jdbc.sql("SELECT record FROM jobs WHERE id = ANY (?::bigint[])")
        .params(Columns.of(ids).longs(id -> id).arrays())
        .query(JdbcStore::job)
        .list();
  }

  @Override
  public void commit(Commit commit) {

    List<Content> contents = known.unsent(commit.contents(), commit.epoch());
    new CommitStatement(commit, contents).run(jdbc);
    known.sent(contents, commit.epoch());
  }

  static Job job(ResultSet row, int rowNumber) throws SQLException {
    return StoredJobs.decode(row.getBytes("record"));
  }
}
