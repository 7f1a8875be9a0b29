package dev.allot.platform.doctor;

import dev.allot.api.v1.Finding;
import java.time.InstantSource;
import java.util.List;
import javax.sql.DataSource;
import org.springframework.dao.DataAccessException;
import org.springframework.jdbc.core.simple.JdbcClient;

/** Whether the database answers, keeps what it commits, and has this service's time. */
public final class DatabaseChecks implements HealthChecks {
  private static final long MOST_SKEW_MILLIS = 2000;
  private static final double MOST_CONNECTIONS = 0.9;

  private final JdbcClient jdbc;
  private final InstantSource clock;

  public DatabaseChecks(DataSource database, InstantSource clock) {
    this.jdbc = JdbcClient.create(database);
    this.clock = clock;
  }

  @Override
  public List<Finding> run() {
    try {
      return List.of(server(), time());
    } catch (DataAccessException failure) {
      return List.of(
          HealthChecks.failed(
              "database",
              "It does not answer: " + failure.getMostSpecificCause().getMessage(),
              "Check that PostgreSQL runs, has disk space, and takes this service's password."));
    }
  }

  private Finding server() {
    if (!setting("fsync").equals("on")) {
      return HealthChecks.failed(
          "database",
          "It does not sync to disk, so a power cut can lose jobs.",
          "Set fsync = on in PostgreSQL.");
    }
    long used =
        jdbc.sql("SELECT sum(numbackends) FROM pg_stat_database").query(Long.class).single();
    long most = Long.parseLong(setting("max_connections"));
    String text =
        "PostgreSQL %s, with %d of %d connections in use."
            .formatted(setting("server_version"), used, most);
    return used > most * MOST_CONNECTIONS
        ? HealthChecks.warning(
            "database", text, "Raise max_connections: each replica takes up to 14.")
        : HealthChecks.ok("database", text);
  }

  private Finding time() {
    long before = clock.millis();
    long there =
        jdbc.sql("SELECT (extract(epoch FROM clock_timestamp()) * 1000)::bigint")
            .query(Long.class)
            .single();
    long skew = Math.abs(there - Math.clamp(there, before, Math.max(before, clock.millis())));
    return skew > MOST_SKEW_MILLIS
        ? HealthChecks.warning(
            "clock",
            "It is %d s away from the database's.".formatted(skew / 1000),
            "Run NTP on both machines.")
        : HealthChecks.ok("clock", "It agrees with the database's.");
  }

  private String setting(String name) {
    return jdbc.sql("SELECT current_setting(?)").param(name).query(String.class).single();
  }
}
