package dev.allot.agent.core;

import dev.allot.api.internal.v1.Run;
import dev.allot.api.internal.v1.RunEnd;
import dev.allot.api.internal.v1.RunId;
import dev.allot.api.internal.v1.RunReport;
import java.io.IOException;
import java.util.List;

/**
 * What outlives the agent. A run is first recorded, and then either claimed by one supervisor or
 * withdrawn, never both.
 */
public interface Spool {
  /** A run found in the spool, with what is known of it. */
  record Entry(RunReport report, boolean claimed) {}

  /** Made with the spool, and never changed. */
  String id();

  Epochs epochs();

  /** Returns once the epochs would survive a power failure. */
  void storeEpochs(Epochs epochs) throws IOException;

  /** Every run that has not been removed, in a fixed order. */
  List<Entry> recover() throws IOException;

  /**
   * Records a run that the spool does not hold. A power failure may undo this until it is claimed.
   *
   * @throws IllegalArgumentException with a sentence, if no process could be given this launch
   */
  void record(Run run) throws IOException;

  /**
   * Makes sure that a run, recorded or not, never starts, and keeps its end.
   *
   * @return false, with nothing changed, if a supervisor has claimed it
   */
  boolean withdraw(RunId id, RunEnd end) throws IOException;

  /** Removes a run that has ended. */
  void remove(RunId id) throws IOException;
}
