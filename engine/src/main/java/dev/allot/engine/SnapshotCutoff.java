package dev.allot.engine;

import dev.allot.engine.events.Event;
import dev.allot.engine.lifecycle.dependencies.RecheckQueue;
import dev.allot.engine.model.jobs.ArrayProgress;
import dev.allot.engine.model.jobs.Job;
import dev.allot.engine.model.jobs.JobSpec;
import dev.allot.engine.model.jobs.JobState;
import dev.allot.engine.model.jobs.JobTable;
import dev.allot.engine.queue.JobClass;
import dev.allot.engine.queue.JobQueue;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Shortens a snapshot before a question about one job is answered from it. The far end of other
 * users' very long queues is left out, so that one user's jobs cannot make everyone's questions
 * slow.
 *
 * @param lastKnown of each owner who was cut short, the last queued job that was kept. Once it has
 *     started, what would happen next is not known.
 * @param missing the pending jobs that were left out, which still count against limits
 */
public record SnapshotCutoff(Set<Long> lastKnown, List<Missing> missing) {
  /** So many jobs and tasks with the owner, account, QOS and partitions of this one. */
  public record Missing(JobSpec like, long jobs) {}

  public static final SnapshotCutoff NONE = new SnapshotCutoff(Set.of(), List.of());

  /** For one owner's queued jobs, and again for those that are not yet queued. */
  private static final int JOBS = 5 * JobQueue.IN_VIEW;

  /** A job of a class not met before counts as so many. */
  private static final int NEW_CLASS = 5;

  /** What has been kept of one owner's jobs. */
  private static final class Kept {
    private final Set<JobClass> classes = new HashSet<>();
    private int queued;
    private int others;
    private long lastQueued;
    private boolean lacksQueued;

    boolean takes(Job job) {
      if (!job.isQueued()) {
        boolean takes = others < JOBS;
        others += takes ? job.dependencies().weight() : 0;
        return takes;
      }
      lacksQueued = queued >= JOBS;
      if (!lacksQueued) {
        queued += classes.add(JobClass.of(job)) ? NEW_CLASS : 1;
        lastQueued = job.id();
      }
      return !lacksQueued;
    }
  }

  public boolean cutsShort() {
    return !missing.isEmpty();
  }

  /**
   * The snapshot as far as it matters to one owner.
   *
   * @param named jobs to keep whoever has them
   */
  public static Snapshot around(Snapshot snapshot, String owner, Collection<Long> named) {
    Map<String, Kept> owners = new HashMap<>();
    List<Job> kept = new ArrayList<>();
    Set<Long> wanted = Set.copyOf(named);
    Map<List<String>, Missing> missing = new HashMap<>();
    snapshot
        .jobs()
        .visit(
            0,
            Long.MAX_VALUE,
            false,
            job -> {
              String whose = job.spec().owner();
              ArrayProgress array = job.array();
              if (job.state() != JobState.PENDING
                  || whose.equals(owner)
                  || (array != null && !array.jobs().isEmpty())
                  || owners.computeIfAbsent(whose, _ -> new Kept()).takes(job)
                  || wanted.contains(job.id())) {
                kept.add(job);
              } else {
                missing.merge(
                    List.of(
                        whose,
                        job.spec().account(),
                        job.spec().qos(),
                        String.join(",", job.spec().partitions())),
                    new Missing(job.spec(), array == null ? 1 : array.waiting().size()),
                    (one, other) -> new Missing(one.like(), one.jobs() + other.jobs()));
              }
              return true;
            });
    if (kept.size() == snapshot.jobs().size()) {
      return snapshot;
    }

    JobTable jobs = JobTable.EMPTY;
    for (Job job : kept) {
      jobs = jobs.with(job);
    }
    Set<Long> lastKnown =
        owners.values().stream()
            .filter(one -> one.lacksQueued)
            .map(one -> one.lastQueued)
            .collect(Collectors.toUnmodifiableSet());
    return snapshot
        .withJobs(jobs)
        .withCutoff(
            new SnapshotCutoff(
                lastKnown,
                Stream.concat(snapshot.cutoff().missing().stream(), missing.values().stream())
                    .toList()));
  }

  /** The same for the owner of a job, with the jobs that it waits for. */
  public static Snapshot around(Snapshot snapshot, Job job) {
    return around(snapshot, job.spec().owner(), RecheckQueue.parentsOf(job));
  }

  /** The same for a submission. */
  public static Snapshot around(Snapshot snapshot, Event.Submission submission) {
    return around(
        snapshot, submission.spec().owner(), new Event.Submit(List.of(submission)).mentions());
  }
}
