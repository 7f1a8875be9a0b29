package dev.allot.engine.queue;

import dev.allot.engine.model.jobs.Job;
import dev.allot.engine.model.jobs.Reason;
import dev.allot.engine.model.resources.NodeAllocation;
import dev.allot.engine.placement.Shortfall;
import dev.allot.engine.queue.eligibility.EligiblePartition;
import dev.allot.engine.queue.planning.PlannedStart;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.StringJoiner;
import java.util.TreeMap;

/**
 * What the last pass found out about the jobs that it did not start. A job's reason is put into
 * words from this when someone asks.
 */
public final class WaitReasons {
  /** No pass can run, because the state of the nodes is not known. */
  public static final WaitReasons NODES_UNKNOWN =
      new WaitReasons(new Builder(), Map.of(), new TreeMap<>(), false);

  /** When and where a job is to start. */
  public record Start(long startMillis, String partition, List<NodeAllocation> parts) {}

  /** What keeps jobs out of a partition besides a lack of nodes. The first counts most. */
  enum Bar {
    LIMIT,
    RESERVATION,
    LICENCE,
    /** There is room, which is kept for other waiting jobs. */
    KEPT
  }

  private record Note(String partition, Bar bar, Reason reason) {}

  private record Lack(String partition, String subqueue, Shortfall shortfall) {}

  /** The notes of a pass under way. */
  static final class Builder {
    private final Map<JobClass, Reason> ruledOut = new HashMap<>();
    private final Map<JobClass, List<Note>> barred = new HashMap<>();
    private final Set<JobClass> stopped = new HashSet<>();
    private final Map<Long, Lack> lacks = new HashMap<>();
    private final Map<String, Job> firstBySubqueue = new HashMap<>();

    /** For the classes that name partitions in which they may not start, the others. */
    private final Map<JobClass, List<String>> open = new HashMap<>();

    private Set<String> crowded = Set.of();
    private final Set<JobClass> seenOfCrowded = new HashSet<>();

    void noteOpen(ClassQueue classQueue, List<EligiblePartition> partitions) {
      if (partitions.size() < classQueue.jobClass.spec().partitions().size()) {
        open.put(
            classQueue.jobClass, partitions.stream().map(one -> one.partition().name()).toList());
      }
    }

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

    /** Keeps, for each partition of a class, what counts most. */
    void note(Candidate candidate, Bar bar, Reason reason) {
      String partition = candidate.eligible().partition().name();
      List<Note> notes =
          barred.computeIfAbsent(candidate.classQueue().jobClass, _ -> new ArrayList<>(1));
      notes.removeIf(old -> old.partition().equals(partition) && old.bar().compareTo(bar) >= 0);
      if (notes.stream().noneMatch(old -> old.partition().equals(partition))) {
        notes.add(new Note(partition, bar, reason));
      }
    }

    /** The same for what the pass has acted on, and not only found worth telling. */
    void ruleOut(Candidate candidate, Bar bar, Reason reason) {
      note(candidate, bar, reason);
      stopped.add(candidate.classQueue().jobClass);
    }

    boolean hasRuledOut(ClassQueue classQueue) {
      return ruledOut.containsKey(classQueue.jobClass) || stopped.contains(classQueue.jobClass);
    }

    void lacks(Candidate candidate, Shortfall lack, boolean planned) {
      EligiblePartition eligible = candidate.eligible();
      Job first = firstBySubqueue.get(eligible.subqueue());
      // A job that is first anywhere waits for room, and not for its turn.
      lacks.merge(
          candidate.job().id(),
          new Lack(eligible.partition().name(), eligible.subqueue(), lack),
          (old, next) -> first == null && !isFirst(candidate.job(), old) ? next : old);
      if (planned && first == null) {
        firstBySubqueue.put(eligible.subqueue(), candidate.job());
      }
    }

    private boolean isFirst(Job job, Lack lack) {
      return firstBySubqueue.getOrDefault(lack.subqueue(), job).id() == job.id();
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
    if (!notes.ruledOut.isEmpty() || !notes.barred.isEmpty()) {
      JobClass jobClass = JobClass.of(job);
      Reason ruledOut = notes.ruledOut.get(jobClass);
      List<Note> barred = notes.barred.get(jobClass);
      if (ruledOut != null) {
        return ruledOut;
      } else if (barred != null) {
        return barred(job, barred);
      }
    }
    Lack lack = notes.lacks.get(job.id());
    if (lack != null && notes.isFirst(job, lack)) {
      return new Reason(
          "Resources",
          "It waits for other jobs to end: %sit %s."
              .formatted(
                  job.spec().partitions().size() > 1
                      ? "in partition " + lack.partition() + " "
                      : "",
                  lack.shortfall().describe()));
    }
    List<String> named = job.spec().partitions();
    String behind =
        (notes.open.isEmpty() ? named : notes.open.getOrDefault(JobClass.of(job), named))
            .stream()
                .map(name -> notes.firstBySubqueue.get(subqueue(name, job)))
                .filter(first -> first != null && first.id() != job.id())
                .findFirst()
                .map(first -> "job " + first.label())
                .orElse("other jobs");
    return new Reason("Priority", "It waits behind " + behind + ", and does not fit into a gap.");
  }

  private static String subqueue(String partition, Job job) {
    String reservation = job.spec().reservation();
    return reservation.isEmpty() ? partition : partition + "/" + reservation;
  }

  /** A bar in one partition goes before a lack of room in another, where nodes may stand idle. */
  private Reason barred(Job job, List<Note> found) {
    List<Note> sorted = found.stream().sorted(Comparator.comparing(Note::bar)).toList();
    Reason first = sorted.getFirst().reason();
    if (sorted.size() == job.spec().partitions().size()
        && sorted.stream().allMatch(note -> note.reason().equals(first))) {
      return first;
    }
    StringJoiner message = new StringJoiner(" ");
    sorted.forEach(note -> message.add(note.reason().in(note.partition()).message()));
    Lack lack = notes.lacks.get(job.id());
    if (lack != null
        && sorted.stream().noneMatch(note -> note.partition().equals(lack.partition()))) {
      message.add(
          "In partition %s: It %s.".formatted(lack.partition(), lack.shortfall().describe()));
    }
    return new Reason(first.word(), message.toString());
  }
}
