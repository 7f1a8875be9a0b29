package dev.allot.nodes.spi;

import java.util.function.Consumer;

/** A driver that has threads of its own, and so lives outside the core's term. */
public interface DriverSource {
  /** Gives a driver its turn with the core. Once the term is over, the step is not run. */
  @FunctionalInterface
  interface Turns {
    void take(Consumer<DriverEvents> step);
  }

  /** Starts a driver for a term, without waiting for it, and returns what stops it. */
  Runnable begin(long epoch, Turns turns);
}
