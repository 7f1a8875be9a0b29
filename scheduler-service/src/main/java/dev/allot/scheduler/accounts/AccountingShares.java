package dev.allot.scheduler.accounts;

import com.google.common.base.Ticker;
import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.allot.platform.errors.ApiErrors;
import io.grpc.StatusRuntimeException;
import java.time.Duration;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * Shares accounting's time among users. Each has one call there at a time, and after a burst a
 * quarter of the time, so no one holds its connections, its lock or the readings of the tree.
 */
final class AccountingShares {
  private static final Duration BURST = Duration.ofSeconds(5);
  private static final int PARTS = 4;
  private static final Duration LONGEST_WAIT = Duration.ofSeconds(10);

  private static final class Share {
    final Lock turn = new ReentrantLock(true);

    /** When all the time that its calls have taken will have been earned back. */
    long evenNanos;

    Share(long nowNanos) {
      evenNanos = nowNanos;
    }
  }

  private final Ticker ticker;
  private final Consumer<Duration> sleeper;
  private final LoadingCache<String, Share> shares;

  AccountingShares(Ticker ticker, Consumer<Duration> sleeper) {
    this.ticker = ticker;
    this.sleeper = sleeper;
    shares =
        CacheBuilder.newBuilder()
            .ticker(ticker)
            .expireAfterAccess(Duration.ofMinutes(10))
            .build(CacheLoader.from(() -> new Share(ticker.read())));
  }

  <A> A spend(String user, Supplier<A> call) {
    Share share = shares.getUnchecked(user);
    if (!Uninterruptibles.tryLockUninterruptibly(share.turn, LONGEST_WAIT)) {
      throw refusal(Duration.ofSeconds(1));
    }
    try {
      Duration rest =
          Duration.ofNanos(share.evenNanos - ticker.read()).minus(BURST.multipliedBy(PARTS));
      if (rest.compareTo(LONGEST_WAIT) > 0) {
        throw refusal(rest);
      }
      if (rest.isPositive()) {
        sleeper.accept(rest);
      }
      return timed(share, call);
    } finally {
      share.turn.unlock();
    }
  }

  private <A> A timed(Share share, Supplier<A> call) {
    long start = ticker.read();
    try {
      return call.get();
    } finally {
      share.evenNanos =
          start + Math.max(0, share.evenNanos - start) + PARTS * (ticker.read() - start);
    }
  }

  private static StatusRuntimeException refusal(Duration wait) {
    return ApiErrors.exhausted(
        "Your calls about accounts, awards and usage have had their share of time. Make fewer, or narrower ones.",
        wait);
  }
}
