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
  private long validUntilMillis;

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
      if (epoch == NO_EPOCH) {
        store.acquire(durationMillis).ifPresent(this::begin);
      }
      validUntilMillis = nowMillis + durationMillis;
    } catch (RuntimeException failure) {
      LOG.warn("Cannot reach the leader lease: {}", failure.toString());
      if (nowMillis >= validUntilMillis) {
        resign(epoch);
      }
    }
  }

  public boolean isHeld() {
    return epoch != NO_EPOCH;
  }

  /** Ends that term if it is the present one. The next tick may begin another. */
  public void resign(long termEpoch) {
    if (epoch != NO_EPOCH && epoch == termEpoch) {
      epoch = NO_EPOCH;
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

  private void begin(long newEpoch) {
    epoch = newEpoch;
    listener.termBegan(newEpoch);
  }
}
