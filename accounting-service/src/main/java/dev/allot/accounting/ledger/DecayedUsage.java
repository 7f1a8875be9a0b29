package dev.allot.accounting.ledger;

import dev.allot.accounting.store.DecayHistory;
import java.util.List;

/**
 * One payer's decayed usage, from which fair share is computed. It is negative for a while if a
 * correction arrives before the charge that it corrects.
 *
 * @param seconds the usage, decayed to {@code atMillis}
 * @param sinceMillis when an administrator last set it. Charges for earlier times are ignored.
 */
public record DecayedUsage(double seconds, long atMillis, long sinceMillis) {
  public static final DecayedUsage NONE = new DecayedUsage(0, 0, 0);

  public static DecayedUsage setAt(long millis, double seconds) {
    return new DecayedUsage(seconds, millis, millis);
  }

  public DecayedUsage plus(UsageSpan span, DecayHistory decay) {
    long at = Math.max(atMillis, span.toMillis());
    double added =
        span.weight()
            * decay.accrued(Math.max(span.fromMillis(), sinceMillis), span.toMillis(), at);
    return new DecayedUsage(seconds * decay.over(atMillis, at) + added, at, sinceMillis);
  }

  /** Subtracts a refund. A result that is negative, or only a rounding error, becomes 0. */
  public DecayedUsage less(List<UsageSpan> refunded, DecayHistory decay) {
    DecayedUsage left = this;
    for (UsageSpan span : refunded) {
      left = left.plus(span.times(-1), decay);
    }
    return left.seconds > Math.abs(seconds) * 1e-9
        ? left
        : new DecayedUsage(0, left.atMillis, sinceMillis);
  }

  public double at(long millis, DecayHistory decay) {
    // A node's clock may be ahead, and usage must not grow on the way back from there.
    return Math.max(0, seconds) * decay.over(Math.min(atMillis, millis), millis);
  }
}
