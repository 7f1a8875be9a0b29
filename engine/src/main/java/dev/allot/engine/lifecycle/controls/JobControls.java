package dev.allot.engine.lifecycle.controls;

import dev.allot.engine.events.Decisions;
import dev.allot.engine.events.EngineSettings;
import dev.allot.engine.events.Event;
import dev.allot.engine.events.Outcome;
import dev.allot.engine.events.RefusedException;
import dev.allot.engine.events.Requester;
import dev.allot.engine.lifecycle.ArrayStates;
import dev.allot.engine.lifecycle.JobRegistry;
import dev.allot.engine.lifecycle.admission.Admission;
import dev.allot.engine.lifecycle.dependencies.DependencyRules;
import dev.allot.engine.model.accounts.Accounts;
import dev.allot.engine.model.jobs.ArrayProgress;
import dev.allot.engine.model.jobs.Dependencies;
import dev.allot.engine.model.jobs.IndexSet;
import dev.allot.engine.model.jobs.Job;
import dev.allot.engine.model.jobs.JobEnd;
import dev.allot.engine.model.jobs.JobSpec;
import dev.allot.engine.model.jobs.JobState;
import dev.allot.engine.model.jobs.Lifecycle;
import dev.allot.engine.model.jobs.Rank;
import dev.allot.engine.model.jobs.Reason;
import dev.allot.engine.model.jobs.Run;
import dev.allot.engine.model.jobs.Story;
import dev.allot.engine.model.resources.Backend;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Carries out one request about a job or an array: to cancel, hold, release, requeue, suspend,
 * resume, signal or update it.
 */
public final class JobControls {
  /** Waiting tasks that are singled out become jobs, which a million must not do at once. */
  private static final int MAX_SINGLED_OUT = 10_000;

  private static final String NONE_IN_STATE =
      "This cannot be done to any of the tasks named, in their present state. A task that was cancelled before it started must be submitted again.";

  private final JobRegistry registry;
  private final Admission admission;
  private final DependencyRules rules;
  private final Event.Control control;
  private final Requester requester;
  private final Accounts accounts;
  private final EngineSettings settings;
  private final long nowMillis;

  public JobControls(
      JobRegistry registry,
      Admission admission,
      DependencyRules rules,
      Event.Control control,
      Accounts accounts,
      EngineSettings settings,
      long nowMillis) {
    this.registry = registry;
    this.admission = admission;
    this.rules = rules;
    this.control = control;
    this.requester = control.requester();
    this.accounts = accounts;
    this.settings = settings;
    this.nowMillis = nowMillis;
  }

  public void apply() {
    Job job = registry.get(control.jobId());
    if (!requester.controls(job, control.action(), accounts)) {
      throw new RefusedException(
          Outcome.Kind.DENIED,
          "Job %s belongs to %s. Only its owner or an administrator may change it."
              .formatted(job.label(), job.spec().owner()));
    }
    IndexSet tasks = control.tasks();
    if (tasks != null && (job.array() == null || job.array().all().intersection(tasks).isEmpty())) {
      throw new RefusedException(
          Outcome.Kind.NOT_FOUND, "Job " + job.label() + " has no such task.");
    }
    if (control.action() instanceof Event.Update update
        && update.fields().contains(Event.Field.THROTTLE)
        && (job.array() == null || tasks != null)) {
      throw RefusedException.invalid(
          "arrayThrottle",
          job.arrayId() == 0
              ? "job " + job.label() + " is not an array."
              : "applies to a whole array. Name job " + job.arrayId() + " with no tasks.");
    }
    if (job.spec().component().exists()) {
      applyToComponents(job);
    } else if (job.array() == null) {
      requireCapability(job);
      applyToJob(job);
    } else if (control.action() instanceof Event.Update update) {
      updateArray(job, job.array(), tasks, new JobUpdate(update, requester, admission));
    } else {
      applyToArray(job, job.array(), tasks);
    }
  }

  static void require(Job job, boolean condition, String rule) {
    if (!condition) {
      throw new RefusedException(
          Outcome.Kind.WRONG_STATE,
          "Job %s is %s. %s".formatted(job.label(), job.state().slurmName(), rule));
    }
  }

