package dev.allot.scheduler.store.history;

import dev.allot.engine.model.jobs.Job;
import dev.allot.engine.model.jobs.JobSpec;
import dev.allot.engine.model.jobs.JobState;
import dev.allot.scheduler.mapping.JobMessages;
import java.util.Arrays;
import java.util.Collections;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Which jobs are wanted. An empty set matches all.
 *
 * @param arrays those of the ids that also stand for their tasks
 * @param states Slurm's names
 * @param sinceMillis leaves out jobs that ended before it
 * @param untilMillis leaves out jobs submitted after it
 * @param overseen if present, leaves out all jobs but these
 */
public record JobFilter(
    Set<Long> ids,
    Set<Long> arrays,
    Set<String> states,
    Set<String> owners,
    Set<String> accounts,
    Set<String> partitions,
    Set<String> qos,
    Set<String> reservations,
    Set<String> names,
    long sinceMillis,
    long untilMillis,
    @Nullable Overseen overseen) {

  /** The jobs of one owner, and all those of some accounts. */
  public record Overseen(String owner, Set<String> accounts) {}

  public JobFilter within(@Nullable Overseen only) {
    return new JobFilter(
        ids,
        arrays,
        states,
        owners,
        accounts,
        partitions,
        qos,
        reservations,
        names,
        sinceMillis,
        untilMillis,
        only);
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
    return (allows(ids, job.id()) || (job.task() != null && arrays.contains(job.arrayId())))
        && allows(states, job.state().slurmName())
        && allows(owners, spec.owner())
        && allows(accounts, spec.account())
        && (partitions.isEmpty() || !Collections.disjoint(partitions, JobMessages.partitions(job)))
        && allows(qos, spec.qos())
        && allows(reservations, spec.reservation())
        && allows(names, spec.name())
        && job.submitMillis() <= untilMillis
        && (overseen == null
            || overseen.owner().equals(spec.owner())
            || overseen.accounts().contains(spec.account()));
  }

  private static <T> boolean allows(Set<T> values, T value) {
    return values.isEmpty() || values.contains(value);
  }
}
