package dev.allot.nodes.spi;

import dev.allot.api.internal.v1.Inspect;
import dev.allot.api.internal.v1.OpenOutput;
import dev.allot.api.internal.v1.Run;
import dev.allot.api.internal.v1.RunId;
import dev.allot.api.internal.v1.RunSignal;

/**
 * Runs jobs on the nodes of one backend. None of its methods may block, or call {@link
 * DriverEvents} before returning.
 *
 * <p>A driver answers later, with reports. To refuse a run, it reports a failed launch. If it no
 * longer knows the state of a run, it reports the run as lost, and for a whole node it reports the
 * node as silent.
 */
public interface Driver {

  /** Makes a run as it is described. It may be said twice, and must never start twice. */
  void put(String node, Run run, OrderEpoch epoch);

  /** Ends a run if it lives, and then forgets it. */
  void drop(String node, RunId id, OrderEpoch epoch);

  /** Called only if its backend has the capability of signals. */
  default void signal(String node, RunSignal signal, OrderEpoch epoch) {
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

  /**
   * Has findings sent under the order's ticket. Called only if its backend has the capability of
   * steps.
   */
  default void inspect(Inspect order) {
    throw new UnsupportedOperationException();
  }
}
