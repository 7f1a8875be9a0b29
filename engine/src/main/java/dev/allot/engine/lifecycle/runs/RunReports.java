package dev.allot.engine.lifecycle.runs;

import dev.allot.engine.events.Decisions;
import dev.allot.engine.events.Event;
import dev.allot.engine.lifecycle.ComponentEnds;
import dev.allot.engine.lifecycle.JobRegistry;
import dev.allot.engine.model.jobs.Job;
import dev.allot.engine.model.jobs.JobEnd;
import dev.allot.engine.model.jobs.JobState;
import dev.allot.engine.model.jobs.Lifecycle;
import dev.allot.engine.model.jobs.Reason;
import dev.allot.engine.model.jobs.Run;
import dev.allot.engine.model.jobs.Story;
import dev.allot.engine.model.resources.Resources;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;

/** Applies what nodes report about runs. */
public record RunReports(JobRegistry registry) {
  /** A job that brings its nodes down must not work its way through the cluster. */
  public static final int MAX_NODE_FAILURES = 5;

  public void apply(Event.Report report, long nowMillis) {
    Job job = registry.find(report.jobId());
    if (job == null || !job.state().holdsNodes() || job.attempt() != report.attempt()) {
      registry.order(new Decisions.Drop(report.jobId(), report.attempt()));
      return;
    }
    Event.Start start = report.start();
    if (start != null && !job.presentRun().isConfirmed()) {
      job = job.withRun(job.presentRun().confirmed(start.millis(), start.paths()));
      registry.save(job, nowMillis);
    }
    Event.End end = report.end();
    if (end != null && end.cause() == Event.Cause.CANCELLED) {
      registry.move(job, Lifecycle.Trigger.CANCEL, nowMillis);
      job = registry.get(job.id());
    }
    if (end != null) {
      end(job, end, nowMillis);
    }
  }

  private void end(Job job, Event.End end, long nowMillis) {
    // A later component runs no script of its owner's, so its being stopped is no failure.
    boolean released =
        job.spec().component().follows()
            && job.state() == JobState.CANCELLING
            && job.cancelledBy().isEmpty()
            && ComponentEnds.cause(job).isEmpty()
            && job.presentRun().isConfirmed();
    boolean starved = released && end.consumption() != null && end.consumption().memoryKills() > 0;
    Lifecycle.Trigger trigger =
        starved
            ? Lifecycle.Trigger.END_WITH_LEADER_OUT_OF_MEMORY
            : released ? Lifecycle.Trigger.END_WITH_LEADER : trigger(job, end);
    // A script that is not known to have started has no run time, and is not charged.
    Run run = job.presentRun();
    if (!run.isConfirmed()) {
      run =
          Run.placed(run.partition(), run.parts(), run.limitSeconds(), nowMillis)
              .withBilling(run.billing());
    } else if (end.suspendedMillis() != null) {
      run = run.measured(end.suspendedMillis());
    }
    long endMillis =
        run.isConfirmed()
            ? Math.max(end.millis(), run.startMillis() + run.suspendedMillis())
            : nowMillis;
    Reason reason =
        starved
            ? new Reason("OutOfMemory", outOfMemory(end, run))
            : job.state().isStopping() ? stopped(job) : reason(end, run);
    Job ended =
        job.withRun(run)
            .withEnding(
                new JobEnd(
                    endMillis,
                    reason,
                    released ? Integer.valueOf(0) : end.exitCode(),
                    released ? null : end.signal(),
                    end.consumption(),
                    end.steps()));
    if (trigger == Lifecycle.Trigger.RUN_LOST_RETRY) {
      ended = ended.withNodeFailures(job.nodeFailures() + 1);
      if (!job.state().isStopping()) {
        ended =
            Story.note(
                ended, endMillis, ("It lost a node, and was requeued. " + end.message()).strip());
      }
    }
    registry.move(ended, trigger, nowMillis);
  }

  private static Lifecycle.Trigger trigger(Job job, Event.End end) {
    return switch (end.cause()) {
      case EXITED ->
          succeeded(end) ? Lifecycle.Trigger.RUN_SUCCEEDED : Lifecycle.Trigger.RUN_FAILED;
      case TIME_LIMIT -> Lifecycle.Trigger.RUN_TIMED_OUT;
      case OUT_OF_MEMORY -> Lifecycle.Trigger.RUN_OUT_OF_MEMORY;
      case LAUNCH_FAILED, CANCELLED -> Lifecycle.Trigger.RUN_FAILED;
      case NODE_DIED, NODE_LOST ->
          mayRunAgain(job, end.cause() == Event.Cause.NODE_DIED)
              ? Lifecycle.Trigger.RUN_LOST_RETRY
              : Lifecycle.Trigger.RUN_LOST;
    };
  }

  private static boolean mayRunAgain(Job job, boolean knownDead) {
    return job.nodeFailures() < MAX_NODE_FAILURES
        && switch (job.spec().requeue()) {
          case ALWAYS -> true;
          case IF_KNOWN_DEAD -> knownDead;
          case NEVER -> false;
        };
  }

  private static boolean succeeded(Event.End end) {
    return Objects.equals(end.exitCode(), 0);
  }

  private Reason stopped(Job job) {
    Optional<String> cause = ComponentEnds.cause(job);
    if (cause.isPresent()) {
      return new Reason("", cause.get());
    }
    Run.Eviction eviction = job.presentRun().eviction();
    return job.state() == JobState.PREEMPTING && eviction != null
        ? new Reason(
            "Preempted", "It was ended to make way for job " + label(eviction.forJob()) + ".")
        : Reason.NONE;
  }

  private String label(long id) {
    Job job = registry.find(id);
    return job == null ? Long.toString(id) : job.label();
  }

  private static Reason reason(Event.End end, Run run) {
    return switch (end.cause()) {
      case EXITED -> succeeded(end) ? Reason.NONE : new Reason("NonZeroExitCode", exit(end));
      case CANCELLED -> Reason.NONE;
      case TIME_LIMIT -> new Reason("TimeLimit", "It was ended at its time limit.");
      case OUT_OF_MEMORY -> new Reason("OutOfMemory", outOfMemory(end, run));
      case LAUNCH_FAILED -> new Reason("JobLaunchFailure", end.message());
      case NODE_DIED, NODE_LOST -> new Reason("NodeDown", end.message());
    };
  }

  private static String outOfMemory(Event.End end, Run run) {
    long limit = run.parts().getFirst().held().get(Resources.MEMORY);
    long peak =
        end.consumption() == null ? 0 : Math.ceilDiv(end.consumption().peakBytes(), 1 << 20);
    return limit == 0
        ? "Its node ran out of memory. Ask for what it needs with --mem."
        : String.format(
            Locale.ROOT,
            "It was killed for memory at %,d MiB, with a limit of %,d MiB. Ask for more with --mem.",
            peak,
            limit);
  }

  private static String exit(Event.End end) {
    if (!end.message().isEmpty()) {
      return end.message();
    }
    return end.signal() != null
        ? "The script was ended by signal " + end.signal() + "."
        : "The script exited with status " + end.exitCode() + ".";
  }
}
