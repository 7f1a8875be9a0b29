package dev.allot.engine.queue.planning;

import dev.allot.engine.model.jobs.JobSpec;
import dev.allot.engine.model.policy.Policy;
import dev.allot.engine.model.policy.Reservation;
import java.util.List;
import java.util.Optional;

/** Says which of the site's reservations affect a job that would run during a given period. */
public record ReservationCalendar(Policy policy) {
  /** The first time after this one at which a reservation begins or ends. */
  public long edgeAfter(long millis) {
    return edgeAfter(millis, true);
  }

  /** The same for the reservations that do not repeat, or have not yet begun to. */
  long singleEdgeAfter(long millis) {
    return edgeAfter(millis, false);
  }

  private long edgeAfter(long millis, boolean withRepeats) {
    long edge = Long.MAX_VALUE;
    for (Reservation reservation : policy.reservations()) {
      if (withRepeats
          || reservation.repeat() == Reservation.Repeat.NEVER
          || reservation.startMillis() > millis) {
        edge = Math.min(edge, reservation.edgeAfter(millis));
      }
    }
    return edge;
  }

  /** The occurrence of the job's own reservation that is under way or next, if there is one. */
  public Optional<Reservation.Span> own(JobSpec spec, long millis) {
    return policy.reservation(spec.reservation()).flatMap(own -> own.endingAfter(millis));
  }

  /** Whether the job has no reservation, or would lie within it. */
  boolean isWithinOwn(JobSpec spec, long fromMillis, long toMillis) {
    return spec.reservation().isEmpty()
        || own(spec, fromMillis)
            .filter(span -> span.fromMillis() <= fromMillis && toMillis <= span.toMillis())
            .isPresent();
  }

  /** The reservations whose nodes or licences the job could not have. */
  public List<Reservation> inTheWay(JobSpec spec, long fromMillis, long toMillis) {
    if (policy.reservations().isEmpty()) {
      return List.of();
    }
    Reservation own = policy.reservation(spec.reservation()).orElse(null);
    return policy.reservations().stream()
        .filter(
            other ->
                own == null
                    || own.hasNoNodes()
                    || other.hasNoNodes()
                    || other.maintenance()
                    || !other.cpus().isEmpty())
        .filter(other -> !other.name().equals(spec.reservation()))
        .filter(
            other ->
                other
                    .endingAfter(fromMillis)
                    .filter(span -> span.fromMillis() < toMillis)
                    .isPresent())
        .toList();
  }
}
