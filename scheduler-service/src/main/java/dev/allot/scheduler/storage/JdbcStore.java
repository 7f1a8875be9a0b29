package dev.allot.scheduler.storage;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.zaxxer.hikari.HikariDataSource;
import dev.allot.api.internal.v1.StoredPolicy;
import dev.allot.engine.Decisions;
import dev.allot.engine.accounts.Accounts;
import dev.allot.engine.jobs.Ending;
import dev.allot.engine.jobs.Job;
import dev.allot.engine.policy.Policy;
import dev.allot.platform.database.Columns;
import dev.allot.platform.database.Records;
import dev.allot.platform.database.ReservedPool;
import dev.allot.scheduler.commit.Content;
import dev.allot.scheduler.commit.Store;
import dev.allot.scheduler.messages.AccountMessages;
import dev.allot.scheduler.messages.ChargeMessages;
import dev.allot.scheduler.messages.JobMessages;
import dev.allot.scheduler.messages.StoredJobs;
import dev.allot.scheduler.policy.Policies;
import dev.allot.scheduler.usage.UsageCourier;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.PrimitiveIterator;
import java.util.function.Function;
import java.util.stream.LongStream;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.stereotype.Component;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.support.TransactionTemplate;

/** The commit loop's storage. A commit is a handful of statements, whatever its size. */
@Component
public class JdbcStore implements Store, AutoCloseable {
  /** For the writer, for a standby's reading, and for the writer of a term that hangs. */
  private static final int CONNECTIONS = 3;

  private static final int REMEMBERED_HASHES = 10_000;
  private static final long NO_VALUE = -1;

  private final HikariDataSource pool;
  private final JdbcClient jdbc;
  private final CommitLog log;
  private final TransactionTemplate oneMoment;
  private final TransactionTemplate transactions;
  private final UsageCourier courier;
  private final StoredAccounts accounts;

  /** Contents known to be stored, which a flood of like jobs then need not send again. */
  private final Cache<String, Boolean> storedHashes =
      CacheBuilder.newBuilder().maximumSize(REMEMBERED_HASHES).build();

  JdbcStore(DataSource database, UsageCourier courier, StoredAccounts accounts) {
    this.accounts = accounts;
    this.courier = courier;
    pool = ReservedPool.beside(database, "writer", CONNECTIONS);
    jdbc = JdbcClient.create(pool);
    log = new CommitLog(jdbc);
    transactions = new TransactionTemplate(new JdbcTransactionManager(pool));
    oneMoment = new TransactionTemplate(new JdbcTransactionManager(pool));
    oneMoment.setIsolationLevel(TransactionDefinition.ISOLATION_REPEATABLE_READ);
  }

  @Override
  public State load() {
    return transactions.execute(
        _ ->
            new State(
                Policies.read(
                    jdbc.sql("SELECT record FROM policy")
                        .query((row, _) -> Records.parse(StoredPolicy.parser(), row.getBytes(1)))
                        .optional()
                        .orElse(Policies.FIRST)),
                accounts.read().map(AccountMessages::read).orElse(Accounts.NONE),
                jdbc.sql("SELECT greatest(spent_ids, (SELECT max(id) FROM jobs)) FROM queue")
                    .query(Long.class)
                    .single(),
                jdbc.sql("SELECT coalesce(max(id), 0) FROM job_changes").query(Long.class).single(),
                jdbc.sql("SELECT restored FROM queue").query(Boolean.class).single()));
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
    Decisions decisions = commit.decisions();
    List<Content> contents =
        commit.contents().stream()
            .filter(content -> storedHashes.getIfPresent(content.hash()) == null)
            .toList();
    transactions.executeWithoutResult(
        _ -> {
          log.add(commit);
          if (commit.endsRestore()) {
            jdbc.sql("UPDATE queue SET restored = false").update();
          }
          addContents(contents);
          saveJobs(decisions.jobs());
          addChanges(decisions.changes(), commit.firstChange());
          addCharges(decisions.charges());
          if (decisions.policy() != null) {
            savePolicy(decisions.policy());
          }
        });
    contents.forEach(content -> storedHashes.put(content.hash(), true));
    if (!decisions.charges().isEmpty()) {
      courier.wake();
    }
  }

