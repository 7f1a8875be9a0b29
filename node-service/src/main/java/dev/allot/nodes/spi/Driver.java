package dev.allot.nodes.spi;

import dev.allot.api.internal.v1.OpenOutput;
import dev.allot.api.internal.v1.Run;
import dev.allot.api.internal.v1.RunId;
import dev.allot.api.internal.v1.RunSignal;

/**
 * Runs work on one kind of machine. No call waits or calls {@link DriverEvents} before it returns.
 *
 * <p>A driver answers later, with reports. It refuses a run by reporting a failed launch. It says
 * "unknown" of one run by reporting it lost, and of a whole node by calling it silent.
 */
public interface Driver {

  /** Makes a run as it is described. It may be said twice, and must never start twice. */
  void put(String node, Run run, OrderEpoch orderEpoch);

  /** Ends a run if it lives, and then forgets it. */
  void drop(String node, RunId id, OrderEpoch orderEpoch);

  /** Called only if its backend has the capability of signals. */
  default void signal(String node, RunSignal signal, OrderEpoch orderEpoch) {
    throw new UnsupportedOperationException();
  }

  /** Restarts a machine whose {@link Machine#boot} is still this one, which is never empty. */
  default void reboot(String node, String boot) {
    throw new UnsupportedOperationException();
  }

  /** Has a file sent under the order's transfer id. Needs {@link Backend.Trait#SENDS_FILES}. */
  default void openOutput(OpenOutput order) {
    throw new UnsupportedOperationException();
  }
}
