package dev.allot.engine;

import dev.allot.engine.jobs.Dependencies;
import dev.allot.engine.jobs.Job;
import dev.allot.engine.jobs.JobIndex;
import dev.allot.engine.jobs.JobState;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Knows which jobs must be looked at again: because they, a job they wait for, or the time changed.
 */
final class Waiters implements JobIndex {
  private record Name(String owner, String name) {
    static Name of(Job job) {
      return new Name(job.spec().owner(), job.spec().name());
    }
  }

  private record Alarm(long millis, long jobId) {}

  private final NavigableSet<Long> due = new TreeSet<>();
  private final Map<Long, SortedSet<Long>> dependents = new HashMap<>();

  /** The jobs that have not ended, an array counting for its tasks. */
  private final Map<Name, NavigableSet<Long>> namesakes = new HashMap<>();

  /** Pending tasks that wait for namesakes. Their arrays stand for them among those. */
  private final Map<Name, SortedSet<Long>> singletonTasks = new HashMap<>();

  private final Map<Long, Alarm> alarmsByJob = new HashMap<>();
  private final NavigableSet<Alarm> alarms =
      new TreeSet<>(Comparator.comparingLong(Alarm::millis).thenComparingLong(Alarm::jobId));

  @Override
  public void change(@Nullable Job before, Job after) {
    if (before != null) {
      parentsOf(before).forEach(parent -> remove(dependents, parent, before.id()));
    }
    parentsOf(after)
        .forEach(
            parent -> dependents.computeIfAbsent(parent, _ -> new TreeSet<>()).add(after.id()));
    due.addAll(dependents.getOrDefault(after.id(), Collections.emptySortedSet()));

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
      setAlarm(after.id(), Decisions.NEVER);
    }
  }

  /** The owner's earlier jobs of the same name. */
  SortedSet<Long> earlierNamesakes(Job job) {
    return namesakes
        .getOrDefault(Name.of(job), Collections.emptyNavigableSet())
        .headSet(job.arrayId() == 0 ? job.id() : job.arrayId());
  }

  void setAlarm(long jobId, long millis) {
    Optional.ofNullable(alarmsByJob.remove(jobId)).ifPresent(alarms::remove);
    if (millis != Decisions.NEVER) {
      Alarm alarm = new Alarm(millis, jobId);
      alarmsByJob.put(jobId, alarm);
      alarms.add(alarm);
    }
  }

  long nextAlarmMillis() {
    return alarms.isEmpty() ? Decisions.NEVER : alarms.first().millis();
  }

  /** A job to look at, if there is one. */
  @Nullable Long next(long nowMillis) {
    while (nextAlarmMillis() <= nowMillis) {
      due.add(alarms.first().jobId());
      setAlarm(alarms.first().jobId(), Decisions.NEVER);
    }
    return due.pollFirst();
  }

  /** The jobs on which a pending job's terms are still open. */
  static List<Long> parentsOf(Job job) {
    return job.state() != JobState.PENDING || job.dependencies().terms().isEmpty()
        ? List.of()
        : job.dependencies().terms().stream()
            .filter(term -> term.isOpen() && term.kind() != Dependencies.Kind.SINGLETON)
            .map(Dependencies.Term::jobId)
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
