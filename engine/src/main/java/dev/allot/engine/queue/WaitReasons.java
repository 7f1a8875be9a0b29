package dev.allot.engine.queue;

import dev.allot.engine.model.jobs.Job;
import dev.allot.engine.model.jobs.Reason;
import dev.allot.engine.model.resources.NodeAllocation;
import dev.allot.engine.placement.Shortfall;
import dev.allot.engine.queue.planning.PlannedStart;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * What the last pass found out about the jobs that it did not start. A job's reason is put into
 * words from this when someone asks.
 */
public final class WaitReasons {
  /** No pass can run, because the state of the nodes is not known. */
  public static final WaitReasons NODES_UNKNOWN =
      new WaitReasons(new Builder(), Map.of(), new TreeMap<>(), false);

  /** When and where a job will start at the latest, unless one of higher priority comes. */
  public record Start(long startMillis, String partition, List<NodeAllocation> parts) {}

  /** The notes of a pass under way. */
  static final class Builder {
    private final Map<JobClass, Reason> ruledOut = new HashMap<>();
    private final Map<Long, Shortfall> lacks = new HashMap<>();
    private final Map<String, Long> firstByPartition = new HashMap<>();

    private Set<String> crowded = Set.of();
    private final Set<JobClass> seenOfCrowded = new HashSet<>();

    void lookAt(List<ClassQueue> classQueues, Set<String> crowdedOwners) {
      crowded = crowdedOwners;
      for (ClassQueue classQueue : crowded.isEmpty() ? List.<ClassQueue>of() : classQueues) {
        if (crowded.contains(classQueue.jobClass.spec().owner())) {
          seenOfCrowded.add(classQueue.jobClass);
        }
      }
    }

    void ruleOut(ClassQueue classQueue, Reason reason) {
      ruledOut.put(classQueue.jobClass, reason);
    }

    boolean hasRuledOut(ClassQueue classQueue) {
      return ruledOut.containsKey(classQueue.jobClass);
    }

    void lacks(Candidate candidate, Shortfall lack, boolean planned) {
      lacks.putIfAbsent(candidate.job().id(), lack);
      if (planned) {
        firstByPartition.putIfAbsent(candidate.eligible().partition().name(), candidate.job().id());
      }
    }

    WaitReasons build(Collection<PlannedStart> plans, SortedMap<Long, Long> soonest) {
      Map<Long, Start> plannedStarts = new LinkedHashMap<>();
      for (PlannedStart plannedStart : plans) {
        plannedStarts.put(
            plannedStart.job().id(),
            new Start(
                plannedStart.startMillis(),
                plannedStart.eligible().partition().name(),
                plannedStart.booking().parts()));
      }
      return new WaitReasons(this, plannedStarts, soonest, true);
    }
  }

  private final Builder notes;
  private final Map<Long, Start> plannedStarts;
  private final SortedMap<Long, Long> soonest;
  private final boolean nodesKnown;

  private WaitReasons(
      Builder notes,
      Map<Long, Start> plannedStarts,
      SortedMap<Long, Long> soonest,
      boolean nodesKnown) {
    this.soonest = soonest;
    this.notes = notes;
    this.plannedStarts = plannedStarts;
    this.nodesKnown = nodesKnown;
  }

  public Optional<Start> plannedStart(Job job) {
    return job.isQueued() ? Optional.ofNullable(plannedStarts.get(job.id())) : Optional.empty();
  }

  /** By job. */
  public Map<Long, Start> plannedStarts() {
    return Collections.unmodifiableMap(plannedStarts);
  }

  /** The earliest starts that were found, by job. One that is far off may not be booked. */
  public SortedMap<Long, Long> soonest() {
    return Collections.unmodifiableSortedMap(soonest);
  }

  /** Why a queued job has not started. */
  public Reason reason(Job job) {
    if (!nodesKnown) {
      return new Reason(
          "ReqNodeNotAvail", "No job starts while the node service cannot be reached.");
    }
    if (notes.crowded.contains(job.spec().owner())
        && !notes.seenOfCrowded.contains(JobClass.of(job))) {
      return new Reason(
          "Priority",
          "Its owner has over %d different kinds of job waiting. The later ones are tried in turns."
              .formatted(JobQueue.IN_VIEW));
    }
    String by =
        plannedStart(job)
            .map(start -> " It is planned to start by " + Reason.time(start.startMillis()) + ".")
            .orElse("");
    Reason ruledOut = notes.ruledOut.isEmpty() ? null : notes.ruledOut.get(JobClass.of(job));
    Shortfall lack = notes.lacks.get(job.id());
    if (ruledOut != null && lack == null) {
      return new Reason(ruledOut.word(), ruledOut.message() + by);
    }
    List<Long> first = new ArrayList<>();
    for (String partition : job.spec().partitions()) {
      Optional.ofNullable(notes.firstByPartition.get(partition)).ifPresent(first::add);
    }
    if (lack != null && lack.what().startsWith(Shortfall.LICENCE)) {
      return new Reason("Licenses", "It " + lack.describe() + "." + by);
    }
    if (lack != null && (first.isEmpty() || first.contains(job.id()))) {
      return new Reason(
          "Resources", "It waits for other jobs to end: it " + lack.describe() + "." + by);
    }
    return new Reason(
        "Priority",
        (first.isEmpty() ? "It waits behind other jobs" : "It waits behind job " + first.getFirst())
            + ", and does not fit into a gap."
            + by);
  }
}
