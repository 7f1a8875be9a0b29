package dev.allot.engine.queue;

import dev.allot.engine.cluster.BookedNode;
import dev.allot.engine.model.jobs.Job;
import dev.allot.engine.model.jobs.JobSpec;
import dev.allot.engine.model.jobs.Reason;
import dev.allot.engine.model.policy.Reservation;
import dev.allot.engine.model.resources.Node;
import dev.allot.engine.model.resources.Request;
import dev.allot.engine.model.resources.Resources;
import dev.allot.engine.placement.Shortfall;
import dev.allot.engine.queue.eligibility.Eligibility;
import dev.allot.engine.queue.eligibility.EligiblePartition;
import dev.allot.engine.queue.eligibility.Footprint;
import dev.allot.engine.queue.eligibility.Obstacle;
import dev.allot.engine.queue.planning.JobFitter;
import dev.allot.engine.queue.planning.ObstructionFinder;
import dev.allot.engine.queue.planning.ReservationCalendar;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.SequencedSet;
import org.jspecify.annotations.Nullable;

/**
 * The facts from which {@code allot why} explains a queued job. They are found with the same checks
 * that a pass uses.
 *
 * @param partitions how it stands in each where it may start
 * @param closed why it may not start in the others that it names
 */
public record QueueInspection(List<Standing> partitions, List<Reason> closed, JobsAhead ahead) {
  /**
   * What is in a job's way in one partition, leaving other waiting jobs aside.
   *
   * @param limit one that it would break if it started
   * @param reserved why reservations keep it from starting, if they do
   * @param reservations all that have some of its nodes before its time limit would end
   * @param lack what the running jobs leave lacking; null if nothing, or if reservations would keep
   *     it out anyway
   */
  public record Standing(
      String partition,
      List<Node> nodes,
      @Nullable Obstacle limit,
      @Nullable Reason reserved,
      List<Reservation> reservations,
      @Nullable Shortfall lack) {
    public boolean hasRoom() {
      return reserved == null && lack == null;
    }
  }

  public static QueueInspection of(SchedulingPass.Inputs in, Job job, long nowMillis) {
    ClassQueue own = new ClassQueue(JobClass.of(job));
    List<EligiblePartition> partitions = own.options(in.eligibility()).partitions();
    List<Reason> closed = new ArrayList<>();
    for (String name : job.spec().partitions()) {
      Eligibility.Options alone =
          in.eligibility().options(job.spec().withPartitions(List.of(name)));
      if (alone.partitions().isEmpty()) {
        closed.add(alone.refusal().in(name));
      }
    }
    return new QueueInspection(
        partitions.stream().map(eligible -> standing(in, job, eligible, nowMillis)).toList(),
        closed,
        JobsAhead.of(
            in,
            partitions.stream()
                .filter(_ -> job.isQueued())
                .map(eligible -> Candidate.of(own, eligible, job, in, nowMillis))
                .toList(),
            nowMillis));
  }

  /** Those that it may use in any of its partitions. */
  public SequencedSet<Node> nodes() {
    SequencedSet<Node> nodes = new LinkedHashSet<>();
    partitions.forEach(standing -> nodes.addAll(standing.nodes()));
    return nodes;
  }

  static Optional<Obstacle> limit(
      SchedulingPass.Inputs in, JobSpec spec, EligiblePartition eligible, Footprint wanted) {
    return in.limits().exceeded(eligible.limits(), wanted, spec.shortestMillis() / 1000, _ -> 0);
  }

  /** Where the nodes that a job names could hold it alone, no run on another is in its way. */
  private static List<Node> nodesOf(Request request, EligiblePartition eligible) {
    List<Node> all = eligible.bookedNodes().stream().map(BookedNode::node).toList();
    List<Node> listed =
        all.stream().filter(node -> request.constraints().listed().contains(node.name())).toList();
    Resources capacity =
        listed.stream().map(Node::capacity).reduce(Resources.NONE, Resources::plus);
    boolean suffice =
        listed.size() >= request.leastNodes()
            && capacity.get(Resources.CPU) >= request.leastCpus()
            && capacity.get(Resources.GPU) >= request.leastGpus();
    return suffice ? listed : all;
  }

  private static Standing standing(
      SchedulingPass.Inputs in, Job job, EligiblePartition eligible, long nowMillis) {
    JobSpec spec = job.spec();
    ReservationCalendar calendar = new ReservationCalendar(in.eligibility().policy());
    ObstructionFinder finder = new ObstructionFinder(in.cluster(), calendar, nowMillis);
    boolean closedOut =
        new JobFitter(in.cluster(), calendar, nowMillis).isReservedAgainst(spec, eligible);
    JobFitter.Fit room = finder.room(job, eligible);
    Footprint wanted =
        room.found() && limit(in, spec, eligible, eligible.least()).isEmpty()
            ? Footprint.of(calendar.policy(), spec, eligible.partition().name(), room.parts())
            : eligible.least();
    Shortfall lack = closedOut || room.found() ? null : room.lack().get();
    return new Standing(
        eligible.partition().name(),
        nodesOf(spec.request(), eligible),
        limit(in, spec, eligible, wanted).orElse(null),
        closedOut ? finder.closedOut(spec, eligible) : finder.keptOff(job, eligible).orElse(null),
        finder.inTheWay(spec, eligible),
        lack);
  }
}
