package dev.allot.accounting.ledger;

import static java.util.Objects.requireNonNull;

import java.util.Collection;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;

/** The ledger rows of one run. Intervals may be added in any order, and repeats are ignored. */
final class RunCharges {
  private final NavigableMap<Integer, LedgerRow> rows = new TreeMap<>();

  /** Adds the row unless its interval is already covered, and says whether it did. */
  boolean add(LedgerRow given) {
    int first = given.entry().interval();
    Map.Entry<Integer, LedgerRow> before = rows.floorEntry(first);
    if (before != null && before.getValue().covers(first)) {
      return false;
    }
    rows.put(first, given);
    join(first);
    if (before != null) {
      join(before.getKey());
    }
    return true;
  }

  Collection<LedgerRow> rows() {
    return rows.values();
  }

  private void join(int first) {
    LedgerRow own = requireNonNull(rows.get(first));
    Optional.ofNullable(rows.get(first + own.intervals()))
        .flatMap(own::followedBy)
        .ifPresent(
            both -> {
              rows.remove(first + own.intervals());
              rows.put(first, both);
            });
  }
}
