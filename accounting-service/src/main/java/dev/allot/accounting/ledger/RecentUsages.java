package dev.allot.accounting.ledger;

import static java.util.Objects.requireNonNull;

import dev.allot.accounting.books.Sitting;
import dev.allot.platform.database.Columns;
import java.sql.ResultSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.springframework.jdbc.core.simple.JdbcClient;

/** The table of decayed usage. */
public record RecentUsages(Sitting sitting) {
  private static final String COLUMNS =
      "SELECT account, user_name, ranking, seconds, at_millis, since_millis FROM recent_usage";

  public Map<Payer, Decayed> all() {
    return read(sitting.jdbc().sql(COLUMNS));
  }

  public Set<Payer> payersIn(Collection<String> accounts) {
    return read(sitting
            .jdbc()
            .sql(COLUMNS + " WHERE account = ANY (?::text[])")
            .params(Columns.of(accounts).texts(name -> name).arrays()))
        .keySet();
  }

  public Map<Payer, Decayed> of(Collection<Payer> payers) {
    return read(
        sitting
            .jdbc()
            .sql(
                COLUMNS
                    + " JOIN unnest(?::text[], ?::text[], ?::text[]) AS wanted (account, user_name, ranking) USING (account, user_name, ranking)")
            .params(Payer.columns(payers, payer -> payer).arrays()));
  }

  public void put(Map<Payer, Decayed> values) {
    Payer.columns(values.entrySet(), Map.Entry::getKey)
        .doubles(row -> row.getValue().seconds())
        .longs(row -> row.getValue().atMillis())
        .longs(row -> row.getValue().sinceMillis())
        .write(
            sitting.jdbc(),
            """
            INSERT INTO recent_usage
            SELECT * FROM unnest(?::text[], ?::text[], ?::text[], ?::float8[], ?::bigint[], ?::bigint[])
            ON CONFLICT (account, user_name, ranking) DO UPDATE
            SET seconds = excluded.seconds, at_millis = excluded.at_millis, since_millis = excluded.since_millis
            """);
  }

  void charge(List<Span> spans) {
    Map<Payer, Decayed> values = of(spans.stream().map(Span::payer).distinct().toList());
    for (Span span : spans) {
      values.put(
          span.payer(),
          values.getOrDefault(span.payer(), Decayed.NONE).plus(span, sitting.rules().fading()));
    }
    put(values);
  }

  void refund(List<Span> spans) {
    Map<Payer, List<Span>> byPayer = spans.stream().collect(Collectors.groupingBy(Span::payer));
    Map<Payer, Decayed> values = of(byPayer.keySet());
    values.replaceAll(
        (payer, value) -> value.less(requireNonNull(byPayer.get(payer)), sitting.rules().fading()));
    put(values);
  }

  private static Map<Payer, Decayed> read(JdbcClient.StatementSpec query) {
    Map<Payer, Decayed> values = new HashMap<>();
    query.query(
        (ResultSet row) -> {
          values.put(Payer.of(row), new Decayed(row.getDouble(4), row.getLong(5), row.getLong(6)));
        });
    return values;
  }
}
