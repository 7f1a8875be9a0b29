package dev.allot.accounting.ledger;

import dev.allot.accounting.store.DecayHistory;
import java.util.List;

/**
 * One payer's decayed usage. It is below 0 while time given back has arrived ahead of its charge.
 *
 * @param seconds as of {@code atMillis}
 * @param sinceMillis when it was last set by hand, which stood for all use up to then
 */
public record DecayedUsage(double seconds, long atMillis, long sinceMillis) {
  public static final DecayedUsage NONE = new DecayedUsage(0, 0, 0);

  public static DecayedUsage setAt(long millis, double seconds) {
    return new DecayedUsage(seconds, millis, millis);
  }

  public DecayedUsage plus(UsageSpan usageSpan, DecayHistory decayHistory) {
    long at = Math.max(atMillis, usageSpan.toMillis());
    double added =
        usageSpan.weight()
            * decayHistory.accrued(
                Math.max(usageSpan.fromMillis(), sinceMillis), usageSpan.toMillis(), at);
    return new DecayedUsage(seconds * decayHistory.over(atMillis, at) + added, at, sinceMillis);
  }

  /** A refund leaves no credit, and no remainder that is only rounding. */
  public DecayedUsage less(List<UsageSpan> refunded, DecayHistory decayHistory) {
    DecayedUsage left = this;
    for (UsageSpan usageSpan : refunded) {
      left = left.plus(usageSpan.times(-1), decayHistory);
    }
    return left.seconds > Math.abs(seconds) * 1e-9
        ? left
        : new DecayedUsage(0, left.atMillis, sinceMillis);
  }

  public double at(long millis, DecayHistory decayHistory) {
    // A node's clock may be ahead, and usage must not grow on the way back from there.
    return Math.max(0, seconds) * decayHistory.over(Math.min(atMillis, millis), millis);
  }
}
