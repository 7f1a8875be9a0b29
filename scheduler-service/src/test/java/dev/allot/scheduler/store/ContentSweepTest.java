package dev.allot.scheduler.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import dev.allot.scheduler.commit.Content;
import dev.allot.scheduler.commit.Store;
import dev.allot.testing.TestDatabases;
import dev.allot.testing.Waiting;
import java.sql.Connection;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import javax.sql.DataSource;
import org.flywaydb.core.Flyway;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/** The sweep against a real database, with commits at the worst moments. */
class ContentSweepTest {
  private static final long EPOCH = 0;
  private static final Content REUSED = Content.of(ByteString.copyFromUtf8("reused"));
  private static final Content UNUSED = Content.of(ByteString.copyFromUtf8("unused"));
  private final KnownContents known = new KnownContents();
  private DataSource database;
  private JdbcClient jdbc;
  private ContentSweep sweep;

  @BeforeEach
  void storeContentsThatNoJobHas() throws Exception {
    database = new DriverManagerDataSource(TestDatabases.create() + "&currentSchema=scheduler");
    Flyway.configure()
        .dataSource(database)
        .schemas("scheduler")
        .locations("classpath:db/scheduler")
        .load()
        .migrate();
    jdbc = JdbcClient.create(database);
    sweep = new ContentSweep(database, known);
    for (Content content : List.of(REUSED, UNUSED)) {
      jdbc.sql("INSERT INTO contents VALUES (?, '')").param(content.hash()).update();
    }
    known.sent(List.of(REUSED, UNUSED), EPOCH);
  }

  @Test
  void aContentThatACommitReliesOnDuringItsDeleteStays() throws Exception {
    CompletableFuture<Long> removed;
    try (Connection holder = database.getConnection();
        Statement statement = holder.createStatement()) {
      holder.setAutoCommit(false);
      statement.execute("SELECT FROM contents FOR UPDATE");
      removed =
          CompletableFuture.supplyAsync(
              () -> sweep.run(EPOCH, () -> {}), Thread::startVirtualThread);
      Waiting.await()
          .until(
              () ->
                  jdbc.sql(
                          "SELECT EXISTS (SELECT FROM pg_stat_activity WHERE wait_event_type = 'Lock' AND query LIKE 'DELETE FROM contents%')")
                      .query(Boolean.class)
                      .single());
      assertThat(known.unsent(List.of(REUSED), EPOCH)).isEmpty();
      holder.rollback();
    }

    assertThat(removed.join()).isEqualTo(1);
    assertThat(stored()).containsExactly(REUSED.hash());
    assertThat(known.unsent(List.of(UNUSED), EPOCH)).containsExactly(UNUSED);
  }

  @Test
  void aDeposedLeaderRemovesNothingAndANewTermTrustsNoEarlierOne() {
    assertThatThrownBy(
            () -> sweep.run(EPOCH, () -> jdbc.sql("UPDATE lease SET epoch = 1").update()))
        .isInstanceOf(Store.DeposedException.class);

    assertThat(stored()).hasSize(2);
    assertThat(known.unsent(List.of(REUSED), 1)).containsExactly(REUSED);
  }

  private List<String> stored() {
    return jdbc.sql("SELECT hash FROM contents").query((row, _) -> row.getString(1)).list();
  }
}
