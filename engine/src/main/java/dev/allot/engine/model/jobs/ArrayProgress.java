package dev.allot.engine.model.jobs;

import java.util.Collections;
import java.util.EnumMap;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * What has become of an array's tasks. Each task is still waiting, has become a job, or was
 * dropped, which means that it ended without ever starting.
 *
 * @param throttle how many may hold nodes at once, or 0 for any number
 * @param dropped those that ended without ever becoming jobs
 * @param unmet those of them whose corresponding tasks, which they depended on, did not complete
 * @param failed those that became jobs and ended in any state but COMPLETED
 * @param jobs how many of those that became jobs are in each state
 * @param lastStartMillis when the latest became a job
 */
public record ArrayProgress(
    IndexSet all,
    int throttle,
    IndexSet waiting,
    IndexSet dropped,
    IndexSet unmet,
    IndexSet failed,
    Map<JobState, Integer> jobs,
    long lastStartMillis) {
  public static final int MAX_TASKS = 1_000_001;
  public static final int MAX_INDEX = 4_000_000;

  public static ArrayProgress of(IndexSet all, int throttle) {
    return new ArrayProgress(
        all, throttle, all, IndexSet.EMPTY, IndexSet.EMPTY, IndexSet.EMPTY, Map.of(), 0);
  }

  /** How many of the tasks that became jobs are in such states. */
  public int count(Predicate<JobState> states) {
    int sum = 0;
    for (JobState state : JobState.values()) {
      sum += states.test(state) ? jobs.getOrDefault(state, 0) : 0;
    }
    return sum;
  }

  public boolean isAtThrottle() {
    return throttle > 0 && count(JobState::holdsNodes) >= throttle;
  }

  public boolean hasFailed(int index) {
    return failed.contains(index) || dropped.contains(index);
  }

  public ArrayProgress throttled(int most) {
    return new ArrayProgress(all, most, waiting, dropped, unmet, failed, jobs, lastStartMillis);
  }

  /** Without these waiting tasks. */
  public ArrayProgress dropping(IndexSet tasks) {
    return new ArrayProgress(
        all,
        throttle,
        waiting.minus(tasks),
        dropped.union(tasks),
        unmet,
        failed,
        jobs,
        lastStartMillis);
  }

  /** The same, because the tasks that they depend on did not complete. */
  public ArrayProgress droppingAsUnmet(IndexSet tasks) {
    return new ArrayProgress(
        all,
        throttle,
        waiting.minus(tasks),
        dropped.union(tasks),
        unmet.union(tasks),
        failed,
        jobs,
        lastStartMillis);
  }

  /** After a task has entered a state from another or, if that is null, from waiting. */
  public ArrayProgress after(int index, @Nullable JobState from, JobState to, long nowMillis) {
    Map<JobState, Integer> counts = new EnumMap<>(JobState.class);
    counts.putAll(jobs);
    counts.merge(to, 1, Integer::sum);
    if (from != null) {
      counts.computeIfPresent(from, (_, count) -> count == 1 ? null : count - 1);
    }
    boolean fails = to.hasEnded() && to != JobState.COMPLETED;
    return new ArrayProgress(
        all,
        throttle,
        waiting.without(index),
        dropped,
        unmet,
        fails ? failed.with(index) : failed.without(index),
        Collections.unmodifiableMap(counts),
        from == null ? nowMillis : lastStartMillis);
  }
}
