package dev.allot.scheduler.followers.crontabs;

import dev.allot.api.v1.Crontab;
import dev.allot.platform.database.StoredMessages;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import javax.sql.DataSource;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** The crontabs in PostgreSQL. */
@Component
public class CrontabTable {
  private final JdbcClient jdbc;

  CrontabTable(DataSource database) {
    jdbc = JdbcClient.create(database);
  }

  public Optional<Crontab> find(String owner) {
    return jdbc.sql("SELECT record, text FROM crontabs WHERE owner = ?")
        .param(owner)
        .query((row, _) -> read(row).toBuilder().setText(row.getString("text")).build())
        .optional();
  }

  /** By owner, and without their texts. */
  List<Map.Entry<String, Crontab>> all() {
    return jdbc.sql("SELECT owner, record FROM crontabs")
        .query((row, _) -> Map.entry(row.getString("owner"), read(row)))
        .list();
  }

  public void put(String owner, Crontab crontab) {
    jdbc.sql(
            "INSERT INTO crontabs VALUES (?, ?, ?) ON CONFLICT (owner) DO UPDATE SET text = excluded.text, record = excluded.record")
        .params(owner, crontab.getText(), record(crontab))
        .update();
  }

  /** Does nothing if its owner has replaced it since it was read. */
  void change(String owner, Crontab before, Crontab after) {
    jdbc.sql("UPDATE crontabs SET text = ?, record = ? WHERE owner = ? AND record = ?")
        .params(after.getText(), record(after), owner, record(before))
        .update();
  }

  public void remove(String owner) {
    jdbc.sql("DELETE FROM crontabs WHERE owner = ?").param(owner).update();
  }

  private static byte[] record(Crontab crontab) {
    return crontab.toBuilder().clearText().clearWarnings().build().toByteArray();
  }

  private static Crontab read(ResultSet row) throws SQLException {
    return StoredMessages.parse(Crontab.parser(), row.getBytes("record"));
  }
}
