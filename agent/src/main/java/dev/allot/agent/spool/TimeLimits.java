package dev.allot.agent.spool;

import dev.allot.agent.core.Times;
import dev.allot.api.internal.v1.Run;

/** A run's time limit as its supervisor reads it, in milliseconds, with -1 for none. */
public final class TimeLimits {
  private TimeLimits() {}

  /**
   * A supervisor keeps to run_limit, and leaves suspensions out by its own clock. One that was
   * started before an upgrade, and still has its job, reads limit, which includes them.
   */
  public static Fields add(Fields fields, Run order) {
    long limit = order.hasTimeLimit() ? Times.duration(order.getTimeLimit()).toMillis() : -1;
    return fields
        .add("limit", limit)
        .add(
            "run_limit",
            order.hasRunLimit() ? Times.duration(order.getRunLimit()).toMillis() : limit);
  }
}
