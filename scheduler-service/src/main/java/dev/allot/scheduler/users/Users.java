package dev.allot.scheduler.users;

import dev.allot.api.v1.User;
import dev.allot.platform.database.Records;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import javax.sql.DataSource;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** The records of users. */
@Component
public class Users {
  private final JdbcClient jdbc;

  Users(DataSource database) {
    jdbc = JdbcClient.create(database);
  }

  public Optional<User> find(String name) {
    return jdbc.sql("SELECT record FROM users WHERE name = ?")
        .param(name)
        .query(Users::user)
        .optional();
  }

  List<User> after(String name, int most) {
    return jdbc.sql("SELECT record FROM users WHERE name > ? ORDER BY name LIMIT ?")
        .params(name, most)
        .query(Users::user)
        .list();
  }

  /** False if the user has a record already. */
  boolean add(User user) {
    return jdbc.sql("INSERT INTO users VALUES (?, ?) ON CONFLICT DO NOTHING")
            .params(user.getName(), user.toByteArray())
            .update()
        == 1;
  }

  void replace(User user) {
    jdbc.sql("UPDATE users SET record = ? WHERE name = ?")
        .params(user.toByteArray(), user.getName())
        .update();
  }

  void remove(String name) {
    jdbc.sql("DELETE FROM users WHERE name = ?").param(name).update();
  }

  private static User user(ResultSet row, int number) throws SQLException {
    return Records.parse(User.parser(), row.getBytes(1));
  }
}
