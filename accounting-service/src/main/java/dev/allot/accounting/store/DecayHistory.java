package dev.allot.accounting.store;

import static java.util.Objects.requireNonNull;

import dev.allot.engine.model.accounts.Decay;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * Decay through every half-life that the site has had. Each moment decays at the half-life then in
 * force, so a charge that arrives after a change comes to the same as one that arrived before it.
 */
public final class DecayHistory {
  private final NavigableMap<Long, Decay> eras = new TreeMap<>();

  /** The changes are by the time at which each was made. */
  public DecayHistory(Map<Long, Decay> changes) {
    eras.put(Long.MIN_VALUE, Decay.WEEK);
    eras.putAll(changes);
  }

  /** What is left of 1 between two times. It is more than 1 if they run backwards. */
  public double over(long fromMillis, long toMillis) {
    if (toMillis < fromMillis) {
      return 1 / over(toMillis, fromMillis);
    }
    double left = 1;
    for (long from = fromMillis; from < toMillis; from = endOfEra(from, toMillis)) {
      left *= decayAt(from).over(endOfEra(from, toMillis) - from);
    }
    return left;
  }

  /** What a rate of 1 from one time to a later one amounts to at a third, in seconds. */
  public double accrued(long fromMillis, long toMillis, long atMillis) {
    double seconds = 0;
    for (long from = fromMillis; from < toMillis; from = endOfEra(from, toMillis)) {
      long to = endOfEra(from, toMillis);
      seconds += decayAt(from).accrued(from, to, to) * over(to, atMillis);
    }
    return seconds;
  }

  private Decay decayAt(long millis) {
    return requireNonNull(eras.floorEntry(millis)).getValue();
  }

  private long endOfEra(long millis, long latest) {
    Long next = eras.higherKey(millis);
    return next == null ? latest : Math.min(next, latest);
  }
}
