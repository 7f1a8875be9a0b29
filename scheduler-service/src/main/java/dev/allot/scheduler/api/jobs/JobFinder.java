package dev.allot.scheduler.api.jobs;

import dev.allot.engine.Snapshot;
import dev.allot.engine.lifecycle.dependencies.PendingJobGate;
import dev.allot.engine.model.jobs.ArrayProgress;
import dev.allot.engine.model.jobs.Dependencies;
import dev.allot.engine.model.jobs.IndexSet;
import dev.allot.engine.model.jobs.Job;
import dev.allot.engine.model.jobs.JobEnd;
import dev.allot.engine.model.jobs.JobTable;
import dev.allot.platform.auth.Caller;
import dev.allot.platform.errors.ApiErrors;
import dev.allot.scheduler.leader.Leader;
import dev.allot.scheduler.mapping.ArrayMessages;
import dev.allot.scheduler.store.history.History;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.springframework.stereotype.Component;

/** Finds the jobs that requests name, in the snapshot or else in history. */
@Component
record JobFinder(Leader leader, History history) {

  Job find(JobName name) {
    return find(Set.of(name), leader.snapshot().jobs()).stream()
        .findFirst()
        .orElseThrow(name::unknown);
  }

  /** One job for each name, in no order. A task that is not a job has a stand-in. */
  List<Job> find(Set<JobName> names, JobTable active) {
    JobVisibility visibility = JobVisibility.current(leader.snapshot());
    Map<Long, Job> wholes = ended(names, active);
    List<Job> found = new ArrayList<>();
    List<JobName> started = new ArrayList<>();
    for (JobName name : names) {
      Job whole = wholes.computeIfAbsent(name.id(), active::get);
      ArrayProgress array = whole == null ? null : whole.array();
      if (whole != null && !visibility.sees(whole.spec())) {
        throw name.unknown();
      } else if (whole != null && !name.isTask()) {
        found.add(whole);
      } else if (whole == null || array == null || !array.all().contains(name.index())) {
        throw name.unknown();
      } else if (array.waiting().contains(name.index())) {
        found.add(whole.asTask(whole.id(), name.index()));
      } else if (array.dropped().contains(name.index())) {
        found.add(dropped(whole, array, name.index()));
      } else {
        started.add(name);
      }
    }
    found.addAll(tasks(started));
    return found;
  }

  /** The ids of the jobs that tell of these tasks: each one's own, or else its array's. */
  Set<Long> recordsOf(Collection<JobName> tasks, JobTable active) {
    Map<Long, Job> arrays = ended(tasks, active);
    Set<Long> ids = new HashSet<>();
    List<JobName> started = new ArrayList<>();
    for (JobName task : tasks) {
      Job array = arrays.computeIfAbsent(task.id(), active::get);
      if (array != null && task.isOnlyIn(array)) {
        ids.add(array.id());
      } else {
        started.add(task);
      }
    }
    tasks(started).forEach(task -> ids.add(task.id()));
    return ids;
  }

  private Map<Long, Job> ended(Collection<JobName> names, JobTable active) {
    Map<Long, Job> jobs = new HashMap<>();
    history
        .jobs(names.stream().map(JobName::id).filter(id -> active.get(id) == null).toList())
        .forEach(job -> jobs.put(job.id(), job));
    return jobs;
  }

  /** Those of the named tasks that have become jobs. */
  private List<Job> tasks(Collection<JobName> names) {
    return names.stream()
        .collect(
            Collectors.groupingBy(
                JobName::id, Collectors.mapping(JobName::index, Collectors.toSet())))
        .entrySet()
        .stream()
        .flatMap(array -> history.tasks(array.getKey(), array.getValue()).stream())
        .toList();
  }

  /**
   * Refuses to depend on a job that is hidden from the caller, since that would tell how it ends.
   */
  void requireSeen(Dependencies dependencies, Snapshot snapshot) {
    if (snapshot.policy().hidesOthersJobs() && !dependencies.terms().isEmpty()) {
      var _ =
          find(
              dependencies.terms().stream()
                  .filter(term -> term.jobId() > 0)
                  .map(term -> new JobName(term.jobId(), IndexSet.NONE))
                  .collect(Collectors.toSet()),
              snapshot.jobs());
    }
  }

  /** A job whose private parts the caller may see. */
  Job findOwn(JobName name, String what) {
    Job job = find(name);
    if (!Caller.current().actsFor(job.spec().owner())) {
      throw ApiErrors.denied(
          "Job %s belongs to %s. Only its owner or an administrator may read its %s."
              .formatted(job.label(), job.spec().owner(), what));
    }
    return job;
  }

  /** An array does not record when it dropped a task, so this ends at the array's latest event. */
  private static Job dropped(Job array, ArrayProgress progress, int index) {
    long millis =
        array.ending() == null
            ? Math.max(array.submitMillis(), progress.lastStartMillis())
            : array.ending().millis();
    return array
        .asTask(array.id(), index)
        .withState(ArrayMessages.stateOfDropped(array))
        .withCancelledBy(progress.unmet().contains(index) ? "" : array.cancelledBy())
        .withEnding(new JobEnd(millis, PendingJobGate.reasonOfDropped(array, index), null, null));
  }
}
