package dev.allot.engine.queue.planning;

import dev.allot.engine.cluster.Cluster;
import dev.allot.engine.model.jobs.Job;
import dev.allot.engine.model.jobs.JobSpec;
import dev.allot.engine.model.jobs.Reason;
import dev.allot.engine.model.policy.Partition;
import dev.allot.engine.model.policy.Reservation;
import dev.allot.engine.queue.eligibility.EligiblePartition;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * Finds what stands in the way of a job that cannot start now: running jobs, licences or
 * reservations. Its work is counted apart from the pass's, so it changes no decision.
 */
public final class ObstructionFinder {
  /** Nodes looked at, after which reservations are no longer told apart. */
  private static final long BUDGET = 2_000_000;

  private static final int NAMED_RESERVATIONS = 10;

  private final ReservationCalendar calendar;
  private final JobFitter fitter;
  private final long nowMillis;

  public ObstructionFinder(Cluster cluster, ReservationCalendar calendar, long nowMillis) {
    this.calendar = calendar;
    this.fitter = new JobFitter(cluster, calendar, nowMillis);
    this.nowMillis = nowMillis;
  }

  public long work() {
    return fitter.work();
  }

  /** Where the job fits beside the running jobs and outside the reservations, or what it lacks. */
  public JobFitter.Fit room(Job job, EligiblePartition eligible) {
    return fitter.fitAtOnce(job, eligible, inTheWay(job.spec()));
  }

  /** A licence of which running jobs leave too few. */
  public Optional<Reason> licences(JobSpec spec, Partition partition) {
    return fitter
        .lackOfLicences(spec, partition)
        .map(lack -> new Reason("Licenses", "It " + lack.describe() + "."));
  }

  /** The reservations that have some of its nodes before its time limit would end. */
  public List<Reservation> inTheWay(JobSpec spec, EligiblePartition eligible) {
    return inTheWay(spec).stream()
        .filter(
            reservation ->
                reservation.licences().names().stream()
                        .anyMatch(name -> spec.request().licences().get(name) > 0)
                    || eligible.bookedNodes().stream()
                        .anyMatch(bookedNode -> reservation.contains(bookedNode.node().name())))
        .toList();
  }

  /** Why reservations keep out a job that they would keep out even of an idle cluster. */
  public Reason closedOut(JobSpec spec, EligiblePartition eligible) {
    if (!calendar.isWithinOwn(spec, nowMillis, nowMillis + spec.shortestMillis())) {
      return new Reason("Reservation", ownReservation(spec));
    }
    return worded(
        spec,
        "Nodes that it needs are reserved",
        blocking(inTheWay(spec, eligible), closed -> fitter.leaveTooFew(closed, spec, eligible)));
  }

  /** The reservations without which there would be room for the job now, if that is so. */
  public Optional<Reason> keptOff(Job job, EligiblePartition eligible) {
    Predicate<List<Reservation>> block = closed -> !fitter.fitAtOnce(job, eligible, closed).found();
    List<Reservation> inTheWay = inTheWay(job.spec());
    return inTheWay.isEmpty() || isSpent() || block.test(List.of()) || !block.test(inTheWay)
        ? Optional.empty()
        : Optional.of(
            worded(
                job.spec(),
                "Other jobs leave it room only on nodes that are reserved",
                blocking(inTheWay(job.spec(), eligible), block)));
  }

  /** As in "(fix) from 10:00 until 12:00", for the occurrence that is under way or next. */
  public static String describe(Reservation reservation, long millis) {
    Reservation.Span span = reservation.endingAfter(millis).orElseThrow();
    return "(%s) from %s until %s"
        .formatted(
            reservation.name(), Reason.time(span.fromMillis()), Reason.time(span.toMillis()));
  }

  private List<Reservation> inTheWay(JobSpec spec) {
    return calendar.inTheWay(spec, nowMillis, nowMillis + spec.shortestMillis());
  }

  public boolean isSpent() {
    return fitter.work() > BUDGET;
  }

  /**
   * Takes out one smallest group that blocks the job after another, until the rest do not. So each
   * one named has a part in blocking it, and without them all it is not blocked.
   */
  private List<Reservation> blocking(List<Reservation> all, Predicate<List<Reservation>> block) {
    List<Reservation> rest = new ArrayList<>(all);
    do {
      List<Reservation> group = new ArrayList<>(rest);
      for (int i = group.size() - 1; i >= 0 && group.size() > 1 && !isSpent(); i--) {
        Reservation spared = group.remove(i);
        if (!block.test(group)) {
          group.add(i, spared);
        }
      }
      rest.removeAll(group);
    } while (!rest.isEmpty() && block.test(rest));
    return all.stream()
        .filter(reservation -> !rest.contains(reservation))
        .sorted(Comparator.comparingLong(this::beginning))
        .toList();
  }

  private long beginning(Reservation reservation) {
    return reservation.endingAfter(nowMillis).orElseThrow().fromMillis();
  }

  private Reason worded(JobSpec spec, String ofNodes, List<Reservation> blocking) {
    List<String> licences =
        blocking.stream()
            .flatMap(one -> one.licences().names().stream())
            .filter(name -> spec.request().licences().get(name) > 0)
            .distinct()
            .toList();
    String opening =
        licences.isEmpty()
            ? ofNodes
            : "Licences of %s%s that it needs are reserved"
                .formatted(
                    String.join(", ", licences),
                    blocking.stream().allMatch(Reservation::hasNoNodes) ? "" : ", or nodes,");
    int more = blocking.size() - NAMED_RESERVATIONS;
    long first = blocking.stream().mapToLong(this::beginning).min().orElse(nowMillis);
    return new Reason(
        blocking.stream().anyMatch(Reservation::maintenance)
            ? "ReqNodeNotAvail, Reserved for maintenance"
            : "ReqNodeNotAvail, May be reserved for other job",
        "%s %s%s.%s"
            .formatted(
                opening,
                blocking.stream()
                    .limit(NAMED_RESERVATIONS)
                    .map(reservation -> describe(reservation, nowMillis))
                    .collect(Collectors.joining(", and ")),
                more > 0 ? ", and " + more + " more" : "",
                first > nowMillis
                    ? " A time limit that ends before " + Reason.time(first) + " would avoid that."
                    : ""));
  }

  private String ownReservation(JobSpec spec) {
    String name = "Its reservation, " + spec.reservation() + ", ";
    return calendar
        .own(spec, nowMillis)
        .map(
            span ->
                span.fromMillis() > nowMillis
                    ? name + "begins at " + Reason.time(span.fromMillis()) + "."
                    : name
                        + "ends at "
                        + Reason.time(span.toMillis())
                        + ", before its time limit would.")
        .orElse(name + "is over, so waiting will not help.");
  }
}
