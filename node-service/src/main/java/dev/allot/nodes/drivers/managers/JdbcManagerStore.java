package dev.allot.nodes.drivers.managers;

import com.google.protobuf.InvalidProtocolBufferException;
import dev.allot.api.internal.v1.ManagedJob;
import dev.allot.platform.lease.JdbcLeaseStore;
import java.util.List;
import java.util.function.Consumer;
import javax.sql.DataSource;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

/** One term's access to one manager's rows. */
record JdbcManagerStore(DataSource database, String manager, long epoch) implements ManagerStore {
  @Override
  public List<ManagedJob> jobs() {
    return JdbcClient.create(database)
        .sql("SELECT record FROM managed_job WHERE manager = ?")
        .param(manager)
        .query((row, _) -> parse(row.getBytes(1)))
        .list();
  }

  @Override
  public void save(List<ManagedJob> jobs) {
    write(
        jdbc ->
            jobs.forEach(
                job ->
                    jdbc.sql(
                            "INSERT INTO managed_job VALUES (?, ?, ?) ON CONFLICT (key) DO UPDATE SET record = excluded.record")
                        .params(job.getKey(), manager, job.toByteArray())
                        .update()));
  }

  @Override
  public void delete(String key) {
    write(jdbc -> jdbc.sql("DELETE FROM managed_job WHERE key = ?").param(key).update());
  }

  @Override
  public List<String> features() {
    return JdbcClient.create(database)
        .sql("SELECT unnest(features) FROM managed_licence WHERE manager = ?")
        .param(manager)
        .query((row, _) -> row.getString(1))
        .list();
  }

  @Override
  public void saveFeatures(List<String> features) {
    write(
        jdbc ->
            jdbc.sql(
                    "INSERT INTO managed_licence VALUES (?, ?::text[]) ON CONFLICT (manager) DO UPDATE SET features = excluded.features")
                .param(manager)
                .param(features.toArray(String[]::new))
                .update());
  }

  private void write(Consumer<JdbcClient> change) {
    JdbcClient jdbc = JdbcClient.create(database);
    new TransactionTemplate(new JdbcTransactionManager(database))
        .executeWithoutResult(
            _ -> {
              if (!JdbcLeaseStore.fence(jdbc, epoch)) {
                throw new IllegalStateException("A later leader has replaced epoch " + epoch);
              }
              change.accept(jdbc);
            });
  }

  private static ManagedJob parse(byte[] record) {
    try {
      return ManagedJob.parseFrom(record);
    } catch (InvalidProtocolBufferException e) {
      throw new IllegalStateException("A stored job of a manager is damaged", e);
    }
  }
}
