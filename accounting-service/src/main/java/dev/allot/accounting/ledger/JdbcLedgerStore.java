package dev.allot.accounting.ledger;

import com.google.common.collect.MapDifference;
import com.google.common.collect.Maps;
import dev.allot.accounting.store.Transaction;
import dev.allot.accounting.store.Transactions;
import dev.allot.api.internal.v1.Charge;
import dev.allot.engine.model.accounts.Tariff;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.springframework.stereotype.Component;

/**
 * Stores a batch of charges in one transaction. An interval that the ledger already has is not
 * added to decayed or daily usage, so a charge that is sent twice counts once.
 */
@Component
public record JdbcLedgerStore(Transactions transactions) implements LedgerStore {
  private record Run(long job, int attempt) {
    static Run of(LedgerEntry entry) {
      return new Run(entry.job(), entry.attempt());
    }
  }

  private record Key(Run run, int interval) {
    static Key of(LedgerRow row) {
      return new Key(Run.of(row.entry()), row.entry().interval());
    }
  }

  @Override
  public int addMissing(List<LedgerEntry> entries, List<Charge> last) {
    return transactions.change(
        transaction -> {
          new RunTable(transaction.jdbc()).addMissing(last);
          return add(transaction, entries);
        });
  }

  private static int add(Transaction transaction, List<LedgerEntry> entries) {
    LedgerTable table = new LedgerTable(transaction.jdbc());
    List<LedgerRow> stored =
        table.ofJobs(entries.stream().mapToLong(LedgerEntry::job).distinct().toArray());
    Map<Run, RunCharges> runs = new LinkedHashMap<>();
    stored.forEach(
        one -> runs.computeIfAbsent(Run.of(one.entry()), _ -> new RunCharges()).add(one));
    Tariff tariff = transaction.programme().tariff();
    List<LedgerEntry> fresh = new ArrayList<>();
    for (LedgerEntry given : entries) {
      // The scheduler may not yet know that a GPU type has been given a value.

      LedgerEntry entry = given.pricedBy(tariff);
      if (runs.computeIfAbsent(Run.of(entry), _ -> new RunCharges()).add(LedgerRow.of(entry))) {
        fresh.add(entry);
      }
    }
    store(table, stored, runs.values().stream().flatMap(run -> run.rows().stream()).toList());
    List<UsageSpan> added = fresh.stream().map(LedgerEntry::span).toList();
    new BudgetTable(transaction).add(fresh, 1);
    new DecayedUsageTable(transaction).charge(added);
    DailyUsage days = new DailyUsage(transaction.programme());
    added.forEach(days::charge);
    days.flush(transaction.jdbc());
    new Refunds(transaction).trim(added.stream().filter(span -> span.rate() < 0).toList());
    return added.size();
  }

  private static void store(LedgerTable table, List<LedgerRow> before, List<LedgerRow> after) {
    MapDifference<Key, LedgerRow> change =
        Maps.difference(Maps.uniqueIndex(before, Key::of), Maps.uniqueIndex(after, Key::of));
    table.delete(change.entriesOnlyOnLeft().values());
    table.update(
        change.entriesDiffering().values().stream()
            .map(MapDifference.ValueDifference::rightValue)
            .toList());
    table.insert(change.entriesOnlyOnRight().values());
  }
}
