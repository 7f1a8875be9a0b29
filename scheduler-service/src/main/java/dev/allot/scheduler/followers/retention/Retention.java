package dev.allot.scheduler.followers.retention;

import com.google.common.collect.Comparators;
import dev.allot.engine.events.Event;
import dev.allot.platform.background.TaskRunner;
import dev.allot.scheduler.leader.Leader;
import dev.allot.scheduler.store.ContentSweep;
import dev.allot.scheduler.store.FencedTransactions;
import dev.allot.scheduler.store.KnownContents;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import javax.sql.DataSource;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.stereotype.Component;

/** While this replica leads, removes the jobs that ended before the retention, a few at a time. */
@Component
@EnableConfigurationProperties(HistorySettings.class)
public class Retention {
  private static final Logger LOG = LoggerFactory.getLogger(Retention.class);
  private static final int JOBS_PER_STEP = 500;
  private static final int ROUNDS_PER_RETENTION = 60;
  private static final Duration LONGEST_PAUSE = Duration.ofHours(1);

  /**
   * A task stays as long as its array. A row that the writer has locked is skipped, so the two
   * cannot deadlock, and one that the writer has read and goes on to requeue is simply stored
   * again.
   */
  private static final String REMOVE =
      """
      WITH old AS (
        SELECT id FROM jobs task
        WHERE end_millis >= :from AND end_millis < :cutoff AND (array_id IS NULL OR coalesce(
          (SELECT coalesce(end_millis < :cutoff, false) FROM jobs WHERE id = task.array_id), true))
        ORDER BY end_millis LIMIT :most FOR UPDATE SKIP LOCKED),
      gone AS (DELETE FROM jobs WHERE id = ANY (ARRAY(SELECT id FROM old)) RETURNING id, end_millis),
      changes AS (DELETE FROM job_changes WHERE job_id = ANY (ARRAY(SELECT id FROM gone)) RETURNING id),
      spent AS (UPDATE queue SET spent_ids = (SELECT max(id) FROM gone) WHERE spent_ids < (SELECT max(id) FROM gone))
      UPDATE retention SET last_change = greatest(last_change, (SELECT max(id) FROM changes)),
        unswept = unswept OR EXISTS (SELECT FROM gone)
      RETURNING (SELECT count(*) FROM gone), (SELECT max(end_millis) FROM gone), last_change
      """;

  private record Step(int jobs, long lastEndMillis, long lastChange) {}

  private final Leader leader;
  private final Duration retention;
  private final FencedTransactions fenced;
  private final ContentSweep contents;
  private final InstantSource clock;

  private final AtomicLong lastRemovedChange = new AtomicLong();
  private volatile long epochOfLastRemoved = -1;
  private long ranMillis;

  Retention(
      TaskRunner tasks,
      HistorySettings settings,
      Leader leader,
      DataSource database,
      KnownContents known,
      InstantSource clock) {
    this.leader = leader;
    this.retention = settings.retention();
    this.fenced = new FencedTransactions(database);
    this.contents = new ContentSweep(database, known);
    this.clock = clock;
    if (!retention.isZero()) {
      tasks.every(Duration.ofSeconds(1), "Old jobs are not yet removed", this::tick);
    }
  }

  /** The highest number of a change that is gone. It rises before the change goes. */
  public long lastRemovedChange() {
    long epoch = leader.epochIfLeading().orElse(0L);
    if (epoch != epochOfLastRemoved) {
      lastRemovedChange.accumulateAndGet(
          fenced.jdbc.sql("SELECT last_change FROM retention").query(Long.class).single(),
          Math::max);
      epochOfLastRemoved = epoch;
    }
    return lastRemovedChange.get();
  }

  private void tick() {
    Duration pause = Comparators.min(retention.dividedBy(ROUNDS_PER_RETENTION), LONGEST_PAUSE);
    Optional<Long> epoch = leader.epochIfLeading();
    if (epoch.isPresent() && Math.abs(clock.millis() - ranMillis) >= pause.toMillis()) {
      ranMillis = clock.millis();
      round(epoch.get());
    }
  }

  private void round(long epoch) {
    long nowMillis = clock.millis();
    long jobs = 0;
    Step step = new Step(0, Long.MIN_VALUE, 0);
    do {
      step = remove(epoch, step.lastEndMillis(), nowMillis - retention.toMillis());
      jobs += step.jobs();
    } while (step.jobs() == JOBS_PER_STEP);
    if (jobs > 0) {
      LOG.info("Removed {} jobs from history", jobs);
    }
    boolean due =
        fenced
            .jdbc
            .sql("SELECT unswept AND abs(swept_millis - ?) >= ? FROM retention")
            .params(nowMillis, retention.toMillis() / ROUNDS_PER_RETENTION)
            .query(Boolean.class)
            .single();
    if (due) {
      long removed = contents.run(epoch, () -> leader.apply(new Event.Submit(List.of())));
      fenced.run(
          epoch,
          _ ->
              fenced
                  .jdbc
                  .sql("UPDATE retention SET unswept = false, swept_millis = ?")
                  .param(clock.millis())
                  .update());
      LOG.info("Removed {} scripts and environments that no job has any more", removed);
    }
  }

  private Step remove(long epoch, long fromMillis, long cutoffMillis) {
    return fenced.run(
        epoch,
        _ -> {
          Step step =
              fenced
                  .jdbc
                  .sql(REMOVE)
                  .param("from", fromMillis)
                  .param("cutoff", cutoffMillis)
                  .param("most", JOBS_PER_STEP)
                  .query((row, _) -> new Step(row.getInt(1), row.getLong(2), row.getLong(3)))
                  .single();
          lastRemovedChange.accumulateAndGet(step.lastChange(), Math::max);
          return step;
        });
  }
}
