package dev.allot.accounting.ledger;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Maps;
import dev.allot.accounting.store.DecayHistory;
import dev.allot.accounting.store.Transaction;
import dev.allot.api.internal.v1.Spent;
import dev.allot.engine.model.accounts.Holder;
import dev.allot.platform.database.Columns;
import java.sql.ResultSet;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.core.type.TypeReference;
import tools.jackson.databind.json.JsonMapper;

/**
 * Reads and writes what each QOS and member has spent of each resource. It is kept for all, since a
 * budget may be set later.
 */
public record BudgetTable(Transaction transaction) {
  private static final TypeReference<Map<String, Double>> AMOUNTS = new TypeReference<>() {};

  /**
   * Amounts in seconds by resource, of which the second are decayed to a time. What was used before
   * the last reset does not count.
   */
  private static final class Row {
    Map<String, Double> seconds = new HashMap<>();
    Map<String, Double> decayed = new HashMap<>();
    long atMillis;
    long sinceMillis;
  }

  /** Adds entries or, with the sign -1, takes them back. */
  void add(List<LedgerEntry> entries, int sign) {
    ListMultimap<Holder, LedgerEntry> byHolder = ArrayListMultimap.create();
    for (LedgerEntry entry : entries) {
      byHolder.put(new Holder("", entry.account(), entry.user(), entry.partition()), entry);
      Stream.of(entry.qos(), entry.counted().partitionQos())
          .filter(qos -> !qos.isEmpty())
          .distinct()
          .forEach(qos -> byHolder.put(Holder.ofQos(qos), entry));
    }
    Map<Holder, Row> rows =
        read(
            "JOIN unnest(?::text[], ?::text[], ?::text[], ?::text[]) AS wanted (qos, account, user_name, partition_name) USING (qos, account, user_name, partition_name)",
            keys(byHolder.keySet().stream()
                    .flatMap(BudgetTable::withResets)
                    .collect(Collectors.toSet()))
                .arrays());
    for (Holder holder : byHolder.keySet()) {
      long since =
          withResets(holder)
              .flatMap(one -> Stream.ofNullable(rows.get(one)))
              .mapToLong(row -> row.sinceMillis)
              .max()
              .orElse(0);
      rows.computeIfAbsent(holder, _ -> new Row()).sinceMillis = since;
    }
    byHolder
        .entries()
        .forEach(one -> add(requireNonNull(rows.get(one.getKey())), one.getValue(), sign));
    keys(byHolder.keySet())
        .texts(
            holder ->
                JsonMapper.shared().writeValueAsString(requireNonNull(rows.get(holder)).seconds))
        .texts(
            holder ->
                JsonMapper.shared().writeValueAsString(requireNonNull(rows.get(holder)).decayed))
        .longs(holder -> requireNonNull(rows.get(holder)).atMillis)
        .write(
            transaction.jdbc(),
            """
            INSERT INTO budget_usage SELECT *, 0 FROM unnest(?::text[], ?::text[], ?::text[], ?::text[], ?::jsonb[], ?::jsonb[], ?::bigint[])
            ON CONFLICT (qos, account, user_name, partition_name) DO UPDATE
            SET seconds = excluded.seconds, decayed = excluded.decayed, at_millis = excluded.at_millis
            """);
  }

  private void add(Row row, LedgerEntry entry, int sign) {
    DecayHistory decay = transaction.programme().decay();
    long from = Math.clamp(row.sinceMillis, entry.fromMillis(), entry.toMillis());
    long at = Math.max(row.atMillis, entry.toMillis());
    double factor = sign * entry.sign() * entry.usageFactor();
    double left = decay.over(row.atMillis, at);
    double accrued = decay.accrued(from, entry.toMillis(), at);
    row.decayed.replaceAll((_, amount) -> amount * left);
    row.atMillis = at;
    entry
        .budgeted()
        .forEach(
            (resource, amount) -> {
              row.seconds.merge(
                  resource,
                  factor * (double) amount * (double) (entry.toMillis() - from) / 1000,
                  Double::sum);
              row.decayed.merge(resource, factor * (double) amount * accrued, Double::sum);
            });
  }

  /** A reset also leaves a row with no partition, which holds for the rows that come after it. */
  private static Stream<Holder> withResets(Holder holder) {
    return Stream.of(
        holder,
        new Holder(holder.qos(), holder.account(), holder.user(), ""),
        new Holder(holder.qos(), holder.account(), "", ""));
  }

  /** Forgets what a QOS has spent or, if that is empty, one user or everyone in some accounts. */
  public void reset(String qos, List<String> accounts, String user) {
    transaction
        .sql(
            "INSERT INTO budget_usage SELECT ?, account, ?, '', '{}', '{}', 0, 0 FROM unnest(?::text[]) AS account ON CONFLICT DO NOTHING")
        .params(qos, user, qos.isEmpty() ? accounts.toArray(String[]::new) : new String[] {""})
        .update();
    transaction
        .sql(
            "UPDATE budget_usage SET seconds = '{}', decayed = '{}', since_millis = ? WHERE qos = ? AND (qos <> '' OR account = ANY (?::text[]) AND ? IN ('', user_name))")
        .params(transaction.nowMillis(), qos, accounts.toArray(String[]::new), user)
        .update();
  }

  /** What every QOS, and the members of some accounts, have spent by now. */
  public List<Spent.Builder> spent(Collection<String> accounts) {
    List<Spent.Builder> all = new ArrayList<>();
    read(
            "WHERE seconds <> '{}' AND (qos <> '' OR account = ANY (?::text[]))",
            Columns.of(accounts).texts(name -> name).arrays())
        .forEach(
            (holder, row) -> {
              double left =
                  transaction
                      .programme()
                      .decay()
                      .over(
                          Math.min(row.atMillis, transaction.nowMillis()), transaction.nowMillis());
              all.add(
                  Spent.newBuilder()
                      .setQos(holder.qos())
                      .setAccount(holder.account())
                      .setUser(holder.user())
                      .setPartition(holder.partition())
                      .putAllSeconds(
                          Maps.transformValues(
                              row.seconds, amount -> Math.max(0, Math.round(amount))))
                      .putAllDecayedSeconds(
                          Maps.transformValues(
                              row.decayed, amount -> Math.max(0, Math.round(amount * left)))));
            });
    return all;
  }

  private Map<Holder, Row> read(String choice, List<Object> values) {
    Map<Holder, Row> rows = new HashMap<>();
    transaction
        .sql("SELECT * FROM budget_usage " + choice)
        .params(values)
        .query(
            (ResultSet found) -> {
              Row row = new Row();
              row.seconds = JsonMapper.shared().readValue(found.getString("seconds"), AMOUNTS);
              row.decayed = JsonMapper.shared().readValue(found.getString("decayed"), AMOUNTS);
              row.atMillis = found.getLong("at_millis");
              row.sinceMillis = found.getLong("since_millis");
              rows.put(
                  new Holder(
                      found.getString("qos"),
                      found.getString("account"),
                      found.getString("user_name"),
                      found.getString("partition_name")),
                  row);
            });
    return rows;
  }

  private static Columns<Holder> keys(Collection<Holder> holders) {
    return Columns.of(holders)
        .texts(Holder::qos)
        .texts(Holder::account)
        .texts(Holder::user)
        .texts(Holder::partition);
  }
}
