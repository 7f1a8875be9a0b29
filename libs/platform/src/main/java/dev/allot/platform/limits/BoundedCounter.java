package dev.allot.platform.limits;

import java.util.concurrent.atomic.AtomicInteger;

/** A counter with a maximum. An attempt to go over it fails at once instead of waiting. */
final class BoundedCounter {
  private final long most;
  private final AtomicInteger taken = new AtomicInteger();

  BoundedCounter(long most) {
    this.most = most;
  }

  boolean take() {
    if (taken.incrementAndGet() > most) {
      release();
      return false;
    }
    return true;
  }

  void release() {
    taken.decrementAndGet();
  }

  long most() {
    return most;
  }

  boolean areFree() {
    return taken.get() == 0;
  }
}
