package dev.allot.engine.queue;

import dev.allot.engine.model.accounts.Association;
import dev.allot.engine.model.jobs.Job;
import dev.allot.engine.model.policy.Reservation;
import dev.allot.engine.model.resources.Node;
import dev.allot.engine.placement.Shortfall;
import dev.allot.engine.queue.eligibility.EligiblePartition;
import dev.allot.engine.queue.eligibility.QosLimits;
import dev.allot.engine.queue.planning.JobFitter;
import dev.allot.engine.queue.planning.ReservationCalendar;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.SequencedSet;
import org.jspecify.annotations.Nullable;

/**
 * The facts from which {@code allot why} explains a queued job. They are found with the same checks
 * that a pass uses.
 *
 * @param partitions none if it may start nowhere
 * @param lack what it lacks now in its first eligible partition, leaving planned starts aside; null
 *     if it fits in any
 * @param nodes those that it may use
 * @param reserved the reservations that keep it off some of them
 * @param ahead the first job of each class that comes before it in one of its partitions, in order
 * @param jobsAhead how many jobs come before it
 * @param capped the member or account whose limit holds it back, if one does
 * @param crowded whether some owner has more classes than were counted
 */
public record QueueInspection(
    List<EligiblePartition> partitions,
    @Nullable Shortfall lack,
    SequencedSet<Node> nodes,
    List<Reservation> reserved,
    List<Job> ahead,
    int jobsAhead,
    @Nullable Association capped,
    boolean crowded) {

  public static QueueInspection of(SchedulingPass.Inputs in, Job job, long nowMillis) {
    ClassQueue own = new ClassQueue(JobClass.of(job));
    List<EligiblePartition> partitions = own.options(in.eligibility()).partitions();
    ReservationCalendar calendar = new ReservationCalendar(in.eligibility().policy());
    JobFitter fitter = new JobFitter(in.cluster(), calendar, nowMillis);
    long length = job.spec().shortestMillis();
    List<JobFitter.Fit> fits =
        partitions.stream()
            .map(eligible -> fitter.fit(job, job.spec().request(), eligible, nowMillis, length))
            .toList();
    SequencedSet<Node> nodes = new LinkedHashSet<>();
    partitions.forEach(
        eligible -> eligible.bookedNodes().forEach(bookedNode -> nodes.add(bookedNode.node())));
    List<Candidate> ahead = new ArrayList<>();
    int jobsAhead = 0;
    for (ClassQueue classQueue : in.queue().classQueues()) {
      int most = 0;
      for (EligiblePartition theirs : classQueue.options(in.eligibility()).partitions()) {
        for (EligiblePartition mine : partitions) {
          most =
              Math.max(
                  most,
                  countAhead(
                      in,
                      classQueue,
                      theirs,
                      Candidate.of(own, mine, job, in, nowMillis),
                      nowMillis));
        }
        if (most > 0) {
          ahead.add(Candidate.of(classQueue, theirs, classQueue.jobs.getFirst(), in, nowMillis));
          break;
        }
      }
      jobsAhead += most;
    }
    return new QueueInspection(
        partitions,
        fits.isEmpty() || fits.stream().anyMatch(JobFitter.Fit::found)
            ? null
            : fits.getFirst().lack().get(),
        nodes,
        calendar.inTheWay(job.spec(), nowMillis, nowMillis + length).stream()
            .filter(
                reservation -> nodes.stream().anyMatch(node -> reservation.contains(node.name())))
            .toList(),
        ahead.stream().sorted(QueueInspection::inOrder).map(Candidate::job).toList(),
        jobsAhead,
        in.associationLimits()
            .binding(
                job.spec(),
                fits.stream()
                    .filter(JobFitter.Fit::found)
                    .findFirst()
                    .map(fit -> QosLimits.footprint(fit.parts()))
                    .orElseGet(() -> QosLimits.footprint(job.spec().request()))),
        !in.queue().crowdedOwners().isEmpty());
  }

  private static int countAhead(
      SchedulingPass.Inputs in,
      ClassQueue classQueue,
      EligiblePartition eligible,
      Candidate mine,
      long nowMillis) {
    return !eligible.subqueue().equals(mine.eligible().subqueue())
        ? 0
        : (int)
            classQueue.jobs.stream()
                .takeWhile(
                    other ->
                        inOrder(Candidate.of(classQueue, eligible, other, in, nowMillis), mine) < 0)
                .count();
  }

  private static int inOrder(Candidate one, Candidate other) {
    int order = Long.compare(other.eligible().combinedTier(), one.eligible().combinedTier());
    return order != 0 ? order : Candidate.byPriority(one, other);
  }
}
