package dev.allot.engine.explain;

import static java.util.Objects.requireNonNull;

import dev.allot.engine.Snapshot;
import dev.allot.engine.model.jobs.ArrayProgress;
import dev.allot.engine.model.jobs.ArrayTask;
import dev.allot.engine.model.jobs.Dependencies;
import dev.allot.engine.model.jobs.IndexSet;
import dev.allot.engine.model.jobs.Job;
import dev.allot.engine.model.jobs.JobState;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Works out what a task that has not become a job waits for. */
public final class TaskWaits {
  private TaskWaits() {}

  /**
   * The job whose wait is this one's. For a waiting task that is its array, unless it depends on
   * tasks of its own that have yet to complete. For a later component it is its leader.
   */
  public static Job subject(Snapshot snapshot, Job job) {
    Job leader =
        job.state() == JobState.PENDING && job.spec().component().follows()
            ? snapshot.jobs().get(job.spec().component().leaderId())
            : null;
    if (leader != null) {
      return leader;
    }
    Job array = job.isStandIn() && job.ending() == null ? snapshot.jobs().get(job.id()) : null;
    if (array == null) {
      return job;
    }
    int index = requireNonNull(job.task()).index();
    Dependencies all = array.dependencies();
    Dependencies own =
        all.withTerms(all.terms().stream().map(term -> ofTask(snapshot, term, index)).toList());
    return own.verdict(Dependencies.Term::verdict).status() == Dependencies.Status.OPEN
        ? job.withDependencies(own).withEligibleMillis(Job.NOT_ELIGIBLE)
        : array;
  }

  private static Dependencies.Term ofTask(Snapshot snapshot, Dependencies.Term term, int index) {
    Job parent = snapshot.jobs().get(term.jobId());
    ArrayProgress tasks = parent == null ? null : parent.array();
    if (term.kind() != Dependencies.Kind.AFTER_CORRESPONDING
        || !term.isOpen()
        || term.index() != IndexSet.NONE
        || tasks == null) {
      return term;
    } else if (!tasks.all().contains(index)) {
      return Dependencies.Term.open(Dependencies.Kind.AFTER_ANY, term.jobId(), IndexSet.NONE, 0);
    }
    Dependencies.Term own =
        Dependencies.Term.open(Dependencies.Kind.AFTER_OK, term.jobId(), index, 0);
    if (tasks.hasFailed(index)) {
      return own.settled(Dependencies.Verdict.never(""), IndexSet.EMPTY);
    }
    return tasks.waiting().contains(index) || find(snapshot, term.jobId(), index).isPresent()
        ? own
        : own.settled(Dependencies.Verdict.met(0), IndexSet.EMPTY);
  }

  /** The job that a task has become, if that has not ended. */
  static Optional<Job> find(Snapshot snapshot, long arrayId, int index) {
    List<Job> found = new ArrayList<>();
    snapshot
        .jobs()
        .visit(
            arrayId,
            Long.MAX_VALUE,
            false,
            job -> {
              ArrayTask task = job.task();
              if (task != null && task.arrayId() == arrayId && task.index() == index) {
                found.add(job);
              }
              return found.isEmpty();
            });
    return found.stream().findFirst();
  }
}
