package dev.allot.accounting.ledger;

import dev.allot.api.internal.v1.Charge;
import java.util.List;

/** Where the ledger is kept. */
public interface LedgerStore {
  /**
   * Durably and atomically adds the entries that it does not yet have, and says how many those
   * were.
   *
   * @param last those of the same charges that end a run, and sum it up
   */
  int addMissing(List<LedgerEntry> entries, List<Charge> last);
}