  private void addContents(List<Content> contents) {
    write(
        "INSERT INTO contents SELECT * FROM unnest(?::text[], ?::bytea[]) ON CONFLICT DO NOTHING",
        Columns.of(contents).texts(Content::hash).bytes(content -> content.data().toByteArray()));
  }

  private void saveJobs(List<Job> jobs) {
    write(
        """
        INSERT INTO jobs (id, owner, request_id, account, partitions, qos, reservation, name, state,
                          submit_millis, end_millis, array_id, array_index, record)
        SELECT a, b, c, d, string_to_array(e, ','), f, g, h, i,
               j, nullif(k, -1), nullif(l, -1), nullif(m, -1), n
        FROM unnest(?::bigint[], ?::text[], ?::text[], ?::text[], ?::text[], ?::text[], ?::text[],
                    ?::text[], ?::text[], ?::bigint[], ?::bigint[], ?::bigint[], ?::int[],
                    ?::bytea[])
             AS given (a, b, c, d, e, f, g, h, i, j, k, l, m, n)
        ON CONFLICT (id) DO UPDATE
        SET account = excluded.account, partitions = excluded.partitions, qos = excluded.qos,
            reservation = excluded.reservation, name = excluded.name, state = excluded.state,
            end_millis = excluded.end_millis, record = excluded.record
        """,
        Columns.of(jobs)
            .longs(Job::id)
            .texts(job -> job.spec().owner())
            .texts(job -> job.spec().payload().requestId())
            .texts(job -> job.spec().account())
            .texts(job -> String.join(",", JobMessages.partitions(job)))
            .texts(job -> job.spec().qos())
            .texts(job -> job.spec().reservation())
            .texts(job -> job.spec().name())
            .texts(job -> job.state().slurmName())
            .longs(Job::submitMillis)
            .longs(job -> ofEnding(job, Ending::millis))
            .longs(job -> job.task() == null ? NO_VALUE : job.task().arrayId())
            .longs(job -> job.task() == null ? NO_VALUE : job.task().index())
            .bytes(StoredJobs::encode));
  }

  private void addChanges(List<Decisions.Change> changes, long firstChange) {
    PrimitiveIterator.OfLong ids = LongStream.iterate(firstChange, id -> id + 1).iterator();
    write(
        """
        INSERT INTO job_changes (id, job_id, owner, state, attempt, millis, exit_code, signal)
        SELECT a, b, c, d, e, f, nullif(g, -1), nullif(h, -1)
        FROM unnest(?::bigint[], ?::bigint[], ?::text[], ?::text[], ?::int[], ?::bigint[], ?::int[],
          ?::int[]) AS given (a, b, c, d, e, f, g, h)
        """,
        Columns.of(changes)
            .longs(_ -> ids.nextLong())
            .longs(change -> change.job().id())
            .texts(change -> change.job().spec().owner())
            .texts(change -> change.job().state().slurmName())
            .longs(change -> change.job().attempt())
            .longs(Decisions.Change::millis)
            .longs(change -> ofEnding(change.job(), Ending::exitCode))
            .longs(change -> ofEnding(change.job(), Ending::signal)));
  }

  private void addCharges(List<Decisions.Charge> charges) {
    write(
        "INSERT INTO outbox (charge) SELECT * FROM unnest(?::bytea[])",
        Columns.of(charges).bytes(charge -> ChargeMessages.message(charge).toByteArray()));
  }

  private void savePolicy(Policy policy) {
    jdbc.sql(
            "INSERT INTO policy (record) VALUES (?) ON CONFLICT (sole) DO UPDATE SET record = excluded.record")
        .param(Policies.stored(policy).toByteArray())
        .update();
  }

  private void write(String sql, Columns<?> columns) {
    columns.write(jdbc, sql);
  }

  private static long ofEnding(Job job, Function<Ending, @Nullable Number> part) {
    Number value = job.ending() == null ? null : part.apply(job.ending());
    return value == null ? NO_VALUE : value.longValue();
  }

  static Job job(ResultSet row, int rowNumber) throws SQLException {
    return StoredJobs.decode(row.getBytes("record"));
  }
}
