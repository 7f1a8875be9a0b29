package dev.allot.engine;

import static java.util.Objects.requireNonNull;

import dev.allot.engine.cluster.Cluster;
import dev.allot.engine.cluster.Partition;
import dev.allot.engine.jobs.Job;
import dev.allot.engine.jobs.JobTable;
import dev.allot.engine.jobs.Lifecycle;
import dev.allot.engine.jobs.Run;
import dev.allot.engine.queue.JobQueue;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import java.util.SortedSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Holds the jobs, keeps the queue and the nodes' use in step with them, and notes each change. */
final class JobBook {
  private final Cluster cluster;
  private final JobQueue queue = new JobQueue();
  private final SortedSet<Long> onNodes = new TreeSet<>();
  private JobTable active = JobTable.EMPTY;

  /** Ended jobs are known only until the next decisions, which carry them to storage. */
  private final Map<Long, Job> ended = new HashMap<>();

  private final SequencedMap<Long, Job> changed = new LinkedHashMap<>();
  private final List<Decisions.Change> changes = new ArrayList<>();
  private final List<Decisions.Charge> charges = new ArrayList<>();
  private final List<Decisions.Order> orders = new ArrayList<>();

  JobBook(Cluster cluster) {
    this.cluster = cluster;
  }

  JobTable active() {
    return active;
  }

  JobQueue queue() {
    return queue;
  }

  int countOnNodes() {
    return onNodes.size();
  }

  List<Job> onNodes() {
    return onNodes.stream().map(this::get).toList();
  }

  boolean hasChanges() {
    return !changed.isEmpty();
  }

  @Nullable Job find(long id) {
    Job job = active.get(id);
    return job != null ? job : ended.get(id);
  }

  Job get(long id) {
    Job job = find(id);
    if (job == null) {
      throw new Refusal(Outcome.Kind.NOT_FOUND, "There is no job " + id + ".");
    }
    return job;
  }

  /** Takes in a job from storage, unless a later version is here. */
  void restore(Job job) {
    if (find(job.id()) == null) {
      index(null, job);
    }
  }

  /** Records a new job or a new version of one. */
  void save(Job job, long nowMillis) {
    Job before = find(job.id());
    if (job.equals(before)) {
      return;
    }
    index(before, job);
    changed.put(job.id(), job);
    if (before == null || !before.state().slurmName().equals(job.state().slurmName())) {
      changes.add(new Decisions.Change(job, nowMillis));
    }
  }

  /** Moves a job, as already edited for its new state, through the life cycle. */
  void move(Job edited, Lifecycle.Trigger trigger, long nowMillis) {
    Lifecycle.Transition transition =
        Lifecycle.next(edited.state(), trigger)
            .orElseThrow(
                () ->
                    new Refusal(
                        Outcome.Kind.WRONG_STATE,
                        "Job %d is %s. Wait until it has ended."
                            .formatted(edited.id(), edited.state().slurmName())));
    Job job = edited;
    if (transition.effect() == Lifecycle.Effect.SETTLE) {
      job = charge(job, requireNonNull(job.ending()).millis());
    }
    job = job.edit().state(transition.to()).done();
    save(job, nowMillis);
    switch (transition.effect()) {
      case LAUNCH, STOP -> order(new Decisions.Put(job));
      case SETTLE -> order(new Decisions.Drop(job.id(), job.attempt()));
      case NONE -> {}
    }
  }

  /** Charges the job's run up to a time, and returns the job to save. */
  Job charge(Job job, long untilMillis) {
    Run run = job.presentRun();
    if (!run.isConfirmed()) {
      return job;
    }
    Run charged = run.chargedUntil(untilMillis);
    charges.add(
        new Decisions.Charge(
            job.id(),
            job.attempt(),
            charged.charges(),
            job.spec(),
            run.held(),
            run.chargedUntilMillis(),
            untilMillis));
    return job.edit().run(charged).done();
  }

  void order(Decisions.Order order) {
    orders.add(order);
  }

  /** Hands over all that was noted, and starts afresh. */
  Decisions close(@Nullable List<Partition> partitions, long wakeMillis) {
    Decisions decisions =
        new Decisions(
            List.copyOf(changed.values()),
            List.copyOf(changes),
            List.copyOf(charges),
            partitions,
            List.copyOf(orders),
            wakeMillis);
    changed.clear();
    changes.clear();
    charges.clear();
    orders.clear();
    ended.clear();
    return decisions;
  }

  private void index(@Nullable Job before, Job job) {
    if (before != null && before.isQueued()) {
      queue.remove(before);
    }
    if (job.isQueued()) {
      queue.add(job);
    }
    if (job.state().holdsNodes() && onNodes.add(job.id())) {
      cluster.take(job.presentRun().shares());
    } else if (!job.state().holdsNodes() && onNodes.remove(job.id())) {
      cluster.release(requireNonNull(before).presentRun().shares());
    }
    if (job.state().hasEnded()) {
      active = active.without(job.id());
      ended.put(job.id(), job);
    } else {
      active = active.with(job);
      ended.remove(job.id());
    }
  }
}
