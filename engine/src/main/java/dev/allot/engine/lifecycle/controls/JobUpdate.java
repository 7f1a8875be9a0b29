package dev.allot.engine.lifecycle.controls;

import dev.allot.engine.events.Event;
import dev.allot.engine.events.Outcome;
import dev.allot.engine.events.RefusedException;
import dev.allot.engine.events.Requester;
import dev.allot.engine.lifecycle.admission.Admission;
import dev.allot.engine.model.jobs.Dependencies;
import dev.allot.engine.model.jobs.Job;
import dev.allot.engine.model.jobs.JobSpec;
import dev.allot.engine.model.jobs.Run;
import dev.allot.engine.model.resources.RequestPart;
import java.util.EnumSet;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * Works out what a job would be after an update, or refuses the update. It stores nothing, and its
 * caller checks new dependencies.
 */
record JobUpdate(Event.Update update, Requester requester, Admission admission) {
  private static final Set<Event.Field> LABELS =
      EnumSet.of(Event.Field.NAME, Event.Field.COMMENT, Event.Field.NOTES, Event.Field.REQUEUE);
  private static final Set<Event.Field> UNCHECKED =
      EnumSet.of(
          Event.Field.NAME,
          Event.Field.COMMENT,
          Event.Field.NOTES,
          Event.Field.REQUEUE,
          Event.Field.PATHS,
          Event.Field.NICE,
          Event.Field.DEPENDENCIES,
          Event.Field.THROTTLE);

  /** What of the update a running task takes when its array is named. It may be nothing. */
  JobUpdate forRunningTask() {
    return only(JobUpdate::changesWhileRunning);
  }

  private static boolean changesWhileRunning(Event.Field field) {
    return LABELS.contains(field) || field == Event.Field.LIMIT;
  }

  /** What of it an array takes when no task waits for the rest. */
  JobUpdate forDealtOutArray() {
    return only(field -> LABELS.contains(field) || field == Event.Field.THROTTLE);
  }

  private JobUpdate only(Predicate<Event.Field> taken) {
    Set<Event.Field> fields =
        update.fields().stream().filter(taken).collect(Collectors.toUnmodifiableSet());
    return new JobUpdate(
        new Event.Update(
            fields,
            update.parts(),
            update.values(),
            Dependencies.NONE,
            update.throttle(),
            update.payload()),
        requester,
        admission);
  }

  /** Whether it is of any concern to a task. */
  boolean isForTasks() {
    return !update.fields().equals(Set.of(Event.Field.THROTTLE));
  }

  Job applyTo(Job job) {
    JobControls.require(job, !job.state().hasEnded(), "A job that has ended cannot be changed.");

    JobSpec spec = edited(job.spec());
    Admission.checkNice(spec.nice(), job.spec().nice(), requester.administrator());
    if (job.state().holdsNodes()) {
      return running(job, spec);
    }
    return pending(
        has(Event.Field.THROTTLE) && job.array() != null
            ? job.withArray(job.array().throttled(update.throttle()))
            : job,
        spec);
  }

  private Job pending(Job job, JobSpec spec) {
    // Expressions can read and set more than the other checks look at.
    JobSpec admitted =
        UNCHECKED.containsAll(update.fields())
                && (requester.administrator() || !admission.hasExpressions())
            ? spec
            : admission.admit(spec, job.array() == null ? 0 : job.array().all().size());
    if (job.hold() == Job.Hold.COORDINATOR
        && !admitted.account().equals(job.spec().account())
        && !requester.administrator()) {
      throw new RefusedException(
          Outcome.Kind.DENIED,
          "Job %s is held by a coordinator of its account. Have it released before you move it."
              .formatted(job.label()));
    }
    admission.countMoved(
        job.spec(), admitted, job.array() == null ? 1 : job.array().waiting().size());
    return job.withSpec(admitted)
        .withDependencies(
            has(Event.Field.DEPENDENCIES) ? update.dependencies() : job.dependencies());
  }

  /** An administrator may give a running job any limit, even one over its partition's. */
  private Job running(Job job, JobSpec spec) {
    JobControls.require(
        job,
        update.fields().stream().allMatch(JobUpdate::changesWhileRunning),
        "Only its name, comments, mail, time limit and whether it may be requeued can be changed while it runs.");
    if (!has(Event.Field.LIMIT)) {
      return job.withSpec(spec);
    }
    Run run = job.presentRun();
    long limit = admission.limit(spec);
    boolean raised =
        run.limitSeconds() != JobSpec.NO_LIMIT
            && (limit == JobSpec.NO_LIMIT || limit > run.limitSeconds());
    if (raised && !requester.administrator()) {
      throw new RefusedException(
          Outcome.Kind.DENIED,
          "Only an administrator or an operator may raise the time limit of a running job.");
    }
    return job.withSpec(spec.withLimitSeconds(limit)).withRun(run.withLimitSeconds(limit));
  }

  private JobSpec edited(JobSpec old) {
    JobSpec.Timing timing =
        new JobSpec.Timing(
            from(Event.Field.BEGIN, old).timing().beginMillis(),
            from(Event.Field.DEADLINE, old).timing().deadlineMillis(),
            from(Event.Field.MIN_TIME, old).timing().minSeconds());
    return old.with()
        .name(from(Event.Field.NAME, old).name())
        .comment(from(Event.Field.COMMENT, old).comment())
        .limitSeconds(from(Event.Field.LIMIT, old).limitSeconds())
        .partitions(from(Event.Field.PARTITIONS, old).partitions())
        .account(from(Event.Field.ACCOUNT, old).account())
        .qos(from(Event.Field.QOS, old).qos())
        .reservation(from(Event.Field.RESERVATION, old).reservation())
        .request(
            has(Event.Field.REQUEST)
                ? RequestPart.merge(update.parts(), update.values().request(), old.request())
                : old.request())
        .nice(from(Event.Field.NICE, old).nice())
        .timing(timing)
        .requeue(from(Event.Field.REQUEUE, old).requeue())
        .payload(
            has(Event.Field.PATHS) || has(Event.Field.NOTES)
                ? update.payload().apply(old.payload())
                : old.payload())
        .build();
  }

  private JobSpec from(Event.Field field, JobSpec old) {
    return has(field) ? update.values() : old;
  }

  private boolean has(Event.Field field) {
    return update.fields().contains(field);
  }
}
