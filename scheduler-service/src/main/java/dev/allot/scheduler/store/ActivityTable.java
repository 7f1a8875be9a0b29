package dev.allot.scheduler.store;

import com.google.common.collect.Lists;
import com.google.protobuf.ByteString;
import dev.allot.api.internal.v1.RunId;
import dev.allot.api.internal.v1.RunReport;
import dev.allot.api.v1.Activity;
import dev.allot.platform.background.TaskRunner;
import dev.allot.platform.database.StoredMessages;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import javax.sql.DataSource;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/**
 * What ended runs have used over time. It is written in the background, so that neither the writer
 * nor the nodes' reports wait for it. A scheduler that is killed loses what it had not yet written.
 */
@Component
public class ActivityTable {
  private static final Logger LOG = LoggerFactory.getLogger(ActivityTable.class);
  private static final long MAX_UNWRITTEN_BYTES = 64 << 20;
  private static final int ROWS_PER_BATCH = 500;
  private static final String UPSERT =
      """
      INSERT INTO activity SELECT id, ?, ? FROM jobs WHERE id = ?
      ON CONFLICT (job_id) DO UPDATE SET attempt = excluded.attempt, record = excluded.record
      WHERE activity.attempt < excluded.attempt""";

  private final JdbcTemplate jdbc;
  private final Map<RunId, ByteString> unwritten = new ConcurrentHashMap<>();
  private final AtomicLong unwrittenBytes = new AtomicLong();

  ActivityTable(DataSource database, TaskRunner tasks) {
    jdbc = new JdbcTemplate(database);
    tasks.every(Duration.ofMillis(200), "What ended jobs have used is not stored", this::write);
  }

  /** Takes what a report of a run's end has. It does not block. */
  public void offer(RunReport report) {
    if (report.getEnd().getActivityCount() == 0) {
      return;
    }
    ByteString record =
        Activity.newBuilder().addAllNodes(report.getEnd().getActivityList()).build().toByteString();
    if (unwrittenBytes.get() > MAX_UNWRITTEN_BYTES) {
      LOG.warn(
          "The samples of job {} are lost, because the database does not keep up",
          report.getId().getJob());
    } else if (unwritten.putIfAbsent(report.getId(), record) == null) {
      unwrittenBytes.addAndGet(record.size());
    }
  }

  public Optional<Activity> find(RunId run) {
    return Optional.ofNullable(unwritten.get(run))
        .map(ByteString::toByteArray)
        .or(
            () ->
                JdbcClient.create(jdbc)
                    .sql("SELECT record FROM activity WHERE job_id = ? AND attempt = ?")
                    .params(run.getJob(), run.getAttempt())
                    .query(byte[].class)
                    .optional())
        .map(bytes -> StoredMessages.parse(Activity.parser(), bytes));
  }

  private void write() {
    for (List<Map.Entry<RunId, ByteString>> rows :
        Lists.partition(List.copyOf(unwritten.entrySet()), ROWS_PER_BATCH)) {
      jdbc.batchUpdate(
          UPSERT,
          rows.stream()
              .map(
                  row ->
                      new Object[] {
                        row.getKey().getAttempt(),
                        row.getValue().toByteArray(),
                        row.getKey().getJob()
                      })
              .toList());
      for (Map.Entry<RunId, ByteString> row : rows) {
        unwritten.remove(row.getKey());
        unwrittenBytes.addAndGet(-row.getValue().size());
      }
    }
  }
}
