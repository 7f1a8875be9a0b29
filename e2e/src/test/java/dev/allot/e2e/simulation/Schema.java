package dev.allot.e2e.simulation;

import dev.allot.platform.lease.LeaseStore;
import java.util.OptionalLong;
import java.util.function.Supplier;

/** What every service's schema has: a lease, and transactions that may fail or only seem to. */
final class Schema {
  /** The database did not answer. The transaction may have been committed. */
  static final class Outage extends RuntimeException {}

  private final World world;
  private long epoch;
  private Object holder;
  private long expiresMillis;

  Schema(World world) {
    this.world = world;
  }

  <T> T transact(Supplier<T> work) {
    int luck = world.faulty ? world.random.nextInt(60) : -1;
    if (luck == 0) {
      throw new Outage();
    }
    T result = work.get();
    if (luck == 1) {
      throw new Outage();
    }
    return result;
  }

  void commit(long writersEpoch, Runnable work) {
    transact(
        () -> {
          if (writersEpoch != epoch) {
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
              if (world.now < expiresMillis && !equals(holder)) {
                return OptionalLong.empty();
              }
              holder = this;
              expiresMillis = world.now + durationMillis;
              return OptionalLong.of(++epoch);
            });
      }

      @Override
      public boolean renew(long held, long durationMillis) {
        return transact(
            () -> {
              expiresMillis = held == epoch ? world.now + durationMillis : expiresMillis;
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
