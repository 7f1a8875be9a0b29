package dev.allot.platform.limits;

import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.allot.platform.auth.Caller;
import dev.allot.platform.errors.ApiErrors;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;

/**
 * Lets only a few calls do something at the same time, and never lets one caller take all the
 * places.
 */
public final class ConcurrencyLimit {
  private final Semaphore all;
  private final LoadingCache<String, Semaphore> callers;
  private final Duration longestWait;
  private final String refusal;

  /** The refusal is for a call that has waited too long. */
  public ConcurrencyLimit(int atOnce, int ofOneCaller, Duration longestWait, String refusal) {
    this.all = new Semaphore(atOnce, true);
    this.callers =
        CacheBuilder.newBuilder()
            .weakValues()
            .build(CacheLoader.from(() -> new Semaphore(ofOneCaller, true)));
    this.longestWait = longestWait;
    this.refusal = refusal;
  }

  /** Does the work in the present caller's turn. */
  public <A> A pass(Supplier<A> work) {
    return holding(callers.getUnchecked(Caller.currentName()), () -> holding(all, work));
  }

  private <A> A holding(Semaphore permits, Supplier<A> work) {
    if (!Uninterruptibles.tryAcquireUninterruptibly(permits, longestWait)) {
      throw ApiErrors.exhausted(refusal);
    }
    try {
      return work.get();
    } finally {
      permits.release();
    }
  }
}
