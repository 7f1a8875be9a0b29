package dev.allot.postgres;

import dev.allot.platform.errors.SettingException;
import java.net.URI;
import java.net.URISyntaxException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.Properties;

/** A PostgreSQL database and how to log in to it. Empty credentials leave it to the URL. */
public record Database(String jdbcUrl, String user, String password) {
  private static final int LOGIN_SECONDS = 10;

  /** Reads a JDBC URL, or the form that psql takes. */
  public static Database ofUrl(String url) {
    if (url.startsWith("jdbc:postgresql:")) {
      return new Database(url, "", "");
    }
    try {
      URI uri = new URI(url);
      if (uri.getHost() != null && List.of("postgres", "postgresql").contains(uri.getScheme())) {
        String[] login = Objects.requireNonNullElse(uri.getUserInfo(), "").split(":", 2);
        String jdbcUrl =
            "jdbc:postgresql://"
                + uri.getHost()
                + (uri.getPort() < 0 ? "" : ":" + uri.getPort())
                + (uri.getRawPath().isEmpty() ? "/" : uri.getRawPath())
                + (uri.getRawQuery() == null ? "" : "?" + uri.getRawQuery());
        return new Database(jdbcUrl, login[0], login.length > 1 ? login[1] : "");
      }
    } catch (URISyntaxException _) {
      // The parser's message would repeat the password.
    }
    throw new SettingException(
        "The database URL cannot be read.",
        "Write it as postgresql://USER:PASSWORD@HOST:PORT/DATABASE, with signs such as @ in the"
            + " password percent-encoded.");
  }

  public Connection connect() throws SQLException {
    Properties login = new Properties();
    login.setProperty("loginTimeout", Integer.toString(LOGIN_SECONDS));
    if (!user.isEmpty()) {
      login.setProperty("user", user);
      login.setProperty("password", password);
    }
    return DriverManager.getConnection(jdbcUrl, login);
  }

  /** Fails with a sentence now, where a service would fail later with a stack trace. */
  public void check() {
    try {
      connect().close();
    } catch (SQLException failure) {
      throw new SettingException(
          "Cannot log in to the database: " + failure.getMessage(),
          "Check the URL, and that the server runs and has that database.");
    }
  }

  /** The arguments that point a service at this database. */
  public List<String> arguments() {
    return user.isEmpty()
        ? List.of("--spring.datasource.url=" + jdbcUrl)
        : List.of(
            "--spring.datasource.url=" + jdbcUrl,
            "--spring.datasource.username=" + user,
            "--spring.datasource.password=" + password);
  }

  /** Leaves out the URL too, since it may hold a password. */
  @Override
  public String toString() {
    return "Database[user=" + user + "]";
  }
}
