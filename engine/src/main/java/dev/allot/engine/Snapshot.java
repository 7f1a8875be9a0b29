package dev.allot.engine;

import dev.allot.engine.cluster.Partition;
import dev.allot.engine.jobs.Ending;
import dev.allot.engine.jobs.Job;
import dev.allot.engine.jobs.JobState;
import dev.allot.engine.jobs.JobTable;
import dev.allot.engine.jobs.Reason;
import dev.allot.engine.queue.Waits;
import java.util.SortedMap;

/**
 * The jobs that have not ended, and the partitions, at one moment. Any thread may read it.
 *
 * @param nodes how many the cluster has; 0 while that is not known
 */
public record Snapshot(
    JobTable jobs,
    SortedMap<String, Partition> partitions,
    Waits waits,
    int jobsOnNodes,
    int nodes) {

  /** Why a job waits or failed. */
  public Reason reason(Job job) {
    Ending ending = job.ending();
    if (ending != null) {
      return ending.reason();
    }
    return job.state() == JobState.PENDING ? waits.reason(job) : Reason.NONE;
  }
}