  /**
   * Refuses what a running job's backend cannot do. One such task has the control refused for its
   * whole array.
   */
  private void requireCapability(Job job) {
    Backend.Capability needed =
        switch (control.action()) {
          case Event.Signal _ -> Backend.Capability.SIGNALS;
          case Event.Notice _ -> Backend.Capability.NOTICES;
          case Event.StepSignal _ -> Backend.Capability.STEPS;
          case Event.Suspension.SUSPEND -> Backend.Capability.SUSPENSION;
          default -> null;
        };
    if (needed == null || !job.state().holdsNodes()) {
      return;
    }
    Backend backend =
        admission
            .backendOf(job.presentRun())
            .orElseThrow(
                () ->
                    new RefusedException(
                        Outcome.Kind.NOT_READY,
                        "The scheduler has not heard of the node that runs job %s. Try again shortly."
                            .formatted(job.label())));
    require(
        job,
        backend.can(needed),
        "Nothing was done, because %s. Cancel or requeue it instead."
            .formatted(backend.lacking(needed)));
  }

  /** Holds and suspensions are for all components. So are signals, if the leader is named. */
  private void applyToComponents(Job named) {
    Event.Action action = control.action();
    require(
        named,
        !action.requeues(),
        "A heterogeneous job is never requeued, so submit it again instead.");
    if (action instanceof Event.Update update) {
      Set<Event.Field> fixed =
          named.spec().component().follows()
              ? EnumSet.of(
                  Event.Field.REQUEUE,
                  Event.Field.DEPENDENCIES,
                  Event.Field.BEGIN,
                  Event.Field.DEADLINE,
                  Event.Field.PATHS)
              : EnumSet.of(Event.Field.REQUEUE);
      require(
          named,
          Collections.disjoint(update.fields(), fixed),
          "No component may be requeued, and only the first has dependencies, files and times to start by.");
    }
    requireCapability(named);
    applyToJob(named);
    boolean holds = action instanceof Event.Verb verb && verb != Event.Verb.CANCEL;
    for (long id : named.spec().component().ids()) {
      Job other = registry.find(id);
      if (other == null
          || id == named.id()
          || other.state().hasEnded()
          || other.state().isStopping()) {
        continue;
      }
      if (holds
          || (action instanceof Event.Suspension
              && other.state() == named.state()
              && other.presentRun().isConfirmed())) {
        applyToJob(other);
      } else if (action instanceof Event.Signal signal
          && signal.reach() != Event.Reach.SCRIPT
          && !named.spec().component().follows()) {
        registry.order(
            new Decisions.Send(
                id, other.attempt(), new Event.Signal(signal.name(), Event.Reach.STEPS)));
      }
    }
  }

  /** Changes every task named, or none. Those that run take what a running job can take. */
  private void updateArray(
      Job array, ArrayProgress progress, @Nullable IndexSet tasks, JobUpdate update) {
    IndexSet waiting = waitingAmong(progress, tasks);
    List<Job> updated = new ArrayList<>();
    boolean namesAllWaiting = !waiting.isEmpty() && waiting.size() == progress.waiting().size();
    if (namesAllWaiting) {
      updated.add(update.applyTo(array));
    } else if (tasks == null && !array.state().hasEnded()) {
      updated.add(update.forDealtOutArray().applyTo(array));
    } else {
      updated.addAll(singledOut(array, waiting));
    }
    List<Job> active = activeAmong(array, tasks).stream().map(registry::get).toList();
    // Where nothing waits, what only a waiting job can take would be done to none.
    boolean someWait =
        !waiting.isEmpty()
            || !update.isForTasks()
            || active.stream().anyMatch(task -> !task.state().holdsNodes());
    for (Job task : active) {
      try {
        updated.add(
            (task.state().holdsNodes() && someWait ? update.forRunningTask() : update)
                .applyTo(task));
      } catch (RefusedException refusal) {
        Outcome.Refused refused = refusal.refused();
        throw refused.kind() != Outcome.Kind.DENIED
            ? refusal
            : new RefusedException(
                refused.kind(),
                "Task %s refuses the change, so no task has been changed. %s Name only the tasks that wait."
                    .formatted(task.label(), refused.message()));
      }
    }
    require(array, !updated.isEmpty(), NONE_IN_STATE);
    saveUpdated(updated);
  }

