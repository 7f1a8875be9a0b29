package dev.allot.accounting.store;

import static java.util.Objects.requireNonNull;

import dev.allot.engine.model.accounts.Decay;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * Decays usage across changes of the half-life. Each period uses the half-life that was then in
 * force, so a charge counts the same whether it arrives before or after a change.
 */
public final class DecayHistory {
  private final NavigableMap<Long, Decay> eras = new TreeMap<>();

  /** Takes each half-life keyed by the time at which it was set. */
  public DecayHistory(Map<Long, Decay> changes) {
    eras.put(Long.MIN_VALUE, Decay.WEEK);
    eras.putAll(changes);
  }

  /** The factor by which usage decays between two times. It is above 1 if they run backwards. */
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

  /**
   * The seconds that are left, at the third time, of using one unit from the first to the second.
   */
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
