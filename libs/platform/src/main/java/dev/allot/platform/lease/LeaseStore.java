package dev.allot.platform.lease;

import java.util.OptionalLong;

/** The row that says who leads. Every method throws if the store cannot be reached. */
public interface LeaseStore {
  /** Takes the lease under a new epoch if it has run out or is this holder's already. */
  OptionalLong acquire(long durationMillis);

  /** Extends the lease; false if a later epoch exists. */
  boolean renew(long epoch, long durationMillis);

  /** Lets the lease run out now, if it still has this epoch. */
  void release(long epoch);
}
