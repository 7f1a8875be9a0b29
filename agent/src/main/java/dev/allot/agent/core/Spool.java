package dev.allot.agent.core;

import dev.allot.api.internal.v1.Run;
import dev.allot.api.internal.v1.RunEnd;
import dev.allot.api.internal.v1.RunId;
import dev.allot.api.internal.v1.RunReport;
import java.io.IOException;
import java.util.List;

/**
 * The agent's record of its runs, which survives a restart. A run is first recorded. Then it is
 * either claimed by one supervisor or withdrawn, but never both.
 */
public interface Spool {
  /** A run found in the spool, with what is known of it. */
  record Entry(RunReport report, boolean claimed) {}

  /** The spool's identity, which is chosen when it is created and never changes. */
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
