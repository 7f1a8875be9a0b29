package dev.allot.engine.lifecycle.dependencies;

import static java.util.Objects.requireNonNull;

import dev.allot.engine.events.Decisions;
import dev.allot.engine.model.jobs.Dependencies;
import dev.allot.engine.model.jobs.Job;
import dev.allot.engine.model.jobs.JobIndex;
import dev.allot.engine.model.jobs.JobState;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/**
 * The jobs that must be checked again, because they changed, a job that they depend on changed, or
 * a time that they waited for has come.
 *
 * <p>One event can concern a great many jobs. Only a limited number are handed out for each commit,
 * with the owners taking turns, so that no commit is long and no owner waits for another.
 */
public final class RecheckQueue implements JobIndex {
  private record Name(String owner, String name) {
    static Name of(Job job) {
      return new Name(job.spec().owner(), job.spec().name());
    }
  }

  /** So many jobs, each counting once more for every few terms, between two decisions. */
  private static final int ALLOWANCE = 500;

  /** A spent allowance is followed by a rest, which leaves most commits free of such jobs. */
  private static final int JOBS_PER_MILLI = 4;

  /** If it has an owner, it rings in that owner's turn. Otherwise it cannot wait. */
  private record Alarm(long millis, long jobId, @Nullable String owner) {}

  private final NavigableSet<Long> due = new TreeSet<>();
  private final DependentsIndex dependents = new DependentsIndex();

  /** By owner, the one whose turn is next first. */
  private final SequencedMap<String, NavigableSet<Long>> backlog = new LinkedHashMap<>();

  private int allowance = ALLOWANCE;
  private long spentMillis;
  private long restMillis;

  /** The jobs that have not ended, an array counting for its tasks. */
  private final Map<Name, NavigableSet<Long>> namesakes = new HashMap<>();

  /** Pending tasks that wait for namesakes. Their arrays stand for them among those. */
  private final Map<Name, SortedSet<Long>> singletonTasks = new HashMap<>();

  private final Map<Long, Alarm> alarmsByJob = new HashMap<>();
  private final NavigableSet<Alarm> alarms =
      new TreeSet<>(Comparator.comparingLong(Alarm::millis).thenComparingLong(Alarm::jobId));

  @Override
  public void change(@Nullable Job before, Job after) {
    dependents.change(before, after);

    if (before != null && isSingletonTask(before)) {
      remove(singletonTasks, Name.of(before), before.id());
    }
    if (isSingletonTask(after)) {
      singletonTasks.computeIfAbsent(Name.of(after), _ -> new TreeSet<>()).add(after.id());
    }

    Name was = before == null ? null : nameOf(before);
    Name is = nameOf(after);
    if (was != null && !was.equals(is)) {
      remove(namesakes, was, after.id());
      Optional.ofNullable(namesakes.get(was))
          .map(NavigableSet::first)
          .filter(first -> first > after.id())
          .ifPresent(due::add);
      due.addAll(singletonTasks.getOrDefault(was, Collections.emptySortedSet()));
    }
    if (is != null && !is.equals(was)) {
      namesakes.computeIfAbsent(is, _ -> new TreeSet<>()).add(after.id());
    }

    if (after.state() == JobState.PENDING
        || (after.state() == JobState.RUNNING && after.presentRun().eviction() != null)) {
      due.add(after.id());
    } else {
      clearAlarm(after.id());
    }
  }

  public DependentsIndex dependents() {
    return dependents;
  }

  /** Whether another job may wait for this one. */
  boolean mayBeAwaited(Job job) {
    return dependents.isAwaited(job.id())
        || parentsOf(job).contains(job.id())
        || singletonTasks.containsKey(Name.of(job))
        || namesakes.getOrDefault(Name.of(job), Collections.emptyNavigableSet()).higher(job.id())
            != null;
  }

  /** The owner's earlier jobs of the same name. */
  SortedSet<Long> earlierNamesakes(Job job) {
    return namesakes
        .getOrDefault(Name.of(job), Collections.emptyNavigableSet())
        .headSet(job.arrayId() == 0 ? job.id() : job.arrayId());
  }

