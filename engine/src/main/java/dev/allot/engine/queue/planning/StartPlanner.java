package dev.allot.engine.queue.planning;

import static java.util.Objects.requireNonNull;

import dev.allot.engine.cluster.Booking;
import dev.allot.engine.cluster.Cluster;
import dev.allot.engine.cluster.SortedTimes;
import dev.allot.engine.model.jobs.Job;
import dev.allot.engine.model.jobs.JobSpec;
import dev.allot.engine.model.resources.NodeAllocation;
import dev.allot.engine.queue.eligibility.EligiblePartition;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongFunction;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/** Finds the earliest time at which a job fits around the existing bookings and reservations. */
public record StartPlanner(Cluster cluster, ReservationCalendar calendar, JobFitter fitter) {
  public static final long NO_TIME = Long.MAX_VALUE;

  private static final long FORTNIGHT_MILLIS = 14 * 24 * 3600 * 1000L;

  /**
   * The job's earliest booking that begins from one future time and before another.
   *
   * @param former what was planned for it before in this eligible partition. That stands unless the
   *     job can do better, so that a planned start does not wander over the nodes and into the way
   *     of those made after it.
   */
  public Optional<Booking> earliest(
      Job job,
      EligiblePartition eligible,
      long fromMillis,
      long beforeMillis,
      @Nullable PlannedStart former) {
    JobSpec spec = job.spec();
    long length = spec.shortestMillis();
    long deadline = spec.timing().deadlineMillis();
    long before = deadline == 0 ? beforeMillis : Math.min(beforeMillis, deadline - length + 1);
    Optional<Booking> earlier = Optional.empty();
    if (former != null) {
      long start = Math.max(fromMillis, former.startMillis());
      Booking again = former.booking().during(fitter.window(start, length));
      if (start < before && fitter.admits(spec, eligible.partition(), again)) {
        earlier = Optional.of(again);
        before = start;
      }
    }
    Map<Long, JobFitter.Fit> fits = new HashMap<>();
    long chance = fitter.failedFits().firstChance(job, eligible, length, fromMillis);
    long start =
        firstTime(
            chance,
            before,
            length,
            JobFitter.switchWaitEnd(job),
            at ->
                fits.computeIfAbsent(at, _ -> fitter.fit(job, spec.request(), eligible, at, length))
                    .found());
    if (Math.min(start, before) > chance && !fitter.isSpent()) {
      fitter.failedFits().note(job, eligible, length, fromMillis, Math.min(start, before));
    }
    if (start == NO_TIME) {
      return earlier;
    }
    List<NodeAllocation> parts = requireNonNull(fits.get(start)).parts();
    return Optional.of(new Booking(fitter.window(start, length), parts, spec.request().licences()));
  }

  /** The earliest that these very parts of nodes are free for so long. */
  public Optional<Booking> earliest(Booking booking, long fromMillis, long lengthMillis) {
    LongFunction<Booking> moved = at -> booking.during(fitter.window(at, lengthMillis));
    long start =
        firstTime(
            fromMillis,
            fromMillis + 2 * JobSpec.HORIZON_SECONDS * 1000,
            lengthMillis,
            0,
            at -> fitter.isFree(moved.apply(at)));
    return start == NO_TIME ? Optional.empty() : Optional.of(moved.apply(start));
  }

  /**
   * As a window slides later it only gains room, until its end meets a booking or a reservation. So
   * each stretch between such meetings is ruled out by one try at its last moment, or else
   * bisected.
   *
   * @param relentsMillis one more time at which the answer may turn to yes
   */
  private long firstTime(
      long fromMillis, long beforeMillis, long length, long relentsMillis, LongPredicate fits) {
    SortedTimes ends = cluster.ends();
    long lastChange = fromMillis;
    for (long first = fromMillis; first < beforeMillis && !fitter.isSpent(); ) {
      long meeting =
          Math.min(
              after(cluster.begins(), first + length - 1), calendar.edgeAfter(first + length - 1));
      long turn =
          Math.min(calendar.edgeAfter(first), relentsMillis > first ? relentsMillis : NO_TIME);
      long last = Math.min(meeting - length, Math.min(turn, beforeMillis) - 1);
      // The place before the first end of the stretch stands for its first moment.
      int base = ends.placeAfter(first) - 1;
      int high = ends.placeAfter(last) - 1;
      if (fits.test(high == base ? first : ends.get(high))) {
        for (int low = base; low < high; ) {
          // Its very first moment is often the answer, so that is tried first.
          int middle = low == base ? base : Math.floorDiv(low + high, 2);
          if (fits.test(middle == base ? first : ends.get(middle))) {
            high = middle;
          } else {
            low = middle + 1;
          }
        }
        return high == base ? first : ends.get(high);
      }
      long change =
          Math.min(
              after(ends, last),
              Math.min(
                  relentsMillis > last ? relentsMillis : NO_TIME, calendar.singleEdgeAfter(last)));
      // Where only repeating reservations come and go, what two weeks do not allow, no later one
      // will.
      first = turn - lastChange > FORTNIGHT_MILLIS ? change : Math.min(change, turn);
      lastChange = first == change ? change : lastChange;
    }
    return NO_TIME;
  }

  private static long after(SortedTimes times, long millis) {
    int place = times.placeAfter(millis);
    return place == times.size() ? NO_TIME : times.get(place);
  }
}
