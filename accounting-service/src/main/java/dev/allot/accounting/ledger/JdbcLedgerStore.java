package dev.allot.accounting.ledger;

import dev.allot.platform.database.Columns;
import java.util.List;
import javax.sql.DataSource;
import org.springframework.jdbc.core.simple.JdbcClient;
import tools.jackson.databind.json.JsonMapper;

/** Adds a whole delivery in one statement. The primary key is what makes a charge count once. */
public final class JdbcLedgerStore implements LedgerStore {
  private final JdbcClient jdbc;

  public JdbcLedgerStore(DataSource database) {
    this.jdbc = JdbcClient.create(database);
  }

  @Override
  public int addMissing(List<LedgerEntry> entries) {
    return jdbc.sql(
            """
            INSERT INTO ledger (job, attempt, interval_number, user_name, account, partition_name,
              cpus, memory_mib, gpus, other_resources, from_millis, to_millis, sign)
            SELECT * FROM unnest(?::bigint[], ?::int[], ?::int[], ?::text[], ?::text[], ?::text[],
              ?::int[], ?::bigint[], ?::int[], ?::jsonb[], ?::bigint[], ?::bigint[], ?::int[])
            ON CONFLICT DO NOTHING
            """)
        .params(
            Columns.of(entries)
                .longs(LedgerEntry::job)
                .longs(LedgerEntry::attempt)
                .longs(LedgerEntry::interval)
                .texts(LedgerEntry::user)
                .texts(LedgerEntry::account)
                .texts(LedgerEntry::partition)
                .longs(entry -> entry.held().getCpus())
                .longs(entry -> entry.held().getMemoryMib())
                .longs(entry -> entry.held().getGpus())
                .texts(entry -> JsonMapper.shared().writeValueAsString(entry.held().getOthersMap()))
                .longs(LedgerEntry::fromMillis)
                .longs(LedgerEntry::toMillis)
                .longs(LedgerEntry::sign)
                .arrays())
        .update();
  }
}
