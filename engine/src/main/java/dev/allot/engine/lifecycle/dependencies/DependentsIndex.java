package dev.allot.engine.lifecycle.dependencies;

import dev.allot.engine.model.jobs.ArrayProgress;
import dev.allot.engine.model.jobs.ArrayTask;
import dev.allot.engine.model.jobs.Dependencies;
import dev.allot.engine.model.jobs.IndexSet;
import dev.allot.engine.model.jobs.Job;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Records which pending jobs depend on each job, so that a change to that job can be passed on to
 * just those that it concerns.
 */
public final class DependentsIndex {
  /** Stands for every task, each of which an array that waits task by task cares about. */
  private static final int EACH_TASK = -2;

  /** A job as a whole, if the index is {@link IndexSet#NONE}, or else a task of it. */
  private record Watch(long jobId, int index) {}

  /** By parent, then by the index watched, then by owner. */
  private final Map<Long, Map<Integer, Map<String, SortedSet<Long>>>> watchers = new HashMap<>();

  private final Map<String, Long> termsByOwner = new HashMap<>();

  /** What has changed since the watchers were last told. */
  private final Set<Watch> stirred = new LinkedHashSet<>();

  void change(@Nullable Job before, Job after) {
    boolean same =
        before != null
            && before.state() == after.state()
            && before.dependencies().equals(after.dependencies());
    if (!same) {
      if (before != null) {
        watchesOf(before).forEach(watch -> remove(watch, before));
        count(before, -1);
      }
      watchesOf(after).forEach(watch -> add(watch, after));
      count(after, 1);
    }
    stir(before, after);
  }

  /** Hands over, by owner, the jobs that the changes so far concern. */
  void tell(BiConsumer<String, SortedSet<Long>> concerned) {
    for (Watch watch : stirred) {
      watchers
          .getOrDefault(watch.jobId(), Map.of())
          .getOrDefault(watch.index(), Map.of())
          .forEach(concerned);
    }
    stirred.clear();
  }

  public boolean isAwaited(long jobId) {
    return watchers.containsKey(jobId);
  }

  public Set<Long> awaited() {
    return watchers.keySet();
  }

  /** An owner's jobs that wait for one job, in a set for each part of it. */
  List<SortedSet<Long>> of(long jobId, String owner) {
    return watchers.getOrDefault(jobId, Map.of()).values().stream()
        .flatMap(byOwner -> Stream.ofNullable(byOwner.get(owner)))
        .toList();
  }

  /** How many terms an owner's jobs have between them. */
  long terms(String owner) {
    return termsByOwner.getOrDefault(owner, 0L);
  }

  private void stir(@Nullable Job before, Job after) {
    boolean moved = before == null || before.state() != after.state();
    ArrayTask task = after.task();
    if (task != null && moved && isAwaited(task.arrayId())) {
      stirred.add(new Watch(task.arrayId(), task.index()));
      if (after.state().hasEnded() || (before != null && before.state().hasEnded())) {
        stirred.add(new Watch(task.arrayId(), EACH_TASK));
      }
    }
    ArrayProgress was = before == null ? null : before.array();
    ArrayProgress is = after.array();
    boolean dropped = was != null && is != null && !was.dropped().equals(is.dropped());
    if (moved || dropped) {
      for (int index : watchers.getOrDefault(after.id(), Map.of()).keySet()) {
        if (moved || index != IndexSet.NONE) {
          stirred.add(new Watch(after.id(), index));
        }
      }
    }
  }

  private void count(Job job, int sign) {
    int terms = job.state().hasEnded() ? 0 : job.dependencies().terms().size();
    if (terms > 0) {
      termsByOwner.merge(
          job.spec().owner(),
          (long) sign * terms,
          (had, more) -> had + more == 0 ? null : Long.valueOf(had + more));
    }
  }

  private void add(Watch watch, Job job) {
    watchers
        .computeIfAbsent(watch.jobId(), _ -> new TreeMap<>())
        .computeIfAbsent(watch.index(), _ -> new TreeMap<>())
        .computeIfAbsent(job.spec().owner(), _ -> new TreeSet<>())
        .add(job.id());
  }

  private void remove(Watch watch, Job job) {
    watchers.computeIfPresent(
        watch.jobId(),
        (_, byIndex) -> {
          byIndex.computeIfPresent(
              watch.index(),
              (_, byOwner) -> {
                byOwner.computeIfPresent(
                    job.spec().owner(),
                    (_, ids) -> ids.remove(job.id()) && ids.isEmpty() ? null : ids);
                return byOwner.isEmpty() ? null : byOwner;
              });
          return byIndex.isEmpty() ? null : byIndex;
        });
  }

  private static List<Watch> watchesOf(Job job) {
    return RecheckQueue.openTerms(job).stream()
        .map(term -> new Watch(term.jobId(), indexOf(job, term)))
        .toList();
  }

  private static int indexOf(Job job, Dependencies.Term term) {
    if (term.index() != IndexSet.NONE || term.kind() != Dependencies.Kind.AFTER_CORRESPONDING) {
      return term.index();
    }
    ArrayTask own = job.task();
    return own != null ? own.index() : job.array() != null ? EACH_TASK : IndexSet.NONE;
  }
}
