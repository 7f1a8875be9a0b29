package dev.allot.platform.limits;

import java.util.concurrent.atomic.AtomicLong;

/**
 * Limits a rate of calls. It keeps one number, which is the time at which the bucket will be full
 * again. Guava's rate limiter is not used because it takes a lock, has no setting for bursts, and
 * does not say how long to wait.
 */
final class TokenBucket {
  private static final long SECOND = 1_000_000_000;
  private final long costNanos;
  private final long burstNanos;
  private final AtomicLong fullNanos;

  TokenBucket(long perSecond, long burst, long nowNanos) {
    costNanos = Math.ceilDiv(SECOND, perSecond);
    burstNanos = burst * costNanos;
    fullNanos = new AtomicLong(nowNanos);
  }

  /** Takes a token and returns 0, or returns the nanoseconds until there is one. */
  long take(long nowNanos) {
    while (true) {
      long full = fullNanos.get();
      long owed = Math.max(0, full - nowNanos) + costNanos;
      if (owed > burstNanos) {
        return owed - burstNanos;
      }
      if (fullNanos.compareAndSet(full, nowNanos + owed)) {
        return 0;
      }
    }
  }

  boolean isFull(long nowNanos) {
    return fullNanos.get() - nowNanos <= 0;
  }
}
