package dev.allot.scheduler.store;

import dev.allot.engine.events.Decisions;
import dev.allot.engine.model.jobs.Job;
import dev.allot.engine.model.jobs.JobEnd;
import dev.allot.mapping.policy.PolicyMessages;
import dev.allot.platform.database.Columns;
import dev.allot.platform.lease.JdbcLeaseStore;
import dev.allot.scheduler.commit.Content;
import dev.allot.scheduler.commit.Store;
import dev.allot.scheduler.mapping.ChargeMessages;
import dev.allot.scheduler.mapping.JobMessages;
import dev.allot.scheduler.mapping.StoredJobs;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.PrimitiveIterator;
import java.util.function.Function;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.DataIntegrityViolationException;
import org.springframework.jdbc.core.simple.JdbcClient;

/** A commit as one SQL statement, so that it is one transaction and one round trip. */
final class CommitStatement {
  private static final int KEPT_COMMITS = 200_000;
  private static final int TRIM_EVERY = 1000;
  private static final long NO_VALUE = -1;
  private static final String NULL_NOT_ALLOWED = "23502";

  private static final String ADD_JOBS =
      """
      INSERT INTO jobs (id, owner, request_id, account, partitions, qos, reservation, name, state,
        submit_millis, end_millis, array_id, array_index, record)
      SELECT a, b, c, d, string_to_array(e, ','), f, g, h, i, j, nullif(k, -1), nullif(l, -1), nullif(m, -1), n
      FROM unnest(?::bigint[], ?::text[], ?::text[], ?::text[], ?::text[], ?::text[], ?::text[], ?::text[],
        ?::text[], ?::bigint[], ?::bigint[], ?::bigint[], ?::bigint[], ?::bytea[])
        AS given (a, b, c, d, e, f, g, h, i, j, k, l, m, n)
      """;

  /** Unlike a join, this takes the index whatever the planner believes of the table's size. */
  private static final String CHANGE_JOBS =
      ADD_JOBS
          + """
      ON CONFLICT (id) DO UPDATE
      SET account = excluded.account, partitions = excluded.partitions, qos = excluded.qos,
        reservation = excluded.reservation, name = excluded.name, state = excluded.state,
        end_millis = excluded.end_millis, record = excluded.record
      """;

  private static final String ADD_CHANGES =
      """
      INSERT INTO job_changes (id, job_id, owner, state, attempt, millis, exit_code, signal)
      SELECT a, b, c, d, e, f, nullif(g, -1), nullif(h, -1)
      FROM unnest(?::bigint[], ?::bigint[], ?::text[], ?::text[], ?::bigint[], ?::bigint[], ?::bigint[],
        ?::bigint[]) AS given (a, b, c, d, e, f, g, h)
      """;

  /**
   * It fences as {@link JdbcLeaseStore#fence} does. Under an old epoch the time is null, and that
   * fails the whole statement.
   */
  private static final String ADD_COMMIT =
      "INSERT INTO commits VALUES (?, (SELECT ?::bigint FROM lease WHERE epoch = ? FOR KEY SHARE), ?::bigint[])";

  private final List<String> parts = new ArrayList<>();
  private final List<Object> parameters = new ArrayList<>();
  private final long epoch;

  /** The contents are those of the commit's that may not be stored yet. */
  CommitStatement(Store.Commit commit, List<Content> contents) {
    epoch = commit.epoch();
    Decisions decisions = commit.decisions();
    Store.Mark mark = commit.mark();
    add(
        "INSERT INTO contents SELECT * FROM unnest(?::text[], ?::bytea[]) ON CONFLICT DO NOTHING",
        Columns.of(contents).texts(Content::hash).bytes(content -> content.data().toByteArray()));
    add(
        ADD_JOBS,
        jobs(
            decisions.jobs().stream().filter(job -> job.id() > commit.formerLastJobId()).toList()));
    add(
        CHANGE_JOBS,
        jobs(
            decisions.jobs().stream()
                .filter(job -> job.id() <= commit.formerLastJobId())
                .toList()));
    add(
        "INSERT INTO attempts SELECT * FROM unnest(?::bigint[], ?::int[], ?::bytea[]) ON CONFLICT DO NOTHING",
        Columns.of(decisions.attempts())
            .longs(Job::id)
            .longs(Job::attempt)
            .bytes(StoredJobs::encode));
    add(ADD_CHANGES, changes(decisions.changes(), commit.firstChange()));
    add(
        "INSERT INTO outbox (charge) SELECT * FROM unnest(?::bytea[])",
        Columns.of(decisions.charges())
            .bytes(charge -> ChargeMessages.message(charge).toByteArray()));
    if (decisions.policy() != null) {
      add(
          "INSERT INTO policy (record) VALUES (?) ON CONFLICT (sole) DO UPDATE SET record = excluded.record",
          List.of(PolicyMessages.stored(decisions.policy()).toByteArray()));
    }
    if (commit.endsRestore()) {
      add("UPDATE queue SET restored = false", List.of());
    }
    if (mark.number() % TRIM_EVERY == 0) {
      add("DELETE FROM commits WHERE number < ?", List.of(mark.number() - KEPT_COMMITS));
    }
    parameters.addAll(
        List.of(
            mark.number(),
            mark.millis(),
            epoch,
            decisions.jobs().stream().mapToLong(Job::id).toArray()));
  }

  void run(JdbcClient jdbc) {
    try {
      jdbc.sql((parts.isEmpty() ? "" : "WITH " + String.join(", ", parts) + " ") + ADD_COMMIT)
          .params(parameters)
          .update();
    } catch (DataIntegrityViolationException failure) {
      if (failure.getCause() instanceof SQLException cause
          && NULL_NOT_ALLOWED.equals(cause.getSQLState())) {
        throw new Store.DeposedException(epoch);
      }
      throw failure;
    }
  }

  private void add(String sql, Columns<?> rows) {
    if (!rows.isEmpty()) {
      add(sql, rows.arrays());
    }
  }

  private void add(String sql, List<Object> values) {
    parts.add("part" + parts.size() + " AS (" + sql + ")");
    parameters.addAll(values);
  }

  private static Columns<Job> jobs(List<Job> jobs) {
    return Columns.of(jobs)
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
        .longs(job -> ofEnding(job, JobEnd::millis))
        .longs(job -> job.task() == null ? NO_VALUE : job.task().arrayId())
        .longs(job -> job.task() == null ? NO_VALUE : job.task().index())
        .bytes(StoredJobs::encode);
  }

  private static Columns<Decisions.Change> changes(
      List<Decisions.Change> changes, long firstChange) {
    PrimitiveIterator.OfLong ids = LongStream.iterate(firstChange, id -> id + 1).iterator();
    return Columns.of(changes)
        .longs(_ -> ids.nextLong())
        .longs(change -> change.job().id())
        .texts(change -> change.job().spec().owner())
        .texts(change -> change.job().state().slurmName())
        .longs(change -> change.job().attempt())
        .longs(Decisions.Change::millis)
        .longs(change -> ofEnding(change.job(), JobEnd::exitCode))
        .longs(change -> ofEnding(change.job(), JobEnd::signal));
  }

  private static long ofEnding(Job job, Function<JobEnd, @Nullable Number> part) {
    Number value = job.ending() == null ? null : part.apply(job.ending());
    return value == null ? NO_VALUE : value.longValue();
  }
}
