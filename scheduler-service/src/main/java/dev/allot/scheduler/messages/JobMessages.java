package dev.allot.scheduler.messages;

import com.google.protobuf.util.Durations;
import com.google.protobuf.util.Timestamps;
import dev.allot.engine.Snapshot;
import dev.allot.engine.jobs.Ending;
import dev.allot.engine.jobs.Job;
import dev.allot.engine.jobs.JobSpec;
import dev.allot.engine.jobs.JobState;
import dev.allot.engine.jobs.Paths;
import dev.allot.engine.jobs.Reason;
import dev.allot.engine.jobs.Run;
import java.util.Optional;

/** A job as the API shows it. */
public final class JobMessages {
  private JobMessages() {}

  public static dev.allot.api.v1.JobState state(JobState state) {
    return dev.allot.api.v1.JobState.valueOf("JOB_STATE_" + state.slurmName());
  }

  /** The job as a client sees it at a moment. */
  public static dev.allot.api.v1.Job.Builder view(Job job, Snapshot snapshot, long nowMillis) {
    Reason reason = snapshot.reason(job);
    dev.allot.api.v1.Job.Builder view =
        facts(job).setReason(reason.word()).setMessage(reason.message());
    Run run = job.run();
    long runMillis = 0;
    if (run != null && run.paths() != null) {
      setPaths(view, run.paths());
      long until = job.ending() == null ? nowMillis : job.ending().millis();
      runMillis = Math.max(0, until - run.startMillis());
    }
    return view.setRunTime(Durations.fromMillis(runMillis));
  }

  /** What the job itself says, with its paths as they were submitted. */
  public static dev.allot.api.v1.Job.Builder facts(Job job) {
    JobSpec spec = job.spec();
    dev.allot.api.v1.Job.Builder message =
        dev.allot.api.v1.Job.newBuilder()
            .setId(Long.toString(job.id()))
            .setState(state(job.state()))
            .setName(spec.name())
            .setOwner(spec.owner())
            .setAccount(spec.account())
            .setPartition(spec.partition())
            .setComment(spec.comment())
            .setRequestId(spec.payload().requestId())
            .setResources(ResourceMessages.message(spec.request()))
            .setAttempt(job.attempt())
            .setSubmitTime(Timestamps.fromMillis(job.submitMillis()))
            .setCancelledBy(job.cancelledBy());
    setPaths(message, spec.payload().paths());
    if (spec.limitSeconds() != JobSpec.NO_LIMIT) {
      message.setTimeLimit(Durations.fromSeconds(spec.limitSeconds()));
    }
    if (spec.requeue() != JobSpec.Requeue.IF_KNOWN_DEAD) {
      message.setRequeue(spec.requeue() == JobSpec.Requeue.ALWAYS);
    }
    Run run = job.run();
    if (run != null) {
      message.setStartTime(Timestamps.fromMillis(run.startMillis()));
      run.shares().forEach(share -> message.addAllocation(ResourceMessages.message(share)));
    }
    Ending ending = job.ending();
    if (ending != null) {
      message
          .setEndTime(Timestamps.fromMillis(ending.millis()))
          .setReason(ending.reason().word())
          .setMessage(ending.reason().message());
      Optional.ofNullable(ending.exitCode()).ifPresent(message::setExitCode);
      Optional.ofNullable(ending.signal()).ifPresent(message::setSignal);
    }
    return message;
  }

  /** The meaning of the optional {@code requeue} field. */
  public static JobSpec.Requeue requeue(boolean given, boolean value) {
    if (!given) {
      return JobSpec.Requeue.IF_KNOWN_DEAD;
    }
    return value ? JobSpec.Requeue.ALWAYS : JobSpec.Requeue.NEVER;
  }

  private static void setPaths(dev.allot.api.v1.Job.Builder message, Paths paths) {
    message.setWorkDir(paths.workDir()).setStdoutPath(paths.stdout()).setStderrPath(paths.stderr());
  }
}
