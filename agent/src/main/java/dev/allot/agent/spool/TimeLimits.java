package dev.allot.agent.spool;

import dev.allot.agent.core.ProtoTimes;
import dev.allot.api.internal.v1.Run;

/** Writes a run's time limit for its supervisor, in milliseconds, with -1 for no limit. */
public final class TimeLimits {
  private TimeLimits() {}

  /**
   * A supervisor keeps to run_limit, and leaves suspensions out by its own clock. One that was
   * started before an upgrade, and still has its job, reads limit, which includes them.
   */
  public static FieldRecord add(FieldRecord fields, Run order) {
    long limit = order.hasTimeLimit() ? ProtoTimes.duration(order.getTimeLimit()).toMillis() : -1;
    return fields
        .add("limit", limit)
        .add(
            "run_limit",
            order.hasRunLimit() ? ProtoTimes.duration(order.getRunLimit()).toMillis() : limit);
  }
}
