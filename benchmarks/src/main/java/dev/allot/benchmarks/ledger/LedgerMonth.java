package dev.allot.benchmarks.ledger;

import com.google.protobuf.util.Timestamps;
import dev.allot.accounting.ledger.JdbcLedgerStore;
import dev.allot.accounting.ledger.Ledger;
import dev.allot.accounting.store.Transactions;
import dev.allot.api.internal.v1.Charge;
import dev.allot.benchmarks.rig.Results;
import dev.allot.platform.database.Columns;
import dev.allot.postgres.Database;
import dev.allot.postgres.EmbeddedPostgres;
import dev.allot.standalone.Ports;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.flywaydb.core.Flyway;
import org.slf4j.LoggerFactory;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;

/** Fills the real ledger for a month, and migrates one that has a row for each minute. */
public final class LedgerMonth {
  private static final int DAYS = 30;
  private static final int MINUTES_A_DAY = 24 * 60;
  private static final String SIZE =
      "SELECT sum(pg_total_relation_size(oid)) / 1e6 FROM pg_class WHERE relnamespace = 'accounting'::regnamespace AND relkind = 'r'";
  private static final String TOTALS =
      "SELECT account || ' ' || user_name, sum(sign * cpus * (to_millis - from_millis)) FROM ledger GROUP BY 1";

  private final Results results = new Results();
  private final SingleConnectionDataSource database;
  private final JdbcClient sql;

  private LedgerMonth(SingleConnectionDataSource database) {
    this.database = database;
    sql = JdbcClient.create(database);
  }

  /** Takes Allot's home, an empty folder, and how many of the last days arrive minute by minute. */
  public static void main(String[] arguments) throws Exception {
    ((ch.qos.logback.classic.Logger) LoggerFactory.getLogger(org.slf4j.Logger.ROOT_LOGGER_NAME))
        .setLevel(ch.qos.logback.classic.Level.ERROR);
    try (EmbeddedPostgres postgres =
        new EmbeddedPostgres(
            Path.of(arguments[0], "postgres"),
            Path.of(arguments[1], "postgres"),
            Ports.free(1).getFirst())) {
      postgres.start();
      Database server = postgres.database();
      try (SingleConnectionDataSource database =
          new SingleConnectionDataSource(
              server.jdbcUrl(), server.user(), server.password(), true)) {
        database.setSchema("accounting");
        LedgerMonth suite = new LedgerMonth(database);
        suite.month(arguments.length > 2 ? Integer.parseInt(arguments[2]) : 1);
        suite.migration();
      }
    }
  }

  /** Earlier days arrive an hour at a time, which takes minutes instead of an hour. */
  private void month(int slowDays) {
    migrate("latest");
    Ledger ledger =
        new Ledger(new JdbcLedgerStore(new Transactions(database, InstantSource.system())));
    SyntheticRuns runs = new SyntheticRuns();
    List<Double> deliveries = new ArrayList<>();
    for (int day = 0; day < DAYS; day++) {
      int step = day < DAYS - slowDays ? 60 : 1;
      for (int minute = 0; minute < MINUTES_A_DAY; minute += step) {
        List<Charge> charges = runs.next(step);
        long start = System.nanoTime();
        ledger.record(charges);
        if (step == 1) {
          deliveries.add((System.nanoTime() - start) / 1e6);
        }
        // Autovacuum would have come many times in a simulated hour.
        if ((minute + step) % 60 == 0) {
          sql.sql("VACUUM ANALYZE ledger, daily_usage, recent_usage").update();
        }
      }
    }
    results.add("runs in the month", (double) runs.jobs(), "runs");
    results.add("rows of the ledger", number("SELECT count(*) FROM ledger"), "rows");
    results.add("accounting's tables with their indexes", number(SIZE), "MB");
    results.add(
        "run time that the ledger lacks",
        (double) DAYS * MINUTES_A_DAY * 60 * SyntheticRuns.RUNNING
            - number("SELECT sum(sign * (to_millis - from_millis)) / 1000 FROM ledger"),
        "s");
    deliveries.forEach(millis -> results.add("delivery of a minute's charges", millis, "ms"));
    results.print();
  }

  private void migration() {
    sql.sql("DROP SCHEMA accounting CASCADE").update();
    migrate("2");
    SyntheticRuns runs = new SyntheticRuns();
    for (int hour = 0; hour < 24; hour++) {
      storeByMinute(runs.next(60));
    }
    Map<String, Long> before = totals();
    results.add("rows of a day before migration", number("SELECT count(*) FROM ledger"), "rows");
    results.add("size before migration", number(SIZE), "MB");
    long start = System.nanoTime();
    migrate("latest");
    results.add("migration", (System.nanoTime() - start) / 1e9, "s");
    results.add("rows after migration", number("SELECT count(*) FROM ledger"), "rows");
    results.add("size after migration", number(SIZE), "MB");
    totals().forEach((payer, millis) -> before.merge(payer, -millis, Long::sum));
    results.add(
        "largest change of a user's total",
        (double) before.values().stream().mapToLong(Math::abs).max().orElseThrow(),
        "CPU-ms");
    results.print();
  }

  private void storeByMinute(List<Charge> charges) {
    Columns.of(charges)
        .longs(one -> one.getRun().getJob())
        .longs(Charge::getInterval)
        .texts(Charge::getUser)
        .texts(Charge::getAccount)
        .longs(one -> one.getHeld().getCpus())
        .longs(one -> Timestamps.toMillis(one.getFromTime()))
        .write(
            sql,
            """
            INSERT INTO ledger
            SELECT job, 1, n, name, account, 'batch', cpus, cpus * 4096, 0, '{}', start, start + 60000, 1, 'normal', 'CPU', cpus, 1
            FROM unnest(?::bigint[], ?::int[], ?::text[], ?::text[], ?::int[], ?::bigint[]) AS given (job, n, name, account, cpus, start)
            """);
  }

  private Map<String, Long> totals() {
    Map<String, Long> totals = new HashMap<>();
    sql.sql(TOTALS)
        .query(
            (ResultSet row) -> {
              totals.put(row.getString(1), row.getLong(2));
            });
    return totals;
  }

  private double number(String query) {
    return sql.sql(query).query(Double.class).single();
  }

  private void migrate(String version) {
    Flyway.configure()
        .dataSource(database.getUrl(), database.getUsername(), database.getPassword())
        .schemas("accounting")
        .locations("classpath:db/accounting")
        .target(version)
        .load()
        .migrate();
  }
}
