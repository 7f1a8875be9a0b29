package dev.allot.simulator.replay;

import dev.allot.engine.model.accounts.Accounts;
import dev.allot.engine.model.policy.Policy;
import dev.allot.simulator.machine.Machine;
import dev.allot.simulator.workload.LoggedJob;
import java.util.List;

/**
 * All that one replay starts from.
 *
 * @param jobs in the order of their submission
 * @param originSeconds the engine's time at the log's second 0
 */
public record Scenario(
    List<LoggedJob> jobs, Machine machine, Policy policy, Accounts accounts, long originSeconds) {
  /** For a log whose dates do not matter. To the engine, time 0 means "not set". */
  public static final long ANY_ORIGIN = 86_400;
}