  /** A component that is resized or moved must still fit beside the others. */
  private void checkBesideComponents(Job updated) {
    JobSpec is = updated.spec();
    JobSpec was = registry.get(updated.id()).spec();
    if (!is.request().equals(was.request())
        || !is.partitions().equals(was.partitions())
        || !is.qos().equals(was.qos())
        || !is.account().equals(was.account())) {
      admission.checkTogether(
          is.component().ids().stream()
              .map(id -> id == updated.id() ? is : registry.get(id).spec())
              .toList());
    }
  }

  private void saveUpdated(List<Job> updated) {
    updated.stream()
        .filter(job -> job.spec().component().exists() && job.state() == JobState.PENDING)
        .forEach(this::checkBesideComponents);
    if (control.action() instanceof Event.Update update
        && update.fields().contains(Event.Field.DEPENDENCIES)) {
      rules.checkChanged(updated.stream().filter(job -> job.state() == JobState.PENDING).toList());
    }
    updated.forEach(this::saveUpdated);
  }

  private void saveUpdated(Job updated) {
    Job before = registry.find(updated.id());
    registry.save(updated, nowMillis);
    if (before != null && !Objects.equals(updated.run(), before.run())) {
      registry.order(new Decisions.Put(updated));
    }
  }

  private static IndexSet waitingAmong(ArrayProgress progress, @Nullable IndexSet tasks) {
    return tasks == null ? progress.waiting() : progress.waiting().intersection(tasks);
  }

  private List<Long> activeAmong(Job array, @Nullable IndexSet tasks) {
    return registry.activeTasks(array.id()).entrySet().stream()
        .filter(task -> tasks == null || tasks.contains(task.getKey()))
        .map(Map.Entry::getValue)
        .toList();
  }

  /** It is applied to each task for which it makes sense, and refused only if there is none. */
  private void applyToArray(Job array, ArrayProgress progress, @Nullable IndexSet tasks) {
    List<Long> active = activeAmong(array, tasks);
    active.forEach(id -> requireCapability(registry.get(id)));
    IndexSet waiting = waitingAmong(progress, tasks);
    boolean leavesNone =
        active.size() == registry.activeTasks(array.id()).size()
            && waiting.size() == progress.waiting().size();
    boolean applied =
        control.action().equals(Event.Verb.CANCEL)
            ? cancelWaiting(array, progress, waiting, leavesNone)
            : applyToWaiting(array, waiting, tasks == null);
    RefusedException refusal = null;
    for (long id : active) {
      try {
        applyToJob(registry.get(id));
        applied = true;
      } catch (RefusedException ofOneTask) {
        refusal = ofOneTask;
      }
    }
    if (!applied && refusal != null) {
      throw refusal;
    }
    require(array, applied, NONE_IN_STATE);
  }

  /** The array itself counts as cancelled only if none of its tasks is left to run. */
  private boolean cancelWaiting(
      Job array, ArrayProgress progress, IndexSet waiting, boolean leavesNone) {
    if (!array.state().hasEnded()) {
      Job marked =
          leavesNone && array.cancelledBy().isEmpty()
              ? array.withCancelledBy(requester.name()).withCancelReason(requester.reason())
              : array;
      registry.save(ArrayStates.advanced(marked, progress.dropping(waiting), nowMillis), nowMillis);
    }
    return true;
  }

