package dev.allot.engine.lifecycle;

import static java.util.Objects.requireNonNull;

import dev.allot.engine.events.Decisions;
import dev.allot.engine.events.EngineSettings;
import dev.allot.engine.events.Event;
import dev.allot.engine.events.Outcome;
import dev.allot.engine.events.RefusedException;
import dev.allot.engine.model.jobs.ArrayProgress;
import dev.allot.engine.model.jobs.ArrayTask;
import dev.allot.engine.model.jobs.Job;
import dev.allot.engine.model.jobs.JobIndex;
import dev.allot.engine.model.jobs.JobState;
import dev.allot.engine.model.jobs.JobTable;
import dev.allot.engine.model.jobs.Lifecycle;
import dev.allot.engine.model.jobs.Run;
import dev.allot.engine.model.policy.Policy;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Holds the jobs that the engine knows. Every change of a job goes through it, so that it can
 * update the indexes, such as the queue, and collect the change for the next {@link Decisions}.
 */
public final class JobRegistry {
  /** Prices an interval of a run, and takes it from the job's budgets. */
  public interface Charger {
    Decisions.Charge charge(Job job, long fromMillis, long toMillis);
  }

  private final List<JobIndex> indexes;
  private final Charger charger;
  private final SortedSet<Long> onNodes = new TreeSet<>();
  private final SortedSet<Long> evicted = new TreeSet<>();

  /** For each array, the ids of its tasks that have become jobs and not ended, by index. */
  private final Map<Long, SortedMap<Integer, Long>> tasks = new HashMap<>();

  private final Map<String, Integer> activeByOwner = new HashMap<>();
  private JobTable active = JobTable.EMPTY;
  private long lastId;
  private Set<String> disabled = Set.of();

  /**
   * Ended jobs are known until the decisions that carry them to storage, and while some job has yet
   * to hear of them.
   */
  private final Map<Long, Job> ended = new HashMap<>();

  private final SequencedMap<Long, Job> changed = new LinkedHashMap<>();
  private final List<Decisions.Change> changes = new ArrayList<>();
  private final List<Decisions.Charge> charges = new ArrayList<>();
  private final List<Decisions.Order> orders = new ArrayList<>();
  private final List<Job> attempts = new ArrayList<>();

  public JobRegistry(long lastId, List<JobIndex> indexes, Charger charger) {
    this.charger = charger;
    this.lastId = lastId;
    this.indexes = indexes;
  }

  /** The next job that is saved for the first time has the id after this. */
  public long lastId() {
    return lastId;
  }

  public JobTable active() {
    return active;
  }

  public List<Job> evicted() {
    return evicted.isEmpty() ? List.of() : evicted.stream().map(this::get).toList();
  }

  public SortedMap<Integer, Long> activeTasks(long arrayId) {
    return tasks.getOrDefault(arrayId, Collections.emptySortedMap());
  }

  public int countOnNodes() {
    return onNodes.size();
  }

  public List<Job> onNodes() {
    return onNodes.stream().map(this::get).toList();
  }

  public boolean hasChanges() {
    return !changed.isEmpty();
  }

  public @Nullable Job find(long id) {
    Job job = active.get(id);
    return job != null ? job : ended.get(id);
  }

  public Job get(long id) {
    Job job = find(id);
    if (job == null) {
      throw new RefusedException(Outcome.Kind.NOT_FOUND, "There is no job " + id + ".");
    }
    return job;
  }

  /**
   * Refuses one more job for each of these owners, if the queue or an owner may not have so many.
   */
  public void checkRoom(List<String> owners, EngineSettings settings) {
    int more = owners.size();
    if (more > 0 && (long) active.size() + more > settings.maxActiveJobs()) {
      throw new RefusedException(
          Outcome.Kind.FULL,
          "The queue is full: it has %d jobs, and no room for %d more. Try again when some have ended."
              .formatted(active.size(), more));
    }
    int most = settings.maxActiveJobsPerUser();
    Map<String, Integer> added = new HashMap<>();
    for (String owner : owners) {
      int has = activeByOwner.getOrDefault(owner, 0);
      if ((long) has + added.merge(owner, 1, Integer::sum) > most) {
        throw new RefusedException(
            Outcome.Kind.FULL,
            "The user %s has %d jobs that have not ended, and may have %d. Try again when some have ended, or submit an array."
                .formatted(owner, has, most));
      }
    }
  }

  /** Takes in a job from storage, unless a later version is here. */
  public void restore(Job job) {
    if (find(job.id()) == null) {
      index(null, job);
    }
  }

  /** Stores and charges jobs that have ended elsewhere. No one hears of them as changes. */
  public void adopt(Event.Import past) {
    for (List<Job> runs : past.jobs()) {
      long id = runs.getLast().id();
      if (find(id) != null || (id > past.knownLastId() && id <= lastId)) {
        throw new RefusedException(
            Outcome.Kind.ALREADY_EXISTS,
            "The id %d has just been given to another job. Import with an offset to the ids."
                .formatted(id));
      }
    }
    for (List<Job> runs : past.jobs()) {
      List<Job> charged =
          runs.stream()
              .map(
                  job ->
                      job.run() == null ? job : charge(job, requireNonNull(job.ending()).millis()))
              .toList();
      attempts.addAll(charged.subList(0, charged.size() - 1));
      index(null, charged.getLast());
      changed.put(charged.getLast().id(), charged.getLast());
    }
  }

  public boolean isDisabled(String user) {
    return disabled.contains(user);
  }

