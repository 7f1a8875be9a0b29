package dev.allot.scheduler.store;

import dev.allot.api.internal.v1.Charge;
import dev.allot.platform.database.Columns;
import dev.allot.platform.database.StoredMessages;
import dev.allot.scheduler.commit.Outbox;
import java.util.List;
import javax.sql.DataSource;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** The outbox table, which commits fill. */
@Component
public class JdbcOutbox implements Outbox {
  private final JdbcClient jdbc;

  public JdbcOutbox(DataSource database) {
    this.jdbc = JdbcClient.create(database);
  }

  @Override
  public List<Entry> oldest(int most) {
    return after(0, most);
  }

  List<Entry> after(long id, int most) {
    return jdbc.sql("SELECT id, charge FROM outbox WHERE id > ? ORDER BY id LIMIT ?")
        .params(id, most)
        .query(
            (row, _) ->
                new Entry(row.getLong(1), StoredMessages.parse(Charge.parser(), row.getBytes(2))))
        .list();
  }

  @Override
  public void remove(List<Entry> entries) {
    jdbc.sql("DELETE FROM outbox WHERE id = ANY (?::bigint[])")
        .params(Columns.of(entries).longs(Entry::id).arrays())
        .update();
  }
}
