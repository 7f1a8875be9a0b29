package dev.allot.engine.queue;

import dev.allot.engine.jobs.Job;
import dev.allot.engine.jobs.Reason;
import dev.allot.engine.placement.Shortfall;
import dev.allot.engine.planning.Plan;
import dev.allot.engine.resources.Share;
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

/** What the last pass found. A job's reason is worded from this when someone asks. */
public final class Waits {
  /** No pass can run, because the state of the nodes is not known. */
  public static final Waits NODES_UNKNOWN =
      new Waits(new Builder(), Map.of(), new TreeMap<>(), false);

  /** When and where a job will start at the latest, unless one of higher priority comes. */
  public record Promise(long startMillis, String partition, List<Share> shares) {}

  /** The notes of a pass under way. */
  static final class Builder {
    private final Map<JobClass, Reason> ruledOut = new HashMap<>();
    private final Map<Long, Shortfall> lacks = new HashMap<>();
    private final Map<String, Long> firstByPartition = new HashMap<>();

    private Set<String> crowded = Set.of();
    private final Set<JobClass> seenOfCrowded = new HashSet<>();

    void lookAt(List<Line> lines, Set<String> crowdedOwners) {
      crowded = crowdedOwners;
      for (Line line : crowded.isEmpty() ? List.<Line>of() : lines) {
        if (crowded.contains(line.jobClass.spec().owner())) {
          seenOfCrowded.add(line.jobClass);
        }
      }
    }

    void ruleOut(Line line, Reason reason) {
      ruledOut.put(line.jobClass, reason);
    }

    boolean hasRuledOut(Line line) {
      return ruledOut.containsKey(line.jobClass);
    }

    void lacks(Turn turn, Shortfall lack, boolean promised) {
      lacks.putIfAbsent(turn.job().id(), lack);
      if (promised) {
        firstByPartition.putIfAbsent(turn.venue().partition().name(), turn.job().id());
      }
    }

    Waits build(Collection<Plan> plans, SortedMap<Long, Long> soonest) {
      Map<Long, Promise> promises = new LinkedHashMap<>();
      for (Plan plan : plans) {
        promises.put(
            plan.job().id(),
            new Promise(
                plan.startMillis(), plan.venue().partition().name(), plan.booking().shares()));
      }
      return new Waits(this, promises, soonest, true);
    }
  }

  private final Builder notes;
  private final Map<Long, Promise> promises;
  private final SortedMap<Long, Long> soonest;
  private final boolean nodesKnown;

  private Waits(
      Builder notes,
      Map<Long, Promise> promises,
      SortedMap<Long, Long> soonest,
      boolean nodesKnown) {
    this.soonest = soonest;
    this.notes = notes;
    this.promises = promises;
    this.nodesKnown = nodesKnown;
  }

  public Optional<Promise> promise(Job job) {
    return job.isQueued() ? Optional.ofNullable(promises.get(job.id())) : Optional.empty();
  }

  /** By job. */
  public Map<Long, Promise> promises() {
    return Collections.unmodifiableMap(promises);
  }

  /** The earliest starts that were found, by job. One that is far off may not be promised. */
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
        promise(job)
            .map(
                promise -> " It is planned to start by " + Reason.time(promise.startMillis()) + ".")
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
