package dev.allot.e2e.rig;

import dev.allot.standalone.Ports;
import dev.allot.standalone.postgres.Database;
import dev.allot.standalone.postgres.EmbeddedPostgres;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import org.testcontainers.postgresql.PostgreSQLContainer;

/** Empty databases on one real server: the embedded one or, when asked for, a container. */
public final class TestDatabases {
  private static Database server;
  private static int count;

  private TestDatabases() {}

  /** A JDBC URL with its credentials. */
  public static synchronized String create() throws IOException, SQLException {
    if (server == null) {
      server =
          "container".equals(System.getProperty("allot.test.database")) ? container() : embedded();
    }
    count++;
    try (Connection connection = server.connect();
        Statement statement = connection.createStatement()) {
      statement.execute("CREATE DATABASE test" + count);
    }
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
    EmbeddedPostgres postgres =
        new EmbeddedPostgres(
            Product.HOME.resolve("postgres"),
            Product.scratch("postgres"),
            Ports.free(1).getFirst());
    postgres.start();
    SuiteCleanup.closeAtExit(postgres);
    return postgres.database();
  }
}
