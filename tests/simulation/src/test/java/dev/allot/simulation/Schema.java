package dev.allot.simulation;

import dev.allot.platform.lease.LeaseStore;
import java.util.OptionalLong;
import java.util.function.Supplier;

/** What every service's schema has: a lease, and transactions that may fail or only seem to. */
final class Schema {
  /** The database did not answer. The transaction may have been committed. */
  static final class Outage extends RuntimeException {
    Outage() {
      super(null, null, false, false);
    }
  }

  private final World world;
  private long epoch;
  private Object holder;
  private long expiresMillis;
  private long skewMillis;
  private long clockSetMillis;

  Schema(World world) {
    this.world = world;
  }

  <T> T transact(Supplier<T> work) {
    world.mayCrash();
    if (world.isCallerIsolated() || world.unlucky(60)) {
      throw new Outage();
    }
    T result = work.get();
    world.mayCrash();
    if (world.unlucky(60)) {
      throw new Outage();
    }
    return result;
  }

  long epoch() {
    return epoch;
  }

  /** A lease may then end sooner than its holder believes. */
  void setClock() {
    skewMillis += world.jump();
    clockSetMillis = world.now;
  }

  boolean hasSteadyClock() {
    return world.now > clockSetMillis + 5000;
  }

  void commit(long writersEpoch, Runnable work) {
    transact(
        () -> {
          if (writersEpoch != epoch && world.bug != Bug.NO_EPOCH_CHECK) {
            throw new Outage();
          }
          work.run();
          return true;
        });
  }

  /** The lease as one new process uses it. */
  LeaseStore lease() {
    return new LeaseStore() {
      @Override
      public OptionalLong acquire(long durationMillis) {
        return transact(
            () -> {
              long left = expiresMillis - world.now - skewMillis;
              if (left > 0 && left <= 2 * durationMillis && !equals(holder)) {
                return OptionalLong.empty();
              }
              holder = this;
              expiresMillis = world.now + skewMillis + durationMillis;
              return OptionalLong.of(++epoch);
            });
      }

      @Override
      public boolean renew(long held, long durationMillis) {
        return transact(
            () -> {
              expiresMillis =
                  held == epoch ? world.now + skewMillis + durationMillis : expiresMillis;
              return held == epoch;
            });
      }

      @Override
      public void release(long held) {
        renew(held, 0);
      }
    };
  }
}
