package dev.allot.platform.lease;

import java.util.Optional;
import java.util.OptionalLong;
import java.util.UUID;
import javax.sql.DataSource;
import org.springframework.jdbc.core.simple.JdbcClient;

/**
 * The one row of a service's {@code lease} table, timed by the database's clock. Each service that
 * has a leader creates it in its own schema:
 *
 * <pre>
 * CREATE TABLE lease (epoch bigint PRIMARY KEY, holder uuid, expires_at timestamptz NOT NULL, address text);
 * INSERT INTO lease VALUES (0, NULL, '-infinity');
 * </pre>
 */
public final class JdbcLeaseStore implements LeaseStore {
  private final JdbcClient jdbc;
  private final UUID holder = UUID.randomUUID();

  private final String address;

  /** The address is where other replicas reach this one. */
  public JdbcLeaseStore(DataSource database, String address) {
    this.address = address;
    this.jdbc = JdbcClient.create(database);
  }

  /**
   * Within a transaction: whether the epoch is the latest. If so, no later one can begin until the
   * transaction ends, so the next leader sees all that it wrote. Renewals go on meanwhile.
   */
  public static boolean fence(JdbcClient jdbc, long epoch) {
    return jdbc.sql("SELECT epoch FROM lease WHERE epoch = ? FOR KEY SHARE")
        .param(epoch)
        .query(Long.class)
        .optional()
        .isPresent();
  }

  @Override
  public OptionalLong acquire(long durationMillis) {
    // A leader that froze or was cut off within a transaction would otherwise hold the row.
    jdbc.sql(
            """
    SELECT count(pg_terminate_backend(pid)) FROM pg_locks
    WHERE relation = 'lease'::regclass AND mode = 'RowShareLock'
      AND database = (SELECT oid FROM pg_database WHERE datname = current_database())
      AND EXISTS (SELECT FROM lease WHERE expires_at <= clock_timestamp() OR holder = ?)
    """)
        .param(holder)
        .query(Long.class)
        .single();

    return jdbc.sql(
            """
            UPDATE lease SET epoch = epoch + 1, holder = :holder, address = :address,
              expires_at = clock_timestamp() + :millis * interval '1 millisecond'
            WHERE expires_at <= clock_timestamp() OR holder = :holder
              -- The database's clock has been set back.
              OR expires_at > clock_timestamp() + 2 * :millis * interval '1 millisecond'
            RETURNING epoch
            """)
        .param("holder", holder)
        .param("address", address)
        .param("millis", durationMillis)
        .query(Long.class)
        .optional()
        .map(OptionalLong::of)
        .orElseGet(OptionalLong::empty);
  }

  @Override
  public boolean renew(long epoch, long durationMillis) {
    return jdbc.sql(
                """
                UPDATE lease SET expires_at = clock_timestamp() + ? * interval '1 millisecond'
                WHERE epoch = ?
                """)
            .params(durationMillis, epoch)
            .update()
        == 1;
  }

  @Override
  public void release(long epoch) {
    jdbc.sql("UPDATE lease SET expires_at = '-infinity' WHERE epoch = ?").param(epoch).update();
  }

  /** Where the leader is, if the lease is another replica's. */
  public Optional<String> otherLeader() {
    return jdbc.sql(
            "SELECT address FROM lease WHERE expires_at > clock_timestamp() AND holder <> ? AND address <> ?")
        .params(holder, address)
        .query(String.class)
        .optional();
  }
}
