package dev.allot.accounting.ledger;

import java.util.Optional;

/**
 * A row of the ledger, which merges consecutive intervals of one run that have the same price.
 *
 * @param entry has the number of the first interval, and the start and end of them all
 */
record LedgerRow(LedgerEntry entry, int intervals, boolean refunded) {
  static LedgerRow of(LedgerEntry entry) {
    return new LedgerRow(entry, 1, false);
  }

  boolean covers(int interval) {
    return interval >= entry.interval() && interval < entry.interval() + intervals;
  }

  /** Merges the two rows if the next continues this one. Corrections are never merged. */
  Optional<LedgerRow> followedBy(LedgerRow next) {
    LedgerEntry sequel =
        entry.during(entry.interval() + intervals, entry.toMillis(), next.entry.toMillis());
    return entry.sign() > 0 && refunded == next.refunded && sequel.equals(next.entry)
        ? Optional.of(
            new LedgerRow(
                entry.during(entry.interval(), entry.fromMillis(), next.entry.toMillis()),
                intervals + next.intervals,
                refunded))
        : Optional.empty();
  }
}
