package dev.allot.scheduler.api.accounts;

import com.google.common.base.Ticker;
import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import dev.allot.platform.errors.ApiErrors;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * Limits how much of the accounting service's time one user may take. After a burst, each user gets
 * a quarter of it, so that no one can keep others from its lock.
 */
final class AccountingTimeBudget {
  static final String REFUSAL =
      "Calls about accounts, awards and usage have had their share of time. Make fewer, or narrower ones.";

  private static final Duration BURST = Duration.ofSeconds(5);
  private static final int PARTS = 4;
  private static final Duration LONGEST_WAIT = Duration.ofSeconds(10);

  private final Ticker ticker;
  private final Consumer<Duration> sleeper;

  /** For each user, when all the time that their calls have taken will have been earned back. */
  private final LoadingCache<String, AtomicLong> evenNanos;

  AccountingTimeBudget(Ticker ticker, Consumer<Duration> sleeper) {
    this.ticker = ticker;
    this.sleeper = sleeper;
    evenNanos =
        CacheBuilder.newBuilder()
            .ticker(ticker)
            .expireAfterAccess(Duration.ofMinutes(10))
            .build(CacheLoader.from(() -> new AtomicLong(ticker.read())));
  }

  /** Waits until the user has time to spend, unless that is far off. */
  void await(String user) {
    Duration rest =
        Duration.ofNanos(evenNanos.getUnchecked(user).get() - ticker.read())
            .minus(BURST.multipliedBy(PARTS));
    if (rest.compareTo(LONGEST_WAIT) > 0) {
      throw ApiErrors.exhausted(REFUSAL, rest);
    }
    if (rest.isPositive()) {
      sleeper.accept(rest);
    }
  }

  <A> A spend(String user, Supplier<A> call) {
    long start = ticker.read();
    try {
      return call.get();
    } finally {
      long cost = PARTS * (ticker.read() - start);
      evenNanos.getUnchecked(user).updateAndGet(even -> start + Math.max(0, even - start) + cost);
    }
  }
}
