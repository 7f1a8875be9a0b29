package dev.allot.scheduler.store;

import dev.allot.api.v1.User;
import dev.allot.platform.database.StoredMessages;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import javax.sql.DataSource;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** The records of users. */
@Component
public class UserTable {
  private final JdbcClient jdbc;

  UserTable(DataSource database) {
    jdbc = JdbcClient.create(database);
  }

  public Optional<User> find(String name) {
    return jdbc.sql("SELECT record FROM users WHERE name = ?")
        .param(name)
        .query(UserTable::user)
        .optional();
  }

  public List<User> after(String name, int most) {
    return jdbc.sql("SELECT record FROM users WHERE name > ? ORDER BY name LIMIT ?")
        .params(name, most)
        .query(UserTable::user)
        .list();
  }

  /** False if the user has a record already. */
  public boolean add(User user) {
    return jdbc.sql("INSERT INTO users VALUES (?, ?) ON CONFLICT DO NOTHING")
            .params(user.getName(), user.toByteArray())
            .update()
        == 1;
  }

  public void replace(User user) {
    jdbc.sql("UPDATE users SET record = ? WHERE name = ?")
        .params(user.toByteArray(), user.getName())
        .update();
  }

  public void remove(String name) {
    jdbc.sql("DELETE FROM users WHERE name = ?").param(name).update();
  }

  private static User user(ResultSet row, int number) throws SQLException {
    return StoredMessages.parse(User.parser(), row.getBytes(1));
  }
}