  public void setDisabled(Set<String> users, long nowMillis) {
    boolean grows = !disabled.containsAll(users);
    disabled = users;
    if (grows) {
      active.visit(
          0,
          Long.MAX_VALUE,
          false,
          job -> {
            if (lacksHold(job)) {
              save(get(job.id()), nowMillis);
            }
            return true;
          });
    }
  }

  private boolean lacksHold(Job job) {
    return job.state() == JobState.PENDING
        && job.hold() != Job.Hold.ADMINISTRATOR
        && isDisabled(job.spec().owner());
  }

  /** Records a new job or a new version of one. Every way into the queue leads through here. */
  public void save(Job given, long nowMillis) {
    Job job = lacksHold(given) ? given.withHold(Job.Hold.ADMINISTRATOR) : given;
    Job before = find(job.id());
    if (job.equals(before)) {
      return;
    }
    index(before, job);
    changed.put(job.id(), job);
    if (before == null || !before.state().slurmName().equals(job.state().slurmName())) {
      changes.add(new Decisions.Change(job, nowMillis));
    }
    ArrayTask task = job.task();
    JobState from = before == null ? null : before.state();
    if (task != null && from != job.state()) {
      Job array = get(task.arrayId());
      ArrayProgress progress =
          requireNonNull(array.array()).after(task.index(), from, job.state(), nowMillis);
      save(ArrayStates.advanced(array, progress, nowMillis), nowMillis);
    }
  }

  /** Moves a job, as already edited for its new state, through the life cycle. */
  public void move(Job edited, Lifecycle.Trigger trigger, long nowMillis) {
    moveAlone(edited, trigger, nowMillis);
    if (edited.spec().component().exists()) {
      ComponentEnds.follow(this, get(edited.id()), nowMillis);
    }
  }

  /** The same, with no regard to its other components. */
  void moveAlone(Job edited, Lifecycle.Trigger trigger, long nowMillis) {
    Lifecycle.Transition transition =
        Lifecycle.next(edited.state(), trigger)
            .orElseThrow(
                () ->
                    new RefusedException(
                        Outcome.Kind.WRONG_STATE,
                        "Job %d is %s. Wait until it has ended."
                            .formatted(edited.id(), edited.state().slurmName())));
    Job job = edited;
    if (transition.effect() == Lifecycle.Effect.SETTLE) {
      job = charge(job, requireNonNull(job.ending()).millis());
    }
    if (transition.to() == JobState.PENDING && job.run() != null && job.ending() != null) {
      attempts.add(job);
    }
    job = job.withState(transition.to());
    save(job, nowMillis);
    switch (transition.effect()) {
      case LAUNCH, STOP, TELL -> order(new Decisions.Put(job));
      case SETTLE -> order(new Decisions.Drop(job.id(), job.attempt()));
      case NONE -> {}
    }
  }

  /** Charges the job's run up to a time, and returns the job to save. */
  public Job charge(Job job, long untilMillis) {
    Run run = job.presentRun();
    if (!run.isConfirmed() || (run.suspended() && untilMillis >= run.chargedUntilMillis())) {
      return job;
    }
    Job charged = job.withRun(run.chargedUntil(untilMillis));
    charges.add(charger.charge(charged, run.chargedUntilMillis(), untilMillis));
    return charged;
  }

  /** Charges a running job that has an eviction up to now, and stops its processes. */
  public void suspend(Job job, long nowMillis) {
    Job charged = charge(job, Math.max(nowMillis, job.presentRun().chargedUntilMillis()));
    move(
        charged.withRun(charged.presentRun().withSuspended(true)),
        Lifecycle.Trigger.SUSPEND,
        nowMillis);
  }

  public void order(Decisions.Order order) {
    orders.add(order);
  }

  /** Hands over all that was noted, and starts afresh. */
  public Decisions close(@Nullable Policy policy, long wakeMillis, LongPredicate awaited) {
    Decisions decisions =
        new Decisions(
            List.copyOf(changed.values()),
            List.copyOf(changes),
            List.copyOf(charges),
            policy,
            List.copyOf(orders),
            wakeMillis,
            List.copyOf(attempts));
    attempts.clear();
    changed.clear();
    changes.clear();
    charges.clear();
    orders.clear();
    ended.keySet().removeIf(id -> !awaited.test(id));
    return decisions;
  }

  private void index(@Nullable Job before, Job job) {
    for (JobIndex index : indexes) {
      index.change(before, job);
    }
    lastId = Math.max(lastId, job.id());
    include(onNodes, job, job.state().holdsNodes());
    include(evicted, job, job.state().holdsNodes() && job.presentRun().eviction() != null);
    ArrayTask task = job.task();
    if (task != null) {
      SortedMap<Integer, Long> siblings =
          tasks.computeIfAbsent(task.arrayId(), _ -> new TreeMap<>());
      siblings.compute(task.index(), (_, _) -> job.state().hasEnded() ? null : job.id());
      if (siblings.isEmpty()) {
        tasks.remove(task.arrayId());
      }
    }
    boolean wasActive = before != null && !before.state().hasEnded();
    if (wasActive == job.state().hasEnded()) {
      activeByOwner.merge(
          job.spec().owner(),
          wasActive ? -1 : 1,
          (had, step) -> had + step == 0 ? null : Integer.valueOf(had + step));
    }
    if (job.state().hasEnded()) {
      active = active.without(job.id());
      ended.put(job.id(), job);
    } else {
      active = active.with(job);
      ended.remove(job.id());
    }
  }

  private static void include(Set<Long> ids, Job job, boolean belongs) {
    if (belongs) {
      ids.add(job.id());
    } else {
      ids.remove(job.id());
    }
  }
}
