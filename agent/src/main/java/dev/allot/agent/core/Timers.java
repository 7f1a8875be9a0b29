package dev.allot.agent.core;

import java.time.Duration;
import java.time.Instant;

/** The clock. */
public interface Timers {
  Instant now();

  /** Runs a task later, on the core's thread. */
  void after(Duration delay, Runnable task);
}
