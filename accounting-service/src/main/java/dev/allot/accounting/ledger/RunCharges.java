package dev.allot.accounting.ledger;

import static java.util.Objects.requireNonNull;

import java.util.Collection;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;

/** One run's stretches, which take in its intervals in any order and any number of times. */
final class RunCharges {
  private final NavigableMap<Integer, LedgerRow> stretches = new TreeMap<>();

  /** Says whether it was new. */
  boolean add(LedgerRow given) {
    int first = given.entry().interval();
    Map.Entry<Integer, LedgerRow> before = stretches.floorEntry(first);
    if (before != null && before.getValue().covers(first)) {
      return false;
    }
    stretches.put(first, given);
    join(first);
    if (before != null) {
      join(before.getKey());
    }
    return true;
  }

  Collection<LedgerRow> stretches() {
    return stretches.values();
  }

  private void join(int first) {
    LedgerRow own = requireNonNull(stretches.get(first));
    Optional.ofNullable(stretches.get(first + own.intervals()))
        .flatMap(own::followedBy)
        .ifPresent(
            both -> {
              stretches.remove(first + own.intervals());
              stretches.put(first, both);
            });
  }
}
