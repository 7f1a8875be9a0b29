package dev.allot.engine.queue;

import dev.allot.engine.model.jobs.Job;
import dev.allot.engine.model.jobs.Run;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a pass reads and changes jobs. Each change shows at once in the cluster's bookings and in the
 * queue.
 */
public interface JobsView {
  Job get(long id);

  /** Null if it is not in memory. */
  @Nullable Job find(long id);

  /** By id. */
  List<Job> onNodes();

  /** Those that are suspended, or have been chosen to give way; by id. */
  List<Job> evicted();

  /** Starts a job or, if it is an array, its next task, and returns what it started. */
  Job start(Job job, Run run);

  /** Takes a running job that has been given an eviction. */
  void evict(Job evicted);

  void resume(Job suspended);
}
