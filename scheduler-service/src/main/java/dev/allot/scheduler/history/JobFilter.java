package dev.allot.scheduler.history;

import dev.allot.engine.jobs.Job;
import dev.allot.engine.jobs.JobSpec;
import dev.allot.engine.jobs.JobState;
import java.util.Arrays;
import java.util.Set;

/**
 * Which jobs are wanted. An empty set matches all.
 *
 * @param states Slurm's names
 * @param sinceMillis leaves out jobs that ended before it
 * @param untilMillis leaves out jobs submitted after it
 */
public record JobFilter(
    Set<Long> ids,
    Set<String> states,
    Set<String> owners,
    Set<String> accounts,
    Set<String> partitions,
    Set<String> names,
    long sinceMillis,
    long untilMillis) {

  public static JobFilter ofIds(Set<Long> ids) {
    return new JobFilter(ids, Set.of(), Set.of(), Set.of(), Set.of(), Set.of(), 0, Long.MAX_VALUE);
  }

  /** Whether no job that has ended can match, so that a snapshot has the whole answer. */
  public boolean wantsOnlyActive() {
    return !states.isEmpty()
        && Arrays.stream(JobState.values())
            .noneMatch(state -> state.hasEnded() && states.contains(state.slurmName()));
  }

  /** Whether a job that has not ended matches. */
  public boolean matchesActive(Job job) {
    JobSpec spec = job.spec();
    return allows(ids, job.id())
        && allows(states, job.state().slurmName())
        && allows(owners, spec.owner())
        && allows(accounts, spec.account())
        && allows(partitions, spec.partition())
        && allows(names, spec.name())
        && job.submitMillis() <= untilMillis;
  }

  private static <T> boolean allows(Set<T> values, T value) {
    return values.isEmpty() || values.contains(value);
  }
}