  private boolean applyToWaiting(Job array, IndexSet waiting, boolean whole) {
    Event.Action action = control.action();
    if (action.requeues()
        || action instanceof Event.Notice
        || action instanceof Event.Signal
        || action instanceof Event.StepSignal
        || action instanceof Event.Suspension) {
      return false;
    }
    if (whole
        && (!waiting.isEmpty()
            || (action.equals(Event.Verb.RELEASE) && array.hold() != Job.Hold.NONE))) {
      registry.save(edited(array), nowMillis);
      return true;
    }
    if (!action.equals(Event.Verb.RELEASE) || array.hold() != Job.Hold.NONE) {
      singledOut(array, waiting).forEach(task -> registry.save(task, nowMillis));
    }
    return !waiting.isEmpty();
  }

  /** These waiting tasks as changed jobs, so that they can differ from the rest. */
  private List<Job> singledOut(Job array, IndexSet waiting) {
    if (waiting.size() > MAX_SINGLED_OUT) {
      throw RefusedException.invalid(
          "id",
          "names over " + MAX_SINGLED_OUT + " waiting tasks. Name fewer, or the whole array.");
    }
    registry.checkRoom(Collections.nCopies(waiting.size(), array.spec().owner()), settings);
    rules.checkRoom(
        array.spec().owner(), (long) waiting.size() * array.dependencies().terms().size());
    List<Job> singled = new ArrayList<>();
    for (int index : waiting.toBits().stream().toArray()) {
      singled.add(edited(array.asTask(registry.lastId() + 1 + singled.size(), index)));
    }
    return singled;
  }

  private void applyToJob(Job job) {
    switch (control.action()) {
      case Event.Verb.CANCEL -> cancel(job);
      case Event.Verb.REQUEUE -> requeue(job);
      case Event.Verb.REQUEUE_HELD -> {
        requeue(job);
        Job requeued = registry.get(job.id());
        // One that was being cancelled stays so.
        if (requeued.state() == JobState.PENDING || requeued.state() == JobState.REQUEUING) {
          registry.save(held(requeued), nowMillis);
        }
      }
      case Event.Rerun rerun -> rerun(job, rerun);
      case Event.Notice notice -> {
        require(job, job.state().holdsNodes(), "Only a running job takes a message.");
        registry.order(new Decisions.Tell(job.id(), job.attempt(), notice.text()));
      }
      case Event.Suspension.SUSPEND -> suspend(job);
      case Event.Suspension.RESUME -> resume(job);
      case Event.Signal signal -> {
        require(job, job.state().holdsNodes(), "Only a running job takes a signal.");
        // What stands in for a later component's script must outlive any signal.
        registry.order(
            new Decisions.Send(
                job.id(),
                job.attempt(),
                job.spec().component().follows()
                    ? new Event.Signal(signal.name(), Event.Reach.STEPS)
                    : signal));
      }
      case Event.StepSignal signal -> {
        require(job, job.state().holdsNodes(), "Only a running job has steps to signal.");
        registry.order(new Decisions.SendToStep(job.id(), job.attempt(), signal));
      }
      case Event.Verb.HOLD, Event.Verb.USER_HOLD, Event.Verb.RELEASE ->
          registry.save(edited(job), nowMillis);
      case Event.Update _ -> saveUpdated(List.of(edited(job)));
    }
  }

  /** The job after a hold, a release or an update. */
  private Job edited(Job job) {
    if (control.action() instanceof Event.Update update) {
      return new JobUpdate(update, requester, admission).applyTo(job);
    }
    if (!control.action().equals(Event.Verb.RELEASE)) {
      require(job, job.state() == JobState.PENDING, "Only a pending job can be held.");
      return held(job);
    }
    if (job.hold().outranks(requester.rank(job, accounts))) {
      throw new RefusedException(
          Outcome.Kind.DENIED,
          "Job %s is held by %s. Ask one to release it."
              .formatted(
                  job.label(),
                  job.hold() == Job.Hold.COORDINATOR ? "a coordinator" : "an administrator"));
    }
    require(
        job,
        !registry.isDisabled(job.spec().owner()),
        "Its owner is disabled. Enable the user first.");
    return job.withHold(Job.Hold.NONE);
  }

