package dev.allot.nodes.drivers.managers;

import com.google.protobuf.Timestamp;
import com.google.protobuf.util.Durations;
import com.google.protobuf.util.Timestamps;
import dev.allot.api.internal.v1.EndCause;
import dev.allot.api.internal.v1.ManagedRun;
import dev.allot.api.internal.v1.Run;
import dev.allot.api.internal.v1.RunEnd;
import dev.allot.nodes.drivers.managers.formats.ReportedJob;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/**
 * Makes the next call that brings a job in a manager into the state that the scheduler wants. A
 * call that fails may still have taken effect. So each is recorded before it is made, and is
 * repeated only when a later query shows that it had no effect.
 */
final class JobReconciler {
  private final ManagerSettings settings;
  private final ActionCalls calls;
  private final ManagerStore store;
  private final InstantSource clock;
  private Instant lastStart = Instant.EPOCH;

  JobReconciler(
      ManagerSettings settings, ActionCalls calls, ManagerStore store, InstantSource clock) {
    this.settings = settings;
    this.calls = calls;
    this.store = store;
    this.clock = clock;
  }

  /** Takes in what the manager says of a live run, and calls nothing. */
  void observe(TrackedJob job, Workload workload) {
    if (job.stored.getId().isEmpty()) {
      workload.byName().getOrDefault(job.key(), List.of()).stream()
          .filter(one -> one.owner().equals(job.stored.getOwner()))
          .findFirst()
          .ifPresent(one -> job.stored.setId(one.id()));
    }
    ReportedJob seen = workload.byId().get(job.stored.getId());
    ManagedRun.Builder run = job.run();
    if (seen != null && seen.hasStarted() && !job.hasStarted()) {
      run.getReportBuilder().setStart(run.getPaths().toBuilder().setTime(time(seen.started())));
      lastStart = clock.instant();
      job.stuckSince = null;
      job.problem = "";
      job.nextTry = Instant.EPOCH;
    }
    boolean missed =
        !job.stored.getId().isEmpty()
            && job.missing(workload)
                    .compareTo(job.toldToStop ? Duration.ofMillis(1) : settings.failTime())
                >= 0;
    if (seen != null && seen.isOver()) {
      end(job, outcome(job, seen), seen.ended());
    } else if (missed) {
      end(
          job,
          run.hasEnding()
              ? run.getEnding()
              : ending(
                  EndCause.END_CAUSE_NODE_LOST,
                  "Its manager no longer lists it, and gave no result."),
          0);
    } else if (seen != null
        && seen.isQueued()
        && job.hasStarted()
        && workload.asked().isAfter(job.acted)) {
      stop(job, EndCause.END_CAUSE_NODE_DIED, "Its manager put it back into the queue.");
      if (job.isForeign()) {
        end(job, run.getEnding(), 0);
      }
    }
  }

  /**
   * Makes the call that is due for a live run, if any is.
   *
   * @param answers whether the last workload query was good
   * @param hasRoom whether the manager may have one more active job
   */
  void act(TrackedJob job, Workload workload, boolean answers, boolean hasRoom)
      throws InterruptedException {
    Run wanted = job.wanted;
    Instant now = clock.instant();
    if (job.dropped || (wanted != null && wanted.getStop())) {
      stop(job, EndCause.END_CAUSE_STOPPED, "");
    } else if (wanted != null
        && job.hasStarted()
        && wanted.hasTimeLimit()
        && job.run().getStartMillis() > 0
        && job.runMillis(now) >= Durations.toMillis(wanted.getTimeLimit())) {
      stop(job, EndCause.END_CAUSE_TIME_LIMIT, "");
    }
    if (job.run().hasEnding()) {
      cease(job, workload);
    } else if (wanted == null || now.isBefore(job.nextTry)) {
      return;
    } else if (job.hasStarted()) {
      adjust(job, wanted, now);
    } else if (answers && wanted.hasLaunch() && !wanted.getSuspended()) {
      launch(job, wanted, workload, hasRoom);
    }
  }

  private void launch(TrackedJob job, Run wanted, Workload workload, boolean hasRoom)
      throws InterruptedException {
    ManagedRun.Builder run = job.run();
    Instant eligible =
        Instant.ofEpochSecond(wanted.getLaunch().getJob().getSubmitTime().getSeconds())
            .plus(settings.leastEligibleTime());
    if ((!hasRoom && run.getStartMillis() == 0)
        || calls.isAtRate()
        || (!job.isForeign() && clock.instant().isBefore(eligible))) {
      return;
    }
    if (job.stored.getId().isEmpty()) {
      if (!isSettled(job, run.getSubmitMillis(), workload) || !triesAgain(job)) {
        return;
      }
      run.setSubmitMillis(clock.millis());
      store.save(List.of(job.stored.build()));
      Optional<String> id = calls.submit(job, wanted);
      if (id.isEmpty()) {
        return;
      }
      job.stored.setId(id.get());
    } else {
      ReportedJob seen = workload.byId().get(job.stored.getId());
      if (seen == null
          || !seen.isQueued()
          || (job.isForeign() && seen.phase() == ReportedJob.Phase.HELD)
          || !isSettled(job, run.getStartMillis(), workload)
          || !triesAgain(job)) {
        return;
      }
    }
    run.setStartMillis(clock.millis());
    store.save(List.of(job.stored.build()));
    calls.start(job, wanted);
  }

