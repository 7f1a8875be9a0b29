package dev.allot.engine.queue;

import dev.allot.engine.cluster.Booking;
import dev.allot.engine.cluster.Cluster;
import dev.allot.engine.model.jobs.Job;
import dev.allot.engine.model.jobs.Run;
import dev.allot.engine.queue.eligibility.EligiblePartition;
import dev.allot.engine.queue.planning.PlannedStart;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SequencedMap;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The starts that the present pass has planned and booked. It also remembers those of the previous
 * pass, so that a plan does not move without reason.
 */
public final class PlannedStarts {
  private record Key(long jobId, EligiblePartition eligible, boolean soonest) {}

  private final Cluster cluster;
  private final SequencedMap<Long, PlannedStart> held = new LinkedHashMap<>();
  private final List<Booking> resumptions = new ArrayList<>();
  private List<PlannedStart> inherited = List.of();
  private Map<Key, PlannedStart> former = new HashMap<>();
  private Map<Key, PlannedStart> made = new HashMap<>();

  private SortedSet<Long> preemptors = new TreeSet<>();

  public PlannedStarts(Cluster cluster) {
    this.cluster = cluster;
  }

  @Nullable PlannedStart former(Candidate candidate, boolean soonest) {
    Key key = new Key(candidate.job().id(), candidate.eligible(), soonest);
    return made.containsKey(key) ? made.get(key) : former.get(key);
  }

  /** What the next pass will remember. */
  public List<PlannedStart> remembered() {
    return List.copyOf(former.values());
  }

  /**
   * Remembers what the engine of which this one is a copy did. Its eligible partitions are not this
   * one's, so they are matched by name.
   */
  public void inherit(List<PlannedStart> plans) {
    inherited = plans;
  }

  void matchInherited(SchedulingPass.Inputs in, JobsView jobs) {
    for (PlannedStart plan : inherited) {
      Job job = jobs.get(plan.job().id());
      if (job.isQueued() && JobClass.of(job).equals(JobClass.of(plan.job()))) {
        for (EligiblePartition eligible :
            in.queue().queueOf(job).options(in.eligibility()).partitions()) {
          if (eligible.partition().name().equals(plan.eligible().partition().name())) {
            former.put(
                new Key(job.id(), eligible, plan.soonest()),
                new PlannedStart(job, eligible, plan.booking(), plan.soonest()));
          }
        }
      }
    }
    inherited = List.of();
  }

  /** The jobs for which others were giving way when the last pass ended. */
  SortedSet<Long> preemptors() {
    return preemptors;
  }

  public void notePreemptors(List<Job> onNodes) {
    preemptors =
        onNodes.stream()
            .map(job -> job.presentRun().eviction())
            .filter(Objects::nonNull)
            .map(Run.Eviction::forJob)
            .collect(Collectors.toCollection(TreeSet::new));
  }

  boolean has(long jobId) {
    return held.containsKey(jobId);
  }

  Collection<PlannedStart> all() {
    return held.values();
  }

  /** The earliest start found for each job in this pass, whether or not it is held. */
  SortedMap<Long, Long> soonest() {
    SortedMap<Long, Long> starts = new TreeMap<>();
    made.values().stream()
        .filter(PlannedStart::soonest)
        .forEach(plan -> starts.merge(plan.job().id(), plan.startMillis(), Math::min));
    return starts;
  }

  void hold(PlannedStart plan) {
    cluster.book(plan.booking());
    plan.followers().forEach(cluster::book);
    held.put(plan.job().id(), plan);
    remember(plan);
  }

  /** Also a plan that is not held steers the next pass, which must come to the same result. */
  void remember(PlannedStart plan) {
    made.put(new Key(plan.job().id(), plan.eligible(), plan.soonest()), plan);
  }

  /** Keeps CPUs for a suspended job. */
  void hold(Booking resumption) {
    cluster.book(resumption);
    resumptions.add(resumption);
  }

  /**
   * Takes a job's planned start off the timeline, so that it does not stand in the job's own way.
   */
  @Nullable PlannedStart lift(Job job) {
    PlannedStart plan = held.remove(job.id());
    if (plan != null) {
      unbook(plan);
    }
    return plan;
  }

  /** Leaves only what runs hold on the timeline. A pass that was cut short forgets nothing. */
  void endPass(boolean cutShort) {
    if (cutShort) {
      former.forEach(made::putIfAbsent);
    }
    held.values().forEach(this::unbook);
    resumptions.forEach(cluster::unbook);
    held.clear();
    resumptions.clear();
    former = made;
    made = new HashMap<>();
  }

  private void unbook(PlannedStart plan) {
    cluster.unbook(plan.booking());
    plan.followers().forEach(cluster::unbook);
  }
}