  private Job held(Job job) {
    Job.Hold rank = requester.rank(job, accounts);
    if (control.action().equals(Event.Verb.USER_HOLD)
        && !job.hold().outranks(rank)
        && !registry.isDisabled(job.spec().owner())) {
      return job.withHold(Job.Hold.USER);
    }
    Job.Hold hold = requester.name().equals(job.spec().owner()) ? Job.Hold.USER : rank;
    return hold.outranks(job.hold()) ? job.withHold(hold) : job;
  }

  private void cancel(Job job) {
    Job cancelled = job;
    if (!job.state().hasEnded() && job.cancelledBy().isEmpty()) {
      cancelled = cancelled.withCancelledBy(requester.name()).withCancelReason(requester.reason());
    }
    if (job.state() == JobState.PENDING) {
      cancelled = cancelled.withEnding(new JobEnd(nowMillis, Reason.NONE, null, null));
    }
    registry.move(cancelled, Lifecycle.Trigger.CANCEL, nowMillis);
  }

  private void suspend(Job job) {
    require(
        job,
        job.state() == JobState.SUSPENDED
            || (job.state() == JobState.RUNNING && job.presentRun().isConfirmed()),
        "Only a job whose script is running can be suspended.");
    Job marked = suspendedFor(job, Run.Eviction.FOR_ADMINISTRATOR);
    if (job.state() == JobState.SUSPENDED) {
      registry.save(marked, nowMillis);
    } else {
      registry.suspend(
          Story.note(marked, nowMillis, "It was suspended by " + requester.name() + "."),
          nowMillis);
    }
  }

  private void resume(Job job) {
    require(job, job.state() == JobState.SUSPENDED, "Only a suspended job can be resumed.");
    long forJob = Objects.requireNonNull(job.presentRun().eviction()).forJob();
    require(
        job,
        forJob <= Run.Eviction.FOR_NO_ONE,
        "It made way for job " + forJob + ", and goes on by itself.");
    registry.save(suspendedFor(job, Run.Eviction.FOR_NO_ONE), nowMillis);
  }

  private Job suspendedFor(Job job, long whom) {
    Run.Eviction eviction = new Run.Eviction(whom, Rank.Preemption.SUSPEND, nowMillis);
    return job.withRun(job.presentRun().withEviction(eviction));
  }

  private void requeue(Job job) {
    require(
        job,
        job.spec().requeue() != JobSpec.Requeue.NEVER,
        "It was submitted with --no-requeue, so submit it again instead.");
    boolean isUnderWay = job.state() == JobState.PENDING || job.state() == JobState.REQUEUING;
    putBack(
        isUnderWay
            ? job
            : Story.note(job, nowMillis, "It was requeued by " + requester.name() + "."));
  }

  private void rerun(Job job, Event.Rerun rerun) {
    require(
        job,
        job.state().hasEnded() && job.attempt() == rerun.attempt(),
        "It has been queued again already.");
    JobSpec spec = job.spec();
    JobSpec.Timing timing =
        new JobSpec.Timing(
            rerun.beginMillis(), spec.timing().deadlineMillis(), spec.timing().minSeconds());
    putBack(
        Story.note(
                job,
                nowMillis,
                "It ended as " + job.state().slurmName() + ", and was queued for its next time.")
            .withSpec(spec.withTiming(timing)));
  }

  private void putBack(Job job) {
    Job again = job;
    // What an administrator or a coordinator has held of an array, its owner cannot start anew.
    Job.Hold ofArray = job.task() == null ? Job.Hold.NONE : registry.get(job.arrayId()).hold();
    if (ofArray.outranks(Job.Hold.USER) && ofArray.outranks(job.hold())) {
      again = again.withHold(ofArray);
    }
    if (job.state().hasEnded()) {
      require(
          job,
          job.dependencies().verdict(Dependencies.Term::verdict).status()
              == Dependencies.Status.MET,
          "It ended before its dependency was met, so submit it again instead.");

      registry.checkRoom(List.of(job.spec().owner()), settings);
      JobSpec admitted = admission.admit(job.spec(), 0);
      admission.count(admitted, 1);
      again = again.withSpec(admitted);
    }
    registry.move(again, Lifecycle.Trigger.REQUEUE, nowMillis);
  }
}
