package dev.allot.accounting.ledger;

import dev.allot.accounting.store.ProgrammeState;
import dev.allot.accounting.store.Transaction;
import dev.allot.api.v1.Quantities;
import dev.allot.engine.model.accounts.Tariff;
import dev.allot.engine.model.resources.Resources;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Finds usage of GPU types that have no RGU value, and charges it in full once they are given one.
 */
public record UnpricedGpus(Transaction transaction) {
  /** The types without a value that an account used, from the first such run to the last. */
  public record Use(String account, List<String> types, long fromMillis, long toMillis) {}

  public List<Use> in(String[] accounts) {
    Tariff tariff = transaction.programme().tariff();
    return transaction
        .sql(
            """
            SELECT account, gpus, other_resources, min(from_millis), max(to_millis) FROM ledger
            WHERE unpriced AND usage_factor > 0 AND account = ANY (?::text[]) GROUP BY 1, 2, 3
            """)
        .param(accounts)
        .query(
            (row, _) ->
                new Use(
                    row.getString(1),
                    tariff.unpriced(gpus(row.getInt(2), row.getString(3))),
                    row.getLong(4),
                    row.getLong(5)))
        .list();
  }

  /**
   * Charges the usage for which the new settings have values. Fair share has counted it already.
   */
  public void charge(ProgrammeState rules) {
    Tariff tariff = rules.tariff();
    LedgerTable table = new LedgerTable(transaction.jdbc());
    DailyUsage days = new DailyUsage(rules);
    List<Map.Entry<Integer, String>> gpuSets =
        transaction
            .sql("SELECT DISTINCT gpus, other_resources FROM ledger WHERE unpriced")
            .query((row, _) -> Map.entry(row.getInt(1), row.getString(2)))
            .list();
    for (Map.Entry<Integer, String> held : gpuSets) {
      if (tariff.unpriced(gpus(held.getKey(), held.getValue())).isEmpty()) {
        List<LedgerRow> priced = new ArrayList<>();
        for (LedgerRow one : table.unpriced(held.getKey(), held.getValue())) {
          LedgerEntry entry = one.entry().pricedBy(tariff);
          priced.add(new LedgerRow(entry, one.intervals(), one.refunded()));
          UsageSpan span = entry.span();
          double added = span.rate() - one.entry().span().rate();
          days.charge(new UsageSpan(span.payer(), span.fromMillis(), span.toMillis(), added, 0));
        }
        table.update(priced);
      }
    }
    days.flush(transaction.jdbc());
  }

  private static Resources gpus(int count, String others) {
    return LedgerEntry.gpus(
        Quantities.newBuilder().setGpus(count).putAllOthers(LedgerTable.others(others)).build());
  }
}
