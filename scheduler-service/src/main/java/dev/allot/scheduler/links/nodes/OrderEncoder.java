package dev.allot.scheduler.links.nodes;

import com.google.protobuf.util.Durations;
import dev.allot.api.internal.v1.ControlRequest;
import dev.allot.api.internal.v1.Invocation;
import dev.allot.api.internal.v1.Launch;
import dev.allot.api.internal.v1.RunId;
import dev.allot.api.internal.v1.RunSignal;
import dev.allot.api.internal.v1.StepSignal;
import dev.allot.api.internal.v1.StopReason;
import dev.allot.api.internal.v1.Synced;
import dev.allot.engine.events.Decisions;
import dev.allot.engine.events.Event;
import dev.allot.engine.model.jobs.Job;
import dev.allot.engine.model.jobs.JobSpec;
import dev.allot.engine.model.jobs.JobState;
import dev.allot.engine.model.jobs.Rank;
import dev.allot.engine.model.jobs.Run;
import dev.allot.scheduler.commit.Contents;
import dev.allot.scheduler.mapping.JobMessages;
import java.util.function.Function;

/** Turns the engine's orders into messages for one stream to the node service. */
public final class OrderEncoder {
  private final long epoch;
  private final long streamNumber;
  private final Contents contents;
  private final Function<Job, Launch> additions;

  /** The encoder for an epoch's first stream. */
  public OrderEncoder(long epoch, Contents contents, Function<Job, Launch> additions) {
    this(epoch, 1, contents, additions);
  }

  private OrderEncoder(
      long epoch, long streamNumber, Contents contents, Function<Job, Launch> additions) {
    this.epoch = epoch;
    this.streamNumber = streamNumber;
    this.contents = contents;
    this.additions = additions;
  }

  /** The encoder for the stream that replaces this one's. */
  public OrderEncoder next() {
    return new OrderEncoder(epoch, streamNumber + 1, contents, additions);
  }

  /** May read a script from storage and sign a token, so it is not for the writer's thread. */
  public ControlRequest encode(Decisions.Order order) {
    ControlRequest.Builder request = request();
    switch (order) {
      case Decisions.Put put -> request.setPut(run(put.job()));
      case Decisions.Drop drop -> request.setDrop(id(drop.jobId(), drop.attempt()));
      case Decisions.Tell tell ->
          request.setSignal(
              RunSignal.newBuilder()
                  .setId(id(tell.jobId(), tell.attempt()))
                  .setNotice(tell.text())
                  .setScriptOnly(true));
      case Decisions.SendToStep send ->
          request.setSignal(
              RunSignal.newBuilder()
                  .setId(id(send.jobId(), send.attempt()))
                  .setToStep(
                      StepSignal.newBuilder()
                          .setStep(send.signal().step())
                          .setName(send.signal().name())));
      case Decisions.Send send ->
          request.setSignal(
              RunSignal.newBuilder()
                  .setId(id(send.jobId(), send.attempt()))
                  .setName(send.signal().name())
                  .setScriptOnly(send.signal().reach() == Event.Reach.SCRIPT)
                  .setStepsOnly(send.signal().reach() == Event.Reach.STEPS));
    }
    return request.build();
  }

  /** Ends the puts that open a stream. */
  public ControlRequest synced() {
    return request().setSynced(Synced.getDefaultInstance()).build();
  }

  private ControlRequest.Builder request() {
    return ControlRequest.newBuilder().setEpoch(epoch).setStreamNumber(streamNumber);
  }

  private dev.allot.api.internal.v1.Run.Builder run(Job job) {
    dev.allot.api.v1.Job facts = JobMessages.facts(job).build();
    dev.allot.api.internal.v1.Run.Builder run =
        dev.allot.api.internal.v1.Run.newBuilder()
            .setId(id(job.id(), job.attempt()))
            .addAllShares(facts.getAllocationList())
            .setStop(job.state().isStopping())
            .setStopReason(stopReason(job))
            .setRequeues(job.state() == JobState.REQUEUING);
    if (facts.hasComponent()) {
      run.setComponent(facts.getComponent());
    }
    Run present = job.presentRun();
    if (present.limitSeconds() != JobSpec.NO_LIMIT) {
      run.setRunLimit(Durations.fromSeconds(present.limitSeconds()));
    }
    if (present.suspended()) {
      run.setSuspended(true);
    } else if (present.limitSeconds() != JobSpec.NO_LIMIT) {
      run.setTimeLimit(
          Durations.fromMillis(present.limitSeconds() * 1000 + present.suspendedMillis()));
    }
    if (!present.isConfirmed()) {
      Invocation invocation = contents.invocation(job);
      run.setLaunch(
          additions.apply(job).toBuilder()
              .setJob(facts)
              .setScript(contents.script(job))
              .setInvocation(invocation)
              .setSweepCache(invocation.getProfileScale() > 0 && job.spec().request().exclusive()));
    }
    return run;
  }

  private static StopReason stopReason(Job job) {
    if (job.state() == JobState.REQUEUING) {
      Run.Eviction eviction = job.presentRun().eviction();
      return eviction != null && eviction.how() == Rank.Preemption.REQUEUE
          ? StopReason.STOP_REASON_PREEMPTED
          : StopReason.STOP_REASON_REQUEUED;
    }
    return job.state() == JobState.PREEMPTING
        ? StopReason.STOP_REASON_PREEMPTED
        : StopReason.STOP_REASON_UNSPECIFIED;
  }

  private static RunId id(long jobId, int attempt) {
    return RunId.newBuilder().setJob(jobId).setAttempt(attempt).build();
  }
}