  public void setAlarm(Job job, long millis) {
    clearAlarm(job.id());
    if (millis != Decisions.NEVER) {
      boolean canWait = job.state() == JobState.PENDING && !job.isQueued();
      Alarm alarm = new Alarm(millis, job.id(), canWait ? job.spec().owner() : null);
      alarmsByJob.put(job.id(), alarm);
      alarms.add(alarm);
    }
  }

  private void clearAlarm(long jobId) {
    Optional.ofNullable(alarmsByJob.remove(jobId)).ifPresent(alarms::remove);
  }

  public long nextAlarmMillis() {
    return alarms.isEmpty() ? Decisions.NEVER : alarms.first().millis();
  }

  /** A job to look at, if there is one. */
  public @Nullable Long next(long nowMillis, LongFunction<@Nullable Job> jobs) {
    while (nextAlarmMillis() <= nowMillis) {
      Alarm alarm = alarms.first();
      (alarm.owner() == null ? due : backlogOf(alarm.owner())).add(alarm.jobId());
      clearAlarm(alarm.jobId());
    }
    addStirred();
    if (!due.isEmpty() || backlog.isEmpty() || allowance <= 0 || isResting(nowMillis)) {
      return due.pollFirst();
    }
    Map.Entry<String, NavigableSet<Long>> turn = requireNonNull(backlog.pollFirstEntry());
    long id = turn.getValue().removeFirst();
    if (!turn.getValue().isEmpty()) {
      backlog.put(turn.getKey(), turn.getValue());
    }
    Job job = jobs.apply(id);
    allowance -= job == null ? 1 : job.dependencies().weight();
    return id;
  }

  /**
   * Has the jobs that have yet to hear of a change of this one looked at next, however many they
   * are.
   */
  public void hurry(long parentId) {
    addStirred();
    backlog.forEach(
        (owner, behind) ->
            dependents.of(parentId, owner).forEach(ids -> due.addAll(inBoth(ids, behind))));
  }

  private void addStirred() {
    dependents.tell((owner, ids) -> backlogOf(owner).addAll(ids));
  }

  /** It walks the smaller. */
  private static List<Long> inBoth(Set<Long> one, Set<Long> other) {
    return one.size() > other.size()
        ? inBoth(other, one)
        : one.stream().filter(other::contains).toList();
  }

  /** Gives a new allowance, and returns when the jobs that have been left are due. */
  public long renew(long nowMillis) {
    if (allowance <= 0) {
      spentMillis = nowMillis;
      restMillis = ((long) ALLOWANCE - allowance) / JOBS_PER_MILLI;
    }
    allowance = ALLOWANCE;
    return backlog.isEmpty()
        ? Decisions.NEVER
        : isResting(nowMillis) ? spentMillis + restMillis : nowMillis;
  }

  private boolean isResting(long nowMillis) {
    return nowMillis >= spentMillis && nowMillis < spentMillis + restMillis;
  }

  private NavigableSet<Long> backlogOf(String owner) {
    return backlog.computeIfAbsent(owner, _ -> new TreeSet<>());
  }

  /** The jobs on which a pending job's terms are still open. */
  public static List<Long> parentsOf(Job job) {
    return openTerms(job).stream().map(Dependencies.Term::jobId).toList();
  }

  static List<Dependencies.Term> openTerms(Job job) {
    return job.state() != JobState.PENDING || job.dependencies().terms().isEmpty()
        ? List.of()
        : job.dependencies().terms().stream()
            .filter(term -> term.isOpen() && term.kind() != Dependencies.Kind.SINGLETON)
            .toList();
  }

  static boolean awaitsNamesakes(Job job) {
    return job.dependencies().terms().stream()
        .anyMatch(term -> term.kind() == Dependencies.Kind.SINGLETON && term.isOpen());
  }

  private static boolean isSingletonTask(Job job) {
    return job.task() != null && job.state() == JobState.PENDING && awaitsNamesakes(job);
  }

  private static @Nullable Name nameOf(Job job) {
    return job.state().hasEnded() || job.task() != null ? null : Name.of(job);
  }

  private static <K> void remove(Map<K, ? extends Set<Long>> groups, K key, long id) {
    Set<Long> group = groups.get(key);
    if (group != null && group.remove(id) && group.isEmpty()) {
      groups.remove(key);
    }
  }
}
