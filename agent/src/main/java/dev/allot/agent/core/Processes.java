package dev.allot.agent.core;

import dev.allot.api.internal.v1.Run;
import dev.allot.api.internal.v1.RunId;
import dev.allot.api.internal.v1.RunSignal;
import dev.allot.api.internal.v1.StopReason;

/**
 * The supervisors. No call waits or calls the core back before it returns; those for one run take
 * effect in order, and an order for a run that is over does nothing.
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
