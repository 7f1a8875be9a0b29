package dev.allot.agent.core;

import java.time.Duration;
import java.time.Instant;

/** The core's clock and timers, which a simulation can replace. */
public interface Timers {
  Instant now();

  /** Runs a task later, on the core's thread. */
  void after(Duration delay, Runnable task);
}
