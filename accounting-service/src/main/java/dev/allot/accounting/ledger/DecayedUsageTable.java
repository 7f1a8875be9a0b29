package dev.allot.accounting.ledger;

import static java.util.Objects.requireNonNull;

import dev.allot.accounting.store.Transaction;
import java.sql.ResultSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.springframework.jdbc.core.simple.JdbcClient;

/** Reads and writes the table of decayed usage. */
public record DecayedUsageTable(Transaction transaction) {
  private static final String COLUMNS =
      "SELECT account, user_name, ranking, seconds, at_millis, since_millis FROM recent_usage";

  public Map<Payer, DecayedUsage> all() {
    return read(transaction.sql(COLUMNS));
  }

  public Set<Payer> payersIn(Collection<String> accounts) {
    String[] names = accounts.toArray(String[]::new);
    return read(transaction.sql(COLUMNS + " WHERE account = ANY (?::text[])").param(names))
        .keySet();
  }

  public Map<Payer, DecayedUsage> of(Collection<Payer> payers) {
    return read(
        transaction
            .sql(
                COLUMNS
                    + " JOIN unnest(?::text[], ?::text[], ?::text[]) AS wanted (account, user_name, ranking) USING (account, user_name, ranking)")
            .params(Payer.columns(payers, payer -> payer).arrays()));
  }

  public void put(Map<Payer, DecayedUsage> values) {
    Payer.columns(values.entrySet(), Map.Entry::getKey)
        .doubles(row -> row.getValue().seconds())
        .longs(row -> row.getValue().atMillis())
        .longs(row -> row.getValue().sinceMillis())
        .write(
            transaction.jdbc(),
            """
            INSERT INTO recent_usage
            SELECT * FROM unnest(?::text[], ?::text[], ?::text[], ?::float8[], ?::bigint[], ?::bigint[])
            ON CONFLICT (account, user_name, ranking) DO UPDATE
            SET seconds = excluded.seconds, at_millis = excluded.at_millis, since_millis = excluded.since_millis
            """);
  }

  void charge(List<UsageSpan> spans) {
    Map<Payer, DecayedUsage> values = of(spans.stream().map(UsageSpan::payer).distinct().toList());
    for (UsageSpan span : spans) {
      values.put(
          span.payer(),
          values
              .getOrDefault(span.payer(), DecayedUsage.NONE)
              .plus(span, transaction.programme().decay()));
    }
    put(values);
  }

  void refund(List<UsageSpan> spans) {
    Map<Payer, List<UsageSpan>> byPayer =
        spans.stream().collect(Collectors.groupingBy(UsageSpan::payer));
    Map<Payer, DecayedUsage> values = of(byPayer.keySet());
    values.replaceAll(
        (payer, value) ->
            value.less(requireNonNull(byPayer.get(payer)), transaction.programme().decay()));
    put(values);
  }

  private static Map<Payer, DecayedUsage> read(JdbcClient.StatementSpec query) {
    Map<Payer, DecayedUsage> values = new HashMap<>();
    query.query(
        (ResultSet row) -> {
          values.put(
              Payer.of(row), new DecayedUsage(row.getDouble(4), row.getLong(5), row.getLong(6)));
        });
    return values;
  }
}
