package dev.allot.accounting.ledger;

import dev.allot.accounting.books.Books;
import dev.allot.platform.database.Columns;
import java.util.List;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;
import tools.jackson.databind.json.JsonMapper;

/**
 * Adds a whole delivery in one transaction. The primary key is what makes a charge count once: only
 * the rows that it lets in go on to decayed usage and the days.
 */
@Component
class JdbcLedgerStore implements LedgerStore {
  /** A ledger row as the columns of a {@link Span}. */
  static final String SPAN =
      "account, user_name, ranking, from_millis, to_millis, sign * equivalents * usage_factor";

  private final Books books;

  JdbcLedgerStore(Books books) {
    this.books = books;
  }

  @Override
  public int addMissing(List<LedgerEntry> entries) {
    return books.change(
        sitting -> {
          List<Span> added = insert(sitting.jdbc(), entries);
          new RecentUsages(sitting).charge(added);
          RollUp days = new RollUp(sitting.jdbc(), sitting.rules());
          added.forEach(days::charge);
          days.flush();
          return added.size();
        });
  }

  private static List<Span> insert(JdbcClient jdbc, List<LedgerEntry> entries) {
    return jdbc.sql(
            """
            INSERT INTO ledger (job, attempt, interval_number, user_name, account, partition_name,
              cpus, memory_mib, gpus, other_resources, from_millis, to_millis, sign,
              qos, ranking, equivalents, usage_factor)
            SELECT * FROM unnest(?::bigint[], ?::int[], ?::int[], ?::text[], ?::text[], ?::text[],
              ?::int[], ?::bigint[], ?::int[], ?::jsonb[], ?::bigint[], ?::bigint[], ?::int[],
              ?::text[], ?::text[], ?::float8[], ?::float8[])
            ON CONFLICT DO NOTHING
            RETURNING
            """
                + SPAN)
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
                .texts(LedgerEntry::qos)
                .texts(entry -> entry.ranking().name())
                .doubles(LedgerEntry::equivalents)
                .doubles(LedgerEntry::usageFactor)
                .arrays())
        .query((row, _) -> Span.of(row))
        .list();
  }
}