  /**
   * Whether the last query would show what came of a call begun then, even if its effect came a
   * whole timeout late.
   */
  private boolean isSettled(TrackedJob job, long callMillis, Workload workload) {
    return callMillis == 0
        || (workload.asked().isAfter(job.acted)
            && workload
                .asked()
                .isAfter(
                    Instant.ofEpochMilli(callMillis).plus(settings.timeout().multipliedBy(2))));
  }

  private void adjust(TrackedJob job, Run wanted, Instant now) throws InterruptedException {
    ManagedRun.Builder run = job.run();
    long limit = wanted.getTimeLimit().getSeconds();
    if (wanted.getSuspended() != run.getSuspended()) {
      if (calls.on(job, wanted.getSuspended() ? Action.JOB_SUSPEND : Action.JOB_RESUME)) {
        run.setSuspended(wanted.getSuspended());
      }
    } else if (!wanted.getSuspended() && limit != run.getLimitSeconds()) {
      if (!settings.has(Action.JOB_MODIFY)
          || calls.on(job, Action.JOB_MODIFY, "WCLIMIT=" + ActionCalls.wallClock(limit))) {
        run.setLimitSeconds(limit);
      }
    } else if (limit > 0
        && run.getWarningsCount() > 0
        && job.runMillis(now) >= (limit - run.getWarnings(0).getSeconds()) * 1000) {
      calls.signal(job, run.getWarnings(0).getSignal());
      run.removeWarnings(0);
    }
  }

  /** A job that was found in the manager, and is to run again, stays there. */
  private void cease(TrackedJob job, Workload workload) throws InterruptedException {
    ManagedRun.Builder run = job.run();
    boolean stays =
        job.isForeign() && job.wanted != null && job.wanted.getRequeues() && !job.dropped;
    ReportedJob seen = workload.byId().get(job.stored.getId());
    if (job.stored.getId().isEmpty()) {
      if (isSettled(job, run.getSubmitMillis(), workload)) {
        end(job, run.getEnding(), 0);
      }
    } else if (stays && !job.hasStarted()) {
      if (seen != null && seen.isQueued() && isSettled(job, run.getStartMillis(), workload)) {
        end(job, run.getEnding(), 0);
      }
    } else if (!job.toldToStop || !clock.instant().isBefore(job.nextTry)) {
      job.toldToStop = true;
      store.save(List.of(job.stored.build()));
      job.nextTry = clock.instant().plus(settings.timeout().multipliedBy(2));
      calls.on(
          job, stays && settings.has(Action.JOB_REQUEUE) ? Action.JOB_REQUEUE : Action.JOB_CANCEL);
    }
  }

  private static RunEnd outcome(TrackedJob job, ReportedJob seen) {
    ManagedRun.Builder run = job.run();
    boolean completed = seen.phase() == ReportedJob.Phase.COMPLETED;
    boolean succeeded = completed && seen.exitCode() == 0;
    if (run.hasEnding() && !(succeeded && !job.toldToStop)) {
      return run.getEnding();
    }
    if (!succeeded
        && run.getLimitSeconds() > 0
        && seen.started() > 0
        && seen.ended() - seen.started() >= run.getLimitSeconds()) {
      return ending(EndCause.END_CAUSE_TIME_LIMIT, "");
    }
    return completed
        ? RunEnd.newBuilder()
            .setCause(EndCause.END_CAUSE_EXITED)
            .setExitCode(seen.exitCode())
            .build()
        : ending(EndCause.END_CAUSE_CANCELLED, "");
  }

  private static void stop(TrackedJob job, EndCause cause, String message) {
    if (!job.run().hasEnding()) {
      job.run().setEnding(ending(cause, message));
    }
  }

  private void end(TrackedJob job, RunEnd end, long second) {
    job.run().getReportBuilder().setEnd(end.toBuilder().setTime(time(second)));
  }

  static RunEnd ending(EndCause cause, String message) {
    return RunEnd.newBuilder()
        .setCause(cause)
        .setMessage(message)
        .setByJob(cause == EndCause.END_CAUSE_LAUNCH_FAILED)
        .build();
  }

  private Timestamp time(long second) {
    return Timestamps.fromMillis(
        second == 0 ? clock.millis() : Math.min(clock.millis(), second * 1000));
  }

  /**
   * A job is given up only if a try failed just after another job started, so that the fault is its
   * own.
   */
  private boolean triesAgain(TrackedJob job) {
    Instant since = Objects.requireNonNullElse(job.stuckSince, clock.instant());
    if (job.triedAfterOthers && since.plus(settings.failTime()).isBefore(clock.instant())) {
      stop(
          job,
          EndCause.END_CAUSE_LAUNCH_FAILED,
          "Its manager would not start it"
              + (job.problem.isEmpty() ? "." : ": " + job.problem + "."));
      return false;
    }
    job.triedAfterOthers =
        job.stuckSince != null
            && lastStart.toEpochMilli()
                > Math.max(job.run().getSubmitMillis(), job.run().getStartMillis());
    job.stuckSince = since;
    return true;
  }
}
