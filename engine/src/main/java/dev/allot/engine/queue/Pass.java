package dev.allot.engine.queue;

import dev.allot.engine.cluster.Cluster;
import dev.allot.engine.cluster.Partition;
import dev.allot.engine.cluster.Slot;
import dev.allot.engine.jobs.Reason;
import dev.allot.engine.placement.Placement;
import dev.allot.engine.placement.Placer;
import dev.allot.engine.resources.Request;
import dev.allot.engine.resources.Share;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;

/**
 * Starts jobs in the order of their arrival.
 *
 * <p>The first job that must wait for other jobs to end stops its partition, and keeps the
 * partition's nodes from later jobs of other partitions, so a wide job cannot starve. A job that
 * could not start even on idle nodes is passed over, since waiting for it would help nobody.
 */
public final class Pass {
  /** Starts a job, which takes the shares from the cluster and the job out of the queue. */
  @FunctionalInterface
  public interface Starter {
    void start(long jobId, List<Share> shares);
  }

  /**
   * How a pass ended.
   *
   * @param unfinished whether it used up its budget of starts, so another should follow at once
   */
  public record Result(Waits waits, boolean unfinished) {}

  private static final int MAX_STARTS = 2000;

  private final JobQueue queue;
  private final Cluster cluster;
  private final Map<JobClass, Reason> passedOver = new HashMap<>();
  private final Map<String, Waits.Blocker> blockers = new HashMap<>();
  private final List<Partition> stopped = new ArrayList<>();

  private Pass(JobQueue queue, Cluster cluster) {
    this.queue = queue;
    this.cluster = cluster;
  }

  public static Result run(JobQueue queue, Cluster cluster, Starter starter) {
    return new Pass(queue, cluster).run(starter);
  }

  private Result run(Starter starter) {
    PriorityQueue<JobQueue.Head> heads =
        new PriorityQueue<>(Comparator.comparingLong(JobQueue.Head::jobId));
    queue.partitions().forEach(name -> queue.headAfter(name, 0).ifPresent(heads::add));
    int starts = 0;
    while (!heads.isEmpty() && starts < MAX_STARTS) {
      JobQueue.Head head = heads.remove();
      Optional<List<Share>> shares = consider(head);
      if (shares.isPresent()) {
        starter.start(head.jobId(), shares.get());
        starts++;
      }
      String partition = head.jobClass().partition();
      if (!blockers.containsKey(partition)) {
        queue.headAfter(partition, head.jobId()).ifPresent(heads::add);
      }
    }
    Reason notReached = new Reason("Priority", "Earlier jobs are being started.");
    return new Result(new Waits(passedOver, blockers, notReached), !heads.isEmpty());
  }

  private Optional<List<Share>> consider(JobQueue.Head head) {
    JobClass jobClass = head.jobClass();
    Partition partition = cluster.partitions().get(jobClass.partition());
    if (partition == null) {
      return passOver(jobClass, "PartitionConfig", "Its partition no longer exists.");
    }
    if (!partition.allows(jobClass.limitSeconds())) {
      return passOver(
          jobClass, "PartitionTimeLimit", "Its time limit is over the partition's maximum.");
    }
    Request request = jobClass.request();
    List<Slot> members = cluster.members(partition);
    List<Slot> inService = members.stream().filter(slot -> slot.node().available()).toList();
    List<Slot> open = inService.stream().filter(this::isNotKept).toList();
    if (Placer.place(request, open) instanceof Placement.Fit(List<Share> shares)) {
      return Optional.of(shares);
    }
    Optional<Placement.Shortfall> outOfService = Placer.lackWhenIdle(request, inService);
    if (outOfService.isEmpty()) {
      blockers.put(partition.name(), new Waits.Blocker(head.jobId(), blockage(request, inService)));
      stopped.add(partition);
      return Optional.empty();
    }
    Optional<Placement.Shortfall> never = Placer.lackWhenIdle(request, members);
    return never.isPresent()
        ? passOver(
            jobClass,
            "PartitionConfig",
            "Its partition can no longer hold it: it " + never.get().describe() + ".")
        : passOver(
            jobClass,
            "ReqNodeNotAvail",
            "Nodes are drained or not responding: it " + outOfService.get().describe() + ".");
  }

  private boolean isNotKept(Slot slot) {
    for (Partition partition : stopped) {
      if (partition.contains(slot.node().name())) {
        return false;
      }
    }
    return true;
  }

  private static Reason blockage(Request request, List<Slot> inService) {
    return switch (Placer.place(request, inService)) {
      case Placement.Shortfall lack ->
          new Reason(
              "Resources", "It is next, and waits for jobs to end: it " + lack.describe() + ".");
      case Placement.Fit _ ->
          new Reason("Priority", "Free nodes are kept for an earlier job of another partition.");
    };
  }

  private Optional<List<Share>> passOver(JobClass jobClass, String word, String message) {
    passedOver.put(jobClass, new Reason(word, message));
    return Optional.empty();
  }
}
