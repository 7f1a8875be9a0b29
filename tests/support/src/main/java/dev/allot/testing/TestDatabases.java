package dev.allot.testing;

import dev.allot.postgres.Database;
import dev.allot.postgres.EmbeddedPostgres;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import org.jspecify.annotations.Nullable;
import org.testcontainers.postgresql.PostgreSQLContainer;

/** Empty databases on one real server: the embedded one or, when asked for, a container. */
public final class TestDatabases {
  private static @Nullable Database server;
  private static int count;

  private TestDatabases() {}

  /** A JDBC URL with its credentials. */
  public static synchronized String create() throws IOException, SQLException {
    if (server == null) {
      server =
          "container".equals(System.getProperty("allot.test.database")) ? container() : embedded();
    }
    count++;
    execute(server, "CREATE DATABASE test" + count);
    String address = server.jdbcUrl().substring(0, server.jdbcUrl().lastIndexOf('/'));
    return "%s/test%d?user=%s&password=%s"
        .formatted(address, count, server.user(), server.password());
  }

  private static Database container() {
    PostgreSQLContainer container = new PostgreSQLContainer("postgres:18");
    container.start();
    return new Database(container.getJdbcUrl(), container.getUsername(), container.getPassword());
  }

  private static Database embedded() throws IOException {
    Path programs =
        Path.of(System.getProperty("allot.root"), "libs/embedded-postgres/target/postgres");
    EmbeddedPostgres postgres =
        new EmbeddedPostgres(programs, Scratch.folder("postgres"), TestService.freePort());
    postgres.start();
    SuiteCleanup.closeAtExit(postgres);
    return postgres.database();
  }

  private static void execute(Database database, String sql) throws SQLException {
    try (Connection connection = database.connect();
        Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }
}
