package dev.allot.accounting;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.testing.MigrationsContract;
import dev.allot.testing.TestDatabases;
import java.util.List;
import java.util.Map;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.configuration.FluentConfiguration;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

class MigrationsTest extends MigrationsContract {
  MigrationsTest() {
    super("accounting");
  }

  /**
   * Synthetic runs of 500 minutes, with new prices, suspensions, gaps, refunds and time given back.
   */
  @Test
  void theLedgerOfTheFirstReleaseIsFoldedWithEveryTotalUnchanged() throws Exception {
    DriverManagerDataSource database =
        new DriverManagerDataSource(TestDatabases.create() + "&currentSchema=accounting");
    JdbcClient sql = JdbcClient.create(database);
    FluentConfiguration flyway =
        Flyway.configure()
            .dataSource(database)
            .schemas("accounting")
            .locations("classpath:db/accounting");
    flyway.target("2").load().migrate();
    String minutes =
"""
INSERT INTO ledger
SELECT job, attempt, n, 'u' || job % 3, 'a' || job % 2, 'batch', job, 1024, 0, '{}', start, start + 60000,
  CASE WHEN job % 4 = 0 AND n = 500 THEN -1 ELSE 1 END, 'normal', 'CPU',
  CASE WHEN job % 5 = 0 AND n BETWEEN 100 AND 199 THEN 0.1 ELSE job / 3.0 END, 1, job % 7 = 0 AND n < 50
FROM generate_series(1, 40) job, generate_series(1, 2) attempt, generate_series(1, 500) n,
  LATERAL (SELECT 1800000000000 + job * 7001 + n * 60000 + CASE WHEN job % 3 = 0 AND n > 300 THEN 12345 ELSE 0 END AS start) times
WHERE NOT (job % 11 = 0 AND n = 250) ON CONFLICT DO NOTHING
""";
    String totals =
"""
SELECT job, attempt, user_name, account, equivalents, refunded, hour,
  sum(sign * (least(to_millis, (hour + 1) * 3600000) - greatest(from_millis, hour * 3600000)))
FROM ledger, generate_series(from_millis / 3600000, (to_millis - 1) / 3600000) hour
GROUP BY 1, 2, 3, 4, 5, 6, 7 ORDER BY 1, 2, 3, 4, 5, 6, 7
""";
    int intervals = sql.sql(minutes).update();
    List<Map<String, @Nullable Object>> before = sql.sql(totals).query().listOfRows();

    flyway.target("latest").load().migrate();

    assertThat(sql.sql(totals).query().listOfRows()).isNotEmpty().isEqualTo(before);
    assertThat(sql.sql("SELECT count(*) FROM ledger").query(Integer.class).single())
        .isEqualTo(2 * (40 + 10 + 2 * 8 + 5 + 13 + 3));
    assertThat(sql.sql("SELECT sum(intervals) FROM ledger").query(Integer.class).single())
        .isEqualTo(intervals);
    assertThat(sql.sql(minutes).update()).as("charges that a replica takes again").isZero();
  }
}
