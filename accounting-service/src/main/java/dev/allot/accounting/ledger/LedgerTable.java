package dev.allot.accounting.ledger;

import dev.allot.api.v1.Quantities;
import dev.allot.engine.model.accounts.Ranking;
import dev.allot.platform.database.Columns;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.springframework.jdbc.core.simple.JdbcClient;
import tools.jackson.core.type.TypeReference;
import tools.jackson.databind.json.JsonMapper;

/** Reads and writes the table of the ledger. */
record LedgerTable(JdbcClient jdbc) {
  /** A row as the columns of a {@link UsageSpan}. */
  static final String SPAN =
      "account, user_name, ranking, from_millis, to_millis, sign * equivalents * usage_factor, sign * coalesce(weight, equivalents) * usage_factor";

  private static final TypeReference<Map<String, Long>> AMOUNTS = new TypeReference<>() {};

  List<LedgerRow> ofJobs(long[] jobs) {
    return jdbc.sql("SELECT * FROM ledger WHERE job = ANY (?::bigint[])")
        .param(jobs)
        .query((row, _) -> read(row))
        .list();
  }

  /** The rows that held exactly these GPUs and still have no price for them. */
  List<LedgerRow> unpriced(int gpus, String others) {
    return jdbc.sql(
            "SELECT * FROM ledger WHERE unpriced AND gpus = ? AND other_resources = ?::jsonb")
        .params(gpus, others)
        .query((row, _) -> read(row))
        .list();
  }

  static Map<String, Long> others(String json) {
    return JsonMapper.shared().readValue(json, AMOUNTS);
  }

  void delete(Collection<LedgerRow> rows) {
    keys(rows)
        .write(
            jdbc,
            "DELETE FROM ledger WHERE (job, attempt, interval_number) IN (SELECT * FROM unnest(?::bigint[], ?::int[], ?::int[]))");
  }

  /** Updates the length and the price of existing rows. Nothing else in them changes. */
  void update(Collection<LedgerRow> rows) {
    keys(rows)
        .longs(LedgerRow::intervals)
        .longs(one -> one.entry().toMillis())
        .doubles(one -> one.entry().equivalents())
        .doubles(one -> one.entry().weight())
        .flags(one -> one.entry().unpriced())
        .write(
            jdbc,
            """
            UPDATE ledger SET intervals = d, to_millis = e, equivalents = f, weight = nullif(g, f), unpriced = h
            FROM unnest(?::bigint[], ?::int[], ?::int[], ?::int[], ?::bigint[], ?::float8[], ?::float8[], ?::boolean[])
              AS given (a, b, c, d, e, f, g, h)
            WHERE (job, attempt, interval_number) = (a, b, c)
            """);
  }

  void insert(Collection<LedgerRow> rows) {
    keys(rows)
        .longs(LedgerRow::intervals)
        .texts(one -> one.entry().user())
        .texts(one -> one.entry().account())
        .texts(one -> one.entry().partition())
        .longs(one -> one.entry().held().getCpus())
        .longs(one -> one.entry().held().getMemoryMib())
        .longs(one -> one.entry().held().getGpus())
        .texts(one -> JsonMapper.shared().writeValueAsString(one.entry().held().getOthersMap()))
        .longs(one -> one.entry().fromMillis())
        .longs(one -> one.entry().toMillis())
        .longs(one -> one.entry().sign())
        .texts(one -> one.entry().qos())
        .texts(one -> one.entry().ranking().name())
        .flags(one -> one.entry().unpriced())
        .flags(LedgerRow::refunded)
        .doubles(one -> one.entry().usageFactor())
        .doubles(one -> one.entry().equivalents())
        .doubles(one -> one.entry().weight())
        .texts(one -> one.entry().counted().partitionQos())
        .longs(one -> one.entry().counted().nodes())
        .longs(one -> one.entry().counted().billing())
        .write(
            jdbc,
            """
            INSERT INTO ledger (job, attempt, interval_number, intervals, user_name, account, partition_name,
              cpus, memory_mib, gpus, other_resources, from_millis, to_millis, sign, qos, ranking, unpriced,
              refunded, usage_factor, equivalents, weight, partition_qos, nodes, billing)
            SELECT a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, nullif(u, t), v, w, x
            FROM unnest(?::bigint[], ?::int[], ?::int[], ?::int[], ?::text[], ?::text[], ?::text[],
              ?::int[], ?::bigint[], ?::int[], ?::jsonb[], ?::bigint[], ?::bigint[], ?::int[], ?::text[],
              ?::text[], ?::boolean[], ?::boolean[], ?::float8[], ?::float8[], ?::float8[], ?::text[], ?::int[], ?::bigint[])
              AS given (a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v, w, x)
            """);
  }

  private static Columns<LedgerRow> keys(Collection<LedgerRow> rows) {
    return Columns.of(rows)
        .longs(one -> one.entry().job())
        .longs(one -> one.entry().attempt())
        .longs(one -> one.entry().interval());
  }

  private static LedgerRow read(ResultSet row) throws SQLException {
    return new LedgerRow(
        new LedgerEntry(
            row.getLong("job"),
            row.getInt("attempt"),
            row.getInt("interval_number"),
            row.getString("user_name"),
            row.getString("account"),
            row.getString("partition_name"),
            Quantities.newBuilder()
                .setCpus(row.getInt("cpus"))
                .setMemoryMib(row.getLong("memory_mib"))
                .setGpus(row.getInt("gpus"))
                .putAllOthers(others(row.getString("other_resources")))
                .build(),
            row.getLong("from_millis"),
            row.getLong("to_millis"),
            row.getInt("sign"),
            row.getString("qos"),
            Ranking.valueOf(row.getString("ranking")),
            row.getDouble("equivalents"),
            row.getDouble(row.getObject("weight") == null ? "equivalents" : "weight"),
            row.getBoolean("unpriced"),
            row.getDouble("usage_factor"),
            new LedgerEntry.Counted(
                row.getString("partition_qos"),
                row.getInt("nodes"),
                row.getLong(row.getObject("billing") == null ? "cpus" : "billing"))),
        row.getInt("intervals"),
        row.getBoolean("refunded"));
  }
}
