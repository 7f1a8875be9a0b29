package dev.allot.scheduler.store;

import dev.allot.platform.database.Columns;
import dev.allot.scheduler.commit.Store;
import java.util.List;
import org.springframework.jdbc.core.simple.JdbcClient;

/**
 * The table of recent commits. A standby reads it to find out what its copy of the queue has
 * missed.
 */
record CommitLog(JdbcClient jdbc) {
  private static final int ROWS_PER_FETCH = 5000;

  /** Within a transaction that sees one moment. */
  Store.Difference since(Store.Mark mark) {
    Store.Mark last =
        jdbc.sql("SELECT number, millis FROM commits ORDER BY number DESC LIMIT 1")
            .query((row, _) -> new Store.Mark(row.getLong(1), row.getLong(2)))
            .single();
    if (last.equals(mark)) {
      return new Store.Difference(last, false, List.of(), List.of());
    }
    boolean known =
        jdbc.sql("SELECT EXISTS (SELECT FROM commits WHERE number = ? AND millis = ?)")
            .params(mark.number(), mark.millis())
            .query(Boolean.class)
            .single();
    if (!known) {
      return new Store.Difference(
          last,
          true,
          List.of(),
          jdbc.sql("SELECT record FROM jobs WHERE end_millis IS NULL")
              .withFetchSize(ROWS_PER_FETCH)
              .query(JdbcStore::job)
              .list());
    }
    List<Long> touched =
        jdbc.sql("SELECT DISTINCT unnest(job_ids) FROM commits WHERE number > ?")
            .param(mark.number())
            .query((row, _) -> row.getLong(1))
            .list();
    return new Store.Difference(
        last,
        false,
        touched,
        jdbc.sql("SELECT record FROM jobs WHERE id = ANY (?::bigint[]) AND end_millis IS NULL")
            .params(Columns.of(touched).longs(id -> id).arrays())
            .withFetchSize(ROWS_PER_FETCH)
            .query(JdbcStore::job)
            .list());
  }
}
