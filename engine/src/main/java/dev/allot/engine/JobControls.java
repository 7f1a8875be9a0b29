package dev.allot.engine;

import dev.allot.engine.jobs.Ending;
import dev.allot.engine.jobs.Job;
import dev.allot.engine.jobs.JobSpec;
import dev.allot.engine.jobs.JobState;
import dev.allot.engine.jobs.Lifecycle;
import dev.allot.engine.jobs.Reason;
import java.util.Objects;

/** What owners and administrators may do to a job. */
final class JobControls {
  private final JobBook book;
  private final Admission admission;

  JobControls(JobBook book, Admission admission) {
    this.book = book;
    this.admission = admission;
  }

  void apply(Event.Control control, long nowMillis) {
    Job job = book.get(control.jobId());
    Actor actor = control.actor();
    if (!actor.administrator() && !actor.name().equals(job.spec().owner())) {
      throw new Refusal(
          Outcome.Kind.DENIED,
          "Job %d belongs to %s. Only its owner or an administrator may change it."
              .formatted(job.id(), job.spec().owner()));
    }
    switch (control.action()) {
      case Event.Verb.CANCEL -> cancel(job, actor, nowMillis);
      case Event.Verb.HOLD -> book.save(held(job, actor), nowMillis);
      case Event.Verb.RELEASE -> book.save(released(job, actor), nowMillis);
      case Event.Verb.REQUEUE -> requeue(job, nowMillis);
      case Event.Signal signal -> {
        require(job, job.state().holdsNodes(), "Only a running job takes a signal.");
        book.order(new Decisions.Send(job.id(), job.attempt(), signal));
      }
      case Event.Update update -> update(job, actor, update, nowMillis);
    }
  }

  private void cancel(Job job, Actor actor, long nowMillis) {
    Job.Draft draft = job.edit();
    if (!job.state().hasEnded() && job.cancelledBy().isEmpty()) {
      draft.cancelledBy(actor.name());
    }
    if (job.state() == JobState.PENDING) {
      draft.ending(new Ending(nowMillis, Reason.NONE, null, null));
    }
    book.move(draft.done(), Lifecycle.Trigger.CANCEL, nowMillis);
  }

  private static Job held(Job job, Actor actor) {
    require(job, job.state() == JobState.PENDING, "Only a pending job can be held.");
    boolean byOwner = actor.name().equals(job.spec().owner());
    return byOwner && job.hold() != Job.Hold.ADMINISTRATOR
        ? job.edit().hold(Job.Hold.USER).done()
        : job.edit().hold(Job.Hold.ADMINISTRATOR).done();
  }

  private static Job released(Job job, Actor actor) {
    if (job.hold() == Job.Hold.ADMINISTRATOR && !actor.administrator()) {
      throw new Refusal(
          Outcome.Kind.DENIED,
          "Job " + job.id() + " is held by an administrator. Ask one to release it.");
    }
    return job.edit().hold(Job.Hold.NONE).done();
  }

  private void requeue(Job job, long nowMillis) {
    require(
        job,
        job.spec().requeue() != JobSpec.Requeue.NEVER,
        "It was submitted with --no-requeue, so submit it again instead.");
    if (job.state().hasEnded()) {
      admission.admit(job.spec());
    }
    book.move(job, Lifecycle.Trigger.REQUEUE, nowMillis);
  }

  private void update(Job job, Actor actor, Event.Update update, long nowMillis) {
    require(job, !job.state().hasEnded(), "A job that has ended cannot be changed.");
    JobSpec old = job.spec();
    JobSpec spec =
        new JobSpec(
            old.owner(),
            Objects.requireNonNullElse(update.account(), old.account()),
            Objects.requireNonNullElse(update.partition(), old.partition()),
            Objects.requireNonNullElse(update.request(), old.request()),
            Objects.requireNonNullElse(update.limitSeconds(), old.limitSeconds()),
            old.requeue(),
            Objects.requireNonNullElse(update.name(), old.name()),
            Objects.requireNonNullElse(update.comment(), old.comment()),
            old.payload());
    boolean moved =
        !spec.partition().equals(old.partition()) || !spec.request().equals(old.request());
    boolean retimed = spec.limitSeconds() != old.limitSeconds();
    if (job.state() == JobState.PENDING) {
      book.save(job.edit().spec(moved || retimed ? admission.admit(spec) : spec).done(), nowMillis);
      return;
    }
    require(
        job,
        !moved && spec.account().equals(old.account()),
        "Its partition, account and resources can be changed only while it is pending.");
    Job updated = job.edit().spec(retimed ? retimed(spec, old, actor) : spec).done();
    book.save(updated, nowMillis);
    if (retimed) {
      book.order(new Decisions.Put(updated));
    }
  }

  /** An administrator may give a running job any limit, even one over its partition's. */
  private JobSpec retimed(JobSpec spec, JobSpec old, Actor actor) {
    long limit =
        spec.limitSeconds() == JobSpec.DEFAULT_LIMIT
            ? admission.limit(admission.partition(spec.partition()), JobSpec.DEFAULT_LIMIT)
            : spec.limitSeconds();
    boolean raised =
        old.limitSeconds() != JobSpec.NO_LIMIT
            && (limit == JobSpec.NO_LIMIT || limit > old.limitSeconds());
    if (raised && !actor.administrator()) {
      throw new Refusal(
          Outcome.Kind.DENIED, "Only an administrator may raise the time limit of a running job.");
    }
    return spec.settled(spec.partition(), spec.request(), limit);
  }

  private static void require(Job job, boolean condition, String rule) {
    if (!condition) {
      throw new Refusal(
          Outcome.Kind.WRONG_STATE,
          "Job %d is %s. %s".formatted(job.id(), job.state().slurmName(), rule));
    }
  }
}
