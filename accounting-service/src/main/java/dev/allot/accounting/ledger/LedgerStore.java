package dev.allot.accounting.ledger;

import java.util.List;

/** Where the ledger is kept. */
public interface LedgerStore {
  /**
   * Durably and atomically adds the entries that it does not yet have, and says how many those
   * were.
   */
  int addMissing(List<LedgerEntry> entries);
}
