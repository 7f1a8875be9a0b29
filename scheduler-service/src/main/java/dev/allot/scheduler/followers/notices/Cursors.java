package dev.allot.scheduler.followers.notices;

import dev.allot.api.v1.JobEvent;
import dev.allot.api.v1.JobState;
import dev.allot.engine.model.jobs.Job;
import javax.sql.DataSource;
import org.springframework.jdbc.core.simple.JdbcClient;

/**
 * How far each channel has come in the table of changes, which commits fill and which is thus its
 * outbox.
 */
final class Cursors {
  private final JdbcClient jdbc;

  Cursors(DataSource database) {
    this.jdbc = JdbcClient.create(database);
  }

  /** A channel that is new begins with the next change. */
  void open(String channel) {
    jdbc.sql(
            "INSERT INTO notices SELECT ?, greatest(last_change, (SELECT max(id) FROM job_changes)) FROM retention ON CONFLICT DO NOTHING")
        .param(channel)
        .update();
  }

  long of(String channel) {
    return jdbc.sql("SELECT last_change FROM notices WHERE channel = ?")
        .param(channel)
        .query(Long.class)
        .optional()
        .orElseGet(
            () -> {
              open(channel);
              return of(channel);
            });
  }

  void advance(String channel, long change) {
    jdbc.sql("UPDATE notices SET last_change = greatest(last_change, ?) WHERE channel = ?")
        .params(change, channel)
        .update();
  }

  /** Notes that the leader has no setting for the channel. */
  void noteOff(String channel) {
    jdbc.sql("UPDATE notices SET off_since = coalesce(off_since, now()) WHERE channel = ?")
        .param(channel)
        .update();
  }

  /**
   * A channel that was off for over an hour was turned off on purpose, and does not tell of all
   * that happened meanwhile. A shorter gap is one replica's want of the setting, and loses nothing.
   */
  void noteOn(String channel) {
    jdbc.sql("DELETE FROM notices WHERE channel = ? AND off_since < now() - interval '1 hour'")
        .param(channel)
        .update();
    jdbc.sql("UPDATE notices SET off_since = NULL WHERE channel = ?").param(channel).update();
    open(channel);
  }

  JobState stateBefore(JobEvent event) {
    return JobState.valueOf(
        "JOB_STATE_"
            + jdbc.sql(
                    "SELECT state FROM job_changes WHERE job_id = ? AND id < ? ORDER BY id DESC LIMIT 1")
                .params(Long.parseLong(event.getJobId()), Long.parseLong(event.getCursor()))
                .query(String.class)
                .optional()
                .orElse("UNSPECIFIED"));
  }

  boolean isFirstTask(Job task) {
    return jdbc.sql("SELECT NOT EXISTS (SELECT FROM jobs WHERE array_id = ? AND id < ?)")
        .params(task.arrayId(), task.id())
        .query(Boolean.class)
        .single();
  }
}
