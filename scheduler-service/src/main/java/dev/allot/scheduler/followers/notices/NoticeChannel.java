package dev.allot.scheduler.followers.notices;

import dev.allot.api.v1.JobEvent;
import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;

/** One way of telling of changes. */
interface NoticeChannel {
  /**
   * Tells of these changes, in order, or throws. They may be given again.
   *
   * @param done is told of each change up to which all is delivered
   */
  void deliver(List<JobEvent> events, Consumer<JobEvent> done)
      throws IOException, InterruptedException;

  /**
   * Sends some of what it has taken and kept for later. Returns whether there may be more that is
   * due.
   */
  default boolean sendKept() throws IOException {
    return false;
  }

  /** How many notices it keeps. */
  default long kept() {
    return 0;
  }
}
