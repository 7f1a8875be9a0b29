package dev.allot.scheduler.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.platform.lease.JdbcLeaseStore;
import dev.allot.testing.TestDatabases;
import org.flywaydb.core.Flyway;
import org.junit.jupiter.api.Test;
import org.postgresql.ds.PGSimpleDataSource;
import org.springframework.jdbc.core.simple.JdbcClient;

class LeaseTest {
  private static final long HOUR = 3_600_000;

  @Test
  void oneHolderLeadsAndADeposedOneCannotCommit() throws Exception {
    PGSimpleDataSource database = new PGSimpleDataSource();
    database.setUrl(TestDatabases.create());
    Flyway.configure().dataSource(database).locations("db/scheduler").load().migrate();
    JdbcClient jdbc = JdbcClient.create(database);
    JdbcLeaseStore first = new JdbcLeaseStore(database, "a:1");
    JdbcLeaseStore second = new JdbcLeaseStore(database, "a:1");

    long old = first.acquire(HOUR).orElseThrow();
    assertThat(second.acquire(HOUR)).isEmpty();
    assertThat(JdbcLeaseStore.fence(jdbc, old)).isTrue();

    first.renew(old, 0);
    assertThat(second.acquire(HOUR)).hasValue(old + 1);
    assertThat(JdbcLeaseStore.fence(jdbc, old)).isFalse();
    assertThat(first.renew(old, HOUR)).isFalse();
    first.release(old);
    assertThat(first.acquire(HOUR)).isEmpty();
  }
}
