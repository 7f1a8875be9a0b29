package dev.allot.scheduler.commit;

import dev.allot.engine.events.Decisions;
import dev.allot.engine.model.jobs.Job;
import java.util.List;

/**
 * Takes the orders for one stream to the node service. It is only given orders that are committed,
 * and must not block.
 */
public interface OrderSink {
  /** Called first and once: the jobs whose runs should exist. */
  void sync(List<Job> jobsOnNodes);

  void send(List<Decisions.Order> orders);

  /** Whether so many orders wait to be sent that more starts would only delay them all. */
  default boolean isBehind() {
    return false;
  }
}
