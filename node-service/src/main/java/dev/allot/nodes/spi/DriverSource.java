package dev.allot.nodes.spi;

import io.grpc.StatusRuntimeException;
import java.util.List;
import java.util.function.Consumer;

/**
 * Plugs one kind of backend into the node service. Declare it as a bean, and the service starts its
 * driver whenever it becomes the leader.
 */
public interface DriverSource {
  /**
   * Lets a driver's own thread call the core, under the core's lock. Once the term is over, the
   * step is not run.
   */
  @FunctionalInterface
  interface CoreAccess {
    void run(Consumer<DriverEvents> step);
  }

  /** The drivers of one term. */
  @FunctionalInterface
  interface Running {
    /** Any thread may call this. Jobs go on, and the next term takes them up. */
    void stop();

    /** Says, under the core's lock, for how much longer this leader has been listening. */
    default void served(long millis) {}

    /** Closes, under the core's lock, any connection that a node has opened. */
    default void expel(String node, StatusRuntimeException why) {}
  }

  /** The backends that its nodes may have. */
  List<Backend> backends();

  /** Starts its drivers for a term, without waiting for them. */
  Running begin(long epoch, CoreAccess core);
}
