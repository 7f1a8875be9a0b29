package dev.allot.engine.queue.planning;

import dev.allot.engine.cluster.Booking;
import dev.allot.engine.model.jobs.Job;
import dev.allot.engine.queue.eligibility.EligiblePartition;

/**
 * When and where a waiting job will start. Its nodes stay booked for that time until the pass ends.
 *
 * @param soonest whether it is as early as the job can start; otherwise it only guards the job
 *     against waiting too long
 */
public record PlannedStart(Job job, EligiblePartition eligible, Booking booking, boolean soonest) {
  public long startMillis() {
    return booking.window().fromMillis();
  }
}
