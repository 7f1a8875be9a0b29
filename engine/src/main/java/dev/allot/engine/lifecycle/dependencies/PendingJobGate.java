package dev.allot.engine.lifecycle.dependencies;

import static java.util.Objects.requireNonNull;

import dev.allot.engine.events.Decisions;
import dev.allot.engine.lifecycle.ArrayStates;
import dev.allot.engine.lifecycle.JobRegistry;
import dev.allot.engine.model.jobs.Dependencies;
import dev.allot.engine.model.jobs.Job;
import dev.allot.engine.model.jobs.JobEnd;
import dev.allot.engine.model.jobs.JobSpec;
import dev.allot.engine.model.jobs.JobState;
import dev.allot.engine.model.jobs.Lifecycle;
import dev.allot.engine.model.jobs.Reason;
import java.util.List;
import java.util.stream.Collectors;

/**
 * Lets pending jobs into the queue when their holds, begin times and dependencies allow, and ends
 * those that can no longer start.
 */
public record PendingJobGate(
    JobRegistry registry, RecheckQueue recheckQueue, DependencyRules rules) {
  private static final String NEVER_SATISFIED = "DependencyNeverSatisfied";
  private static final int NAMED_PARENTS = 5;

  /** Why a pending job is not in the queue. */
  public static Reason reason(Job job) {
    Dependencies.Verdict verdict = job.dependencies().verdict(Dependencies.Term::verdict);
    if (job.hold() != Job.Hold.NONE) {
      return switch (job.hold()) {
        case USER -> new Reason("JobHeldUser", "Held by its owner. It waits until it is released.");
        case COORDINATOR ->
            new Reason(
                "JobHeldAdmin", "Held by a coordinator of its account, who must release it.");
        default -> new Reason("JobHeldAdmin", "Held by an administrator, who must release it.");
      };
    }
    long begin = job.spec().timing().beginMillis();
    return switch (verdict.status()) {
      case NEVER ->
          new Reason(
              NEVER_SATISFIED,
              "It can never start, because "
                  + verdict.cause()
                  + ". That stands even if that job runs again. Cancel this one, or set its dependency anew.");
      case OPEN -> new Reason("Dependency", "It waits for " + awaited(job.dependencies()) + ".");
      case MET ->
          new Reason(
              begin >= verdict.metMillis() ? "BeginTime" : "Dependency",
              "It may not start before " + Reason.time(Math.max(begin, verdict.metMillis())) + ".");
    };
  }

  /** Why one of an array's tasks was dropped, unless someone cancelled it. */
  public static Reason reasonOfDropped(Job array, int index) {
    if (!requireNonNull(array.array()).unmet().contains(index)) {
      JobEnd ending = array.ending();
      return ending == null || ending.reason().word().isEmpty() ? Reason.NONE : ending.reason();
    }
    String parents =
        array.dependencies().terms().stream()
            .filter(term -> term.kind() == Dependencies.Kind.AFTER_CORRESPONDING)
            .filter(term -> term.isOpen() || term.failedTasks().contains(index))
            .limit(NAMED_PARENTS)
            .map(term -> "job " + term.jobId() + "_" + index)
            .collect(Collectors.joining(" or "));
    return new Reason(
        NEVER_SATISFIED,
        "It was cancelled because %s did not complete."
            .formatted(parents.isEmpty() ? "the task that it depended on" : parents));
  }

  /** Brings a pending job up to date with its parents and the time. */
  public void review(Job pending, long nowMillis) {
    Job job = pending.withDependencies(rules.settled(pending, nowMillis));
    DependencyRules.Next next = rules.next(job);
    Dependencies.Verdict verdict = next.verdict();
    JobSpec.Timing timing = job.spec().timing();
    long tooLate =
        timing.deadlineMillis() == 0
            ? Decisions.NEVER
            : timing.deadlineMillis() - job.spec().shortestMillis() + 1;
    if (verdict.status() == Dependencies.Status.NEVER && job.dependencies().cancelIfNever()) {
      Reason reason =
          new Reason(NEVER_SATISFIED, "It was cancelled because " + verdict.cause() + ".");
      end(job, Lifecycle.Trigger.CANCEL, JobState.CANCELLED, reason, nowMillis);
    } else if (nowMillis >= tooLate) {
      Reason reason =
          new Reason(
              "DeadLine",
              "It could not start in time to end by " + Reason.time(timing.deadlineMillis()) + ".");
      end(job, Lifecycle.Trigger.MISS_DEADLINE, JobState.DEADLINE, reason, nowMillis);
    } else if (!next.hopeless().isEmpty()) {
      Job rest =
          ArrayStates.advanced(
              job, requireNonNull(job.array()).droppingAsUnmet(next.hopeless()), nowMillis);
      registry.save(rest, nowMillis);
      // A pass that is under way must not find it queued with no task that may start.
      if (rest.state() == JobState.PENDING) {
        review(rest, nowMillis);
      }
    } else {
      long ready = Math.max(timing.beginMillis(), verdict.metMillis());
      boolean eligible =
          !job.spec().component().follows()
              && job.hold() == Job.Hold.NONE
              && verdict.status() == Dependencies.Status.MET
              && ready <= nowMillis;
      long since = job.isQueued() ? job.eligibleMillis() : nowMillis;
      Job reviewed = job.withEligibleMillis(eligible ? since : Job.NOT_ELIGIBLE);
      registry.save(reviewed, nowMillis);
      recheckQueue.setAlarm(
          reviewed, Math.min(tooLate, ready > nowMillis ? ready : Decisions.NEVER));
    }
  }

  private void end(
      Job job, Lifecycle.Trigger trigger, JobState state, Reason reason, long nowMillis) {
    if (job.array() != null) {
      registry.save(ArrayStates.abandoned(job, state, reason, nowMillis), nowMillis);
    } else {
      registry.move(job.withEnding(new JobEnd(nowMillis, reason, null, null)), trigger, nowMillis);
    }
  }

  private static String awaited(Dependencies dependencies) {
    List<String> open =
        dependencies.terms().stream()
            .filter(Dependencies.Term::isOpen)
            .map(
                term ->
                    switch (term.kind()) {
                      case AFTER -> "job " + term.parent() + " to start";
                      case AFTER_OK -> "job " + term.parent() + " to complete";
                      case AFTER_NOT_OK -> "job " + term.parent() + " to fail";
                      case AFTER_ANY -> "job " + term.parent() + " to end";
                      case AFTER_CORRESPONDING ->
                          "the matching tasks of job " + term.parent() + " to complete";
                      case SINGLETON -> "its owner's earlier jobs of the same name to end";
                    })
            .toList();
    int named = Math.min(open.size(), NAMED_PARENTS);
    String joint = dependencies.any() ? ", or " : ", and ";
    return String.join(joint, open.subList(0, named))
        + (named < open.size() ? joint + (open.size() - named) + " more" : "");
  }
}
