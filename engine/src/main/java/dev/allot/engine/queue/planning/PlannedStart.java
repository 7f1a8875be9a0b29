package dev.allot.engine.queue.planning;

import dev.allot.engine.cluster.Booking;
import dev.allot.engine.model.jobs.Job;
import dev.allot.engine.queue.eligibility.EligiblePartition;
import java.util.List;

/**
 * When and where a waiting job will start. Its nodes stay booked for that time until the pass ends.
 *
 * @param soonest whether it is as early as the job can start; otherwise it only guards the job
 *     against waiting too long
 * @param followers for the leader of a heterogeneous job, the bookings of its other components
 */
public record PlannedStart(
    Job job,
    EligiblePartition eligible,
    Booking booking,
    boolean soonest,
    List<Booking> followers) {
  public PlannedStart(Job job, EligiblePartition eligible, Booking booking, boolean soonest) {
    this(job, eligible, booking, soonest, List.of());
  }

  public long startMillis() {
    return booking.window().fromMillis();
  }
}
