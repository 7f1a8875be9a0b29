package dev.allot.engine.lifecycle.admission;

import dev.allot.engine.cluster.BookedNode;
import dev.allot.engine.cluster.Cluster;
import dev.allot.engine.events.Outcome;
import dev.allot.engine.events.RefusedException;
import dev.allot.engine.model.jobs.Job;
import dev.allot.engine.model.jobs.Reason;
import dev.allot.engine.model.policy.Reservation;
import dev.allot.engine.model.resources.NodeAllocation;
import dev.allot.engine.model.resources.Resources;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Refuses a reservation that running jobs could last into, unless it is to ignore them. */
public final class ReservationChecks {
  private static final int NAMED_JOBS = 20;

  private ReservationChecks() {}

  /** The runs of other jobs that could last into the reservation's present or next occurrence. */
  public static List<Job> lastingInto(Reservation reservation, List<Job> onNodes, long nowMillis) {
    return reservation.endingAfter(nowMillis).stream()
        .flatMap(
            span ->
                onNodes.stream()
                    .filter(
                        job ->
                            !job.state().isStopping()
                                && !job.spec().reservation().equals(reservation.name())
                                && job.presentRun().plannedEndMillis() > span.fromMillis()))
        .toList();
  }

  /** A change is refused only for the jobs that were not in the way before it. */
  static void check(
      Optional<Reservation> before,
      Reservation after,
      List<Job> onNodes,
      Cluster cluster,
      Resources licences,
      long nowMillis) {
    if (after.ignoresJobs() || before.equals(Optional.of(after))) {
      return;
    }
    SortedMap<Long, Job> jobs = inTheWay(after, onNodes, cluster, licences, nowMillis);
    before.ifPresent(
        old ->
            jobs.keySet().removeAll(inTheWay(old, onNodes, cluster, licences, nowMillis).keySet()));
    if (!jobs.isEmpty()) {
      long free =
          jobs.values().stream()
              .mapToLong(job -> job.presentRun().plannedEndMillis())
              .max()
              .orElseThrow();
      throw new RefusedException(
          Outcome.Kind.WRONG_STATE,
          "Requested nodes are busy: reservation %s would overlap the running %s %s%s, until %s at the latest. Begin later, choose other nodes or fewer licences, or ignore running jobs with ignoreJobs or Flags=IGNORE_JOBS."
              .formatted(
                  after.name(),
                  jobs.size() == 1 ? "job" : "jobs",
                  jobs.values().stream()
                      .limit(NAMED_JOBS)
                      .map(Job::label)
                      .collect(Collectors.joining(", ")),
                  jobs.size() > NAMED_JOBS ? " and " + (jobs.size() - NAMED_JOBS) + " more" : "",
                  Reason.time(free)));
    }
  }

  private static SortedMap<Long, Job> inTheWay(
      Reservation reservation,
      List<Job> onNodes,
      Cluster cluster,
      Resources licences,
      long nowMillis) {
    List<Job> lasting = lastingInto(reservation, onNodes, nowMillis);
    Map<String, Long> cpus = new HashMap<>();
    lasting.forEach(
        job ->
            job.presentRun()
                .parts()
                .forEach(
                    part -> cpus.merge(part.node(), part.held().get(Resources.CPU), Long::sum)));
    Predicate<String> isShort =
        node ->
            reservation.contains(node)
                && cpus.getOrDefault(node, 0L)
                        + reservation.cpus().getOrDefault(node, Integer.MAX_VALUE)
                    > cluster.find(node).map(BookedNode::cpus).orElse(0L);
    Resources left =
        lasting.stream()
            .map(job -> job.spec().request().licences())
            .reduce(licences, Resources::minus);
    List<String> lacking =
        reservation.licences().names().stream()
            .filter(name -> left.get(name) < reservation.licences().get(name))
            .toList();
    SortedMap<Long, Job> jobs = new TreeMap<>();
    lasting.stream()
        .filter(
            job ->
                job.presentRun().parts().stream().map(NodeAllocation::node).anyMatch(isShort)
                    || lacking.stream()
                        .anyMatch(name -> job.spec().request().licences().get(name) > 0))
        .forEach(job -> jobs.put(job.id(), job));
    return jobs;
  }
}
