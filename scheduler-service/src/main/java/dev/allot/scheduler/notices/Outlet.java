package dev.allot.scheduler.notices;

import dev.allot.api.v1.JobEvent;
import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;

/** One way of telling of changes. */
interface Outlet {
  /**
   * Tells of these changes, in order, or throws. They may be given again.
   *
   * @param done is told of each change up to which all is delivered
   */
  void deliver(List<JobEvent> events, Consumer<JobEvent> done)
      throws IOException, InterruptedException;
}
