package dev.allot.accounting.ledger;

import dev.allot.accounting.books.Fading;
import java.util.List;

/**
 * One payer's decayed usage. It is below 0 while time given back has arrived ahead of its charge.
 *
 * @param seconds as of {@code atMillis}
 * @param sinceMillis when it was last set by hand, which stood for all use up to then
 */
public record Decayed(double seconds, long atMillis, long sinceMillis) {
  public static final Decayed NONE = new Decayed(0, 0, 0);

  public static Decayed setAt(long millis, double seconds) {
    return new Decayed(seconds, millis, millis);
  }

  public Decayed plus(Span span, Fading fading) {
    long at = Math.max(atMillis, span.toMillis());
    double added =
        span.weight()
            * fading.accrued(Math.max(span.fromMillis(), sinceMillis), span.toMillis(), at);
    return new Decayed(seconds * fading.over(atMillis, at) + added, at, sinceMillis);
  }

  /** A refund leaves no credit, and no remainder that is only rounding. */
  public Decayed less(List<Span> refunded, Fading fading) {
    Decayed left = this;
    for (Span span : refunded) {
      left = left.plus(span.times(-1), fading);
    }
    return left.seconds > Math.abs(seconds) * 1e-9
        ? left
        : new Decayed(0, left.atMillis, sinceMillis);
  }

  public double at(long millis, Fading fading) {
    // A node's clock may be ahead, and usage must not grow on the way back from there.
    return Math.max(0, seconds) * fading.over(Math.min(atMillis, millis), millis);
  }
}
