package dev.allot.scheduler.messages;

import com.google.protobuf.util.Timestamps;
import dev.allot.api.internal.v1.StoredHold;
import dev.allot.api.internal.v1.StoredJob;
import dev.allot.api.internal.v1.StoredStart;
import dev.allot.engine.jobs.Ending;
import dev.allot.engine.jobs.Job;
import dev.allot.engine.jobs.JobSpec;
import dev.allot.engine.jobs.JobState;
import dev.allot.engine.jobs.Paths;
import dev.allot.engine.jobs.Reason;
import dev.allot.engine.jobs.Run;
import dev.allot.engine.resources.Share;
import java.util.List;

/** A job as the database keeps it. */
public final class StoredJobs {
  private StoredJobs() {}

  public static byte[] encode(Job job) {
    StoredJob.Builder stored =
        StoredJob.newBuilder()
            .setJob(JobMessages.facts(job))
            .setScriptHash(job.spec().payload().scriptHash())
            .setInvocationHash(job.spec().payload().invocationHash())
            .setRequeueWhenStopped(job.state() == JobState.REQUEUING)
            .setNodeFailures(job.nodeFailures())
            .setHold(
                switch (job.hold()) {
                  case NONE -> StoredHold.STORED_HOLD_UNSPECIFIED;
                  case USER -> StoredHold.STORED_HOLD_USER;
                  case ADMINISTRATOR -> StoredHold.STORED_HOLD_ADMINISTRATOR;
                });
    Run run = job.run();
    if (run != null && run.paths() != null) {
      stored.setStart(
          StoredStart.newBuilder()
              .setWorkDir(run.paths().workDir())
              .setStdoutPath(run.paths().stdout())
              .setStderrPath(run.paths().stderr())
              .setChargedUntil(Timestamps.fromMillis(run.chargedUntilMillis()))
              .setCharges(run.charges()));
    }
    return stored.build().toByteArray();
  }

  public static Job decode(byte[] bytes) {
    StoredJob stored = Records.parse(StoredJob.parser(), bytes);
    dev.allot.api.v1.Job job = stored.getJob();
    return new Job(
        Long.parseLong(job.getId()),
        spec(stored),
        Timestamps.toMillis(job.getSubmitTime()),
        state(stored),
        switch (stored.getHold()) {
          case STORED_HOLD_UNSPECIFIED -> Job.Hold.NONE;
          case STORED_HOLD_USER -> Job.Hold.USER;
          case STORED_HOLD_ADMINISTRATOR, UNRECOGNIZED -> Job.Hold.ADMINISTRATOR;
        },
        job.getAttempt(),
        job.hasStartTime() ? run(stored) : null,
        job.hasEndTime() ? ending(job) : null,
        job.getCancelledBy(),
        stored.getNodeFailures());
  }

  private static JobState state(StoredJob stored) {
    if (stored.getJob().getState() == dev.allot.api.v1.JobState.JOB_STATE_COMPLETING) {
      return stored.getRequeueWhenStopped() ? JobState.REQUEUING : JobState.CANCELLING;
    }
    return JobState.valueOf(stored.getJob().getState().name().substring("JOB_STATE_".length()));
  }

  private static JobSpec spec(StoredJob stored) {
    dev.allot.api.v1.Job job = stored.getJob();
    return new JobSpec(
        job.getOwner(),
        job.getAccount(),
        job.getPartition(),
        ResourceMessages.request(job.getResources()),
        job.getTimeLimit().getSeconds(),
        JobMessages.requeue(job.hasRequeue(), job.getRequeue()),
        job.getName(),
        job.getComment(),
        new JobSpec.Payload(
            job.getRequestId(),
            stored.getScriptHash(),
            stored.getInvocationHash(),
            new Paths(job.getWorkDir(), job.getStdoutPath(), job.getStderrPath())));
  }

  private static Run run(StoredJob stored) {
    List<Share> shares =
        stored.getJob().getAllocationList().stream().map(ResourceMessages::share).toList();
    long startMillis = Timestamps.toMillis(stored.getJob().getStartTime());
    if (!stored.hasStart()) {
      return Run.placed(shares, startMillis);
    }
    StoredStart start = stored.getStart();
    return new Run(
        shares,
        startMillis,
        new Paths(start.getWorkDir(), start.getStdoutPath(), start.getStderrPath()),
        Timestamps.toMillis(start.getChargedUntil()),
        start.getCharges());
  }

  private static Ending ending(dev.allot.api.v1.Job job) {
    return new Ending(
        Timestamps.toMillis(job.getEndTime()),
        new Reason(job.getReason(), job.getMessage()),
        job.hasExitCode() ? job.getExitCode() : null,
        job.hasSignal() ? job.getSignal() : null);
  }
}
