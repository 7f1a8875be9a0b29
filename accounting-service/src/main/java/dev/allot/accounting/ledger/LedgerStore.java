package dev.allot.accounting.ledger;

import java.util.List;

/** Where the ledger is kept. */
public interface LedgerStore {
  /** Durably adds those entries that it does not have, all or none, and says how many. */
  int addMissing(List<LedgerEntry> entries);
}
