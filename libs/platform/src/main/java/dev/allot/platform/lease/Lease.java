package dev.allot.platform.lease;

import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Takes and keeps the lease, on one thread and with no clock of its own.
 *
 * <p>Two replicas may both believe for a moment that they lead. That is safe because every commit
 * and every order carries the epoch; the lease only makes it rare.
 */
public final class Lease {
  private static final Logger LOG = LoggerFactory.getLogger(Lease.class);
  private static final long NO_EPOCH = 0;

  private final LeaseStore store;
  private final TermListener listener;
  private final long durationMillis;
  private long epoch = NO_EPOCH;
  private boolean failing;
  private volatile long validUntilMillis = Long.MIN_VALUE;

  public Lease(LeaseStore store, TermListener listener, long durationMillis) {
    this.store = store;
    this.listener = listener;
    this.durationMillis = durationMillis;
  }

  /** Renews or tries to acquire. Call it several times per duration, with a monotonic time. */
  public void tick(long nowMillis) {
    try {
      if (epoch != NO_EPOCH && !store.renew(epoch, durationMillis)) {
        resign(epoch);
      }
      if (epoch != NO_EPOCH) {
        validUntilMillis = nowMillis + durationMillis;
      } else {
        store.acquire(durationMillis).ifPresent(won -> begin(won, nowMillis));
      }
      failing = false;
    } catch (RuntimeException failure) {
      if (!failing) {
        LOG.warn("Cannot reach the leader lease, and keeps trying: {}", failure.toString());
      }
      failing = true;
      if (nowMillis >= validUntilMillis) {
        resign(epoch);
      }
    }
  }

  /** Whether no other replica can have taken over. Any thread may ask. */
  public boolean isCertain(long nowMillis) {
    return nowMillis < validUntilMillis;
  }

  public boolean isHeld() {
    return epoch != NO_EPOCH;
  }

  /** Ends that term if it is the present one. The next tick may begin another. */
  public void resign(long termEpoch) {
    if (epoch != NO_EPOCH && epoch == termEpoch) {
      epoch = NO_EPOCH;
      validUntilMillis = Long.MIN_VALUE;
      listener.termEnded();
    }
  }

  /** Ends the term, and lets another replica take over without waiting. */
  public void release() {
    long held = epoch;
    if (held != NO_EPOCH) {
      resign(held);
      store.release(held);
    }
  }

  private void begin(long newEpoch, long nowMillis) {
    validUntilMillis = nowMillis + durationMillis;
    epoch = newEpoch;
    listener.termBegan(newEpoch);
  }
}
