package dev.allot.platform.database;

import static java.util.Objects.requireNonNull;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.PGProperty;

/** PostgreSQL's driver, for a database that may lie behind a pooler, or fail over to a standby. */
public final class PrimaryDriver extends org.postgresql.Driver {
  private static final int LOGIN_SECONDS = 3;

  /** By URL, the open connections and when the server of each had started. */
  private static final Map<String, Map<Connection, String>> OPEN = new ConcurrentHashMap<>();

  @Override
  public @Nullable Connection connect(String url, @Nullable Properties settings)
      throws SQLException {
    Properties patient = Objects.requireNonNullElseGet(settings, Properties::new);
    // A server that is frozen still takes connections, and the next in the URL must get its turn.
    Properties quick = (Properties) patient.clone();
    PGProperty.SOCKET_TIMEOUT.set(quick, LOGIN_SECONDS);
    Connection connection = super.connect(url, quick);
    if (connection == null) {
      return null;
    }
    try (Statement statement = connection.createStatement();
        ResultSet server =
            statement.executeQuery("SELECT pg_backend_pid(), pg_postmaster_start_time()")) {
      server.next();
      connection.setNetworkTimeout(
          Runnable::run,
          1000 * PGProperty.SOCKET_TIMEOUT.getInt(requireNonNull(parseURL(url, patient))));
      // A pooler makes up the process id that it gives a new client.
      if (server.getInt(1) != connection.unwrap(PGConnection.class).getBackendPID()) {
        return PooledConnection.around(connection);
      }
      leaveFormerServers(url, connection, server.getString(2));
      statement.execute(PooledConnection.guards(false));
      return connection;
    } catch (SQLException e) {
      connection.close();
      throw e;
    }
  }

  /** A call to a server that has vanished would otherwise wait for its timeout of minutes. */
  private static void leaveFormerServers(String url, Connection latest, String server)
      throws SQLException {
    Map<Connection, String> open = OPEN.computeIfAbsent(url, _ -> new WeakHashMap<>());
    synchronized (open) {
      for (Connection other : List.copyOf(open.keySet())) {
        if (!server.equals(open.get(other))) {
          open.remove(other);
          other.abort(Runnable::run);
        }
      }
      open.put(latest, server);
    }
  }
}
