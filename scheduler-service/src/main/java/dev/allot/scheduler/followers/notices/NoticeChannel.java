package dev.allot.scheduler.followers.notices;

import dev.allot.api.v1.JobEvent;
import java.io.IOException;
import java.util.List;

/** One way of telling people or programs of the changes of jobs. */
interface NoticeChannel {
  /** Tells of these changes, in order, or throws. After a failure they are given again. */
  void deliver(List<JobEvent> events) throws IOException, InterruptedException;
}
