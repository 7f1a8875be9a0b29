package dev.allot.agent.core;

import dev.allot.api.internal.v1.Run;
import dev.allot.api.internal.v1.RunId;
import dev.allot.api.internal.v1.RunSignal;
import dev.allot.api.internal.v1.StopReason;

/**
 * How the core controls the runs' supervisors. No method blocks, or calls the core before it
 * returns. Calls for one run take effect in order, and do nothing once the run is over.
 */
public interface Processes {
  /**
   * Has a recorded run claimed and started, unless it is claimed already, and then watches it. If
   * it stays unclaimed, {@link AgentCore#onLaunchError} follows.
   */
  void launch(RunId id);

  /** Passes a claimed run's start and end, past or future, to {@link AgentCore#onReport}. */
  void watch(RunId id);

  /** TERM, grace, KILL. */
  void stop(RunId id, StopReason reason);

  /** Replaces the time limit with the one that this order has, if any. */
  void limit(Run order);

  /** Stops all of its processes, or lets them go on. Saying what is already so does nothing. */
  void suspend(RunId id, boolean suspended);

  void signal(RunSignal signal);
}
