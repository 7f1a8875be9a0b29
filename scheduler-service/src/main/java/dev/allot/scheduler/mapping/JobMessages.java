package dev.allot.scheduler.mapping;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import com.google.protobuf.util.Durations;
import com.google.protobuf.util.Timestamps;
import dev.allot.api.v1.JobPriority;
import dev.allot.engine.Snapshot;
import dev.allot.engine.explain.TaskWaits;
import dev.allot.engine.model.jobs.Job;
import dev.allot.engine.model.jobs.JobEnd;
import dev.allot.engine.model.jobs.JobPaths;
import dev.allot.engine.model.jobs.JobSpec;
import dev.allot.engine.model.jobs.JobState;
import dev.allot.engine.model.jobs.Reason;
import dev.allot.engine.model.jobs.Run;
import dev.allot.engine.model.jobs.Story;
import dev.allot.engine.model.policy.Partition;
import dev.allot.engine.model.resources.Limits;
import dev.allot.engine.placement.spread.Spreading;
import dev.allot.engine.priority.Priorities;
import dev.allot.engine.queue.eligibility.Footprint;
import dev.allot.mapping.JobAttributes;
import dev.allot.mapping.ResourceMessages;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A job as the API shows it. */
public final class JobMessages {
  private static final Map<JobState, dev.allot.api.v1.JobState> STATES =
      Maps.immutableEnumMap(
          Maps.toMap(
              List.of(JobState.values()),
              state -> dev.allot.api.v1.JobState.valueOf("JOB_STATE_" + state.slurmName())));

  private JobMessages() {}

  public static dev.allot.api.v1.JobState state(JobState state) {
    return requireNonNull(STATES.get(state));
  }

  /** The job as any client may see it at a moment, but for its planned start. */
  public static dev.allot.api.v1.Job.Builder view(Job job, Snapshot snapshot, long nowMillis) {
    return view(job, snapshot, nowMillis, false);
  }

  /** The same, or the brief view. */
  public static dev.allot.api.v1.Job.Builder view(
      Job job, Snapshot snapshot, long nowMillis, boolean brief) {
    Job queued = TaskWaits.subject(snapshot, job);
    Reason reason = snapshot.reason(queued);
    dev.allot.api.v1.Job.Builder view =
        facts(job)
            .clearSubmitLine()
            .setReason(reason.word())
            .setMessage(brief ? "" : reason.message());
    snapshot.priorities(queued, nowMillis).forEach(one -> view.addPriorities(priority(one, brief)));
    if (!brief && !job.milestones().isEmpty()) {
      view.addAllStory(StoryMessages.messages(Story.of(job)));
    }
    if (job.state() == JobState.PENDING && !queued.isQueued()) {
      view.setUnmetDependency(DependencyMessages.unmet(job.dependencies()));
    }
    Run run = job.run();
    long runMillis = 0;
    if (run == null
        && snapshot
            .policy()
            .partition(job.spec().partitions().getFirst())
            .map(Partition::billing)
            .isPresent()) {
      view.setBilling(
          Footprint.least(snapshot.policy(), job.spec(), job.spec().partitions().getFirst())
              .get(Limits.BILLING));
    }
    if (run != null) {
      Spreading.of(snapshot.policy(), snapshot.nodes(), job.spec(), run)
          .map(Spreading::describe)
          .ifPresent(view::setPlacement);
    }
    if (run != null && run.paths() != null) {
      setPaths(view, run.paths());
      long until = job.ending() == null ? nowMillis : job.ending().millis();
      runMillis = run.runMillis(until);
      if (run.suspended() || run.suspendedMillis() > 0) {
        view.setSuspendedTime(
            Durations.fromMillis(Math.max(0, until - run.startMillis() - runMillis)));
      }
    }
    return view.setRunTime(Durations.fromMillis(runMillis));
  }

  /** The one that the job runs or ran in, or all that it waits in. */
  public static List<String> partitions(Job job) {
    return job.run() == null ? job.spec().partitions() : List.of(job.run().partition());
  }

  /**
   * A job as it was when one of its earlier runs had ended, with the state that this run ended in.
   */
  public static dev.allot.api.v1.Job.Builder attempt(Job then, Snapshot snapshot, long nowMillis) {
    JobState state = then.state();
    if (!state.hasEnded()) {
      boolean preempted =
          Optional.ofNullable(then.presentRun().eviction())
              .filter(eviction -> eviction.forJob() > 0)
              .isPresent();
      state =
          state != JobState.REQUEUING ? JobState.NODE_FAIL : preempted ? JobState.PREEMPTED : state;
    }
    return view(then, snapshot, nowMillis, true)
        .setState(state.hasEnded() ? state(state) : dev.allot.api.v1.JobState.JOB_STATE_REQUEUED);
  }

  /** What the job itself says, with its paths as they were submitted. */
  public static dev.allot.api.v1.Job.Builder facts(Job job) {
    JobSpec spec = job.spec();
    dev.allot.api.v1.Job.Builder message =
        JobAttributes.unpack(spec)
            .setId(Long.toString(job.id()))
            .setState(state(job.state()))
            .setName(spec.name())
            .setOwner(spec.owner())
            .setAccount(spec.account())
            .setPartition(String.join(",", partitions(job)))
            .setQos(spec.qos())
            .setReservation(spec.reservation())
            .setNice(spec.nice())
            .setDependency(DependencyMessages.text(job.dependencies()))
            .setComment(spec.comment())
            .setContainerImage(spec.payload().image())
            .setRequestId(spec.payload().requestId())
            .setResources(ResourceMessages.message(spec.request()))
            .setAttempt(job.attempt())
            .setSubmitTime(Timestamps.fromMillis(job.submitMillis()))
            .setCancelledBy(job.cancelledBy())
            .setCancelReason(job.cancelReason());
    setPaths(message, spec.payload().paths());
    setTimes(message, job);
    Optional.ofNullable(job.array())
        .ifPresent(array -> message.setArray(ArrayMessages.array(job, array)));
    Optional.ofNullable(job.task()).map(ArrayMessages::task).ifPresent(message::setTask);
    if (spec.requeue() != JobSpec.Requeue.IF_KNOWN_DEAD) {
      message.setRequeue(spec.requeue() == JobSpec.Requeue.ALWAYS);
    }
    if (spec.component().exists()) {
      message
          .getComponentBuilder()
          .setLeaderId(Long.toString(spec.component().leaderId()))
          .setOffset(spec.component().offset())
          .setCount(spec.component().count());
    }
    Run run = job.run();
    if (run != null) {
      message.setStartTime(Timestamps.fromMillis(run.startMillis()));
      message.addAllAllocation(ResourceMessages.messages(run.parts()));
      Optional.ofNullable(run.billing()).ifPresent(message::setBilling);
    }
    JobEnd ending = job.ending();
    if (ending != null) {
      message
          .setEndTime(Timestamps.fromMillis(ending.millis()))
          .setReason(ending.reason().word())
          .setMessage(ending.reason().message())
          .addAllSteps(StepMessages.shown(ending.steps()));
      Optional.ofNullable(ending.exitCode()).ifPresent(message::setExitCode);
      Optional.ofNullable(ending.signal()).ifPresent(message::setSignal);
      Optional.ofNullable(ending.consumption())
          .map(ResourceMessages::message)
          .ifPresent(message::setConsumption);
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

  private static void setPaths(dev.allot.api.v1.Job.Builder message, JobPaths paths) {
    message.setWorkDir(paths.workDir()).setStdoutPath(paths.stdout()).setStderrPath(paths.stderr());
  }

  private static void setTimes(dev.allot.api.v1.Job.Builder message, Job job) {
    long limit = job.run() == null ? job.spec().limitSeconds() : job.run().limitSeconds();
    if (limit != JobSpec.NO_LIMIT) {
      message.setTimeLimit(Durations.fromSeconds(limit));
    }
    JobSpec.Timing timing = job.spec().timing();
    if (timing.beginMillis() > 0) {
      message.setBeginTime(Timestamps.fromMillis(timing.beginMillis()));
    }
    if (timing.deadlineMillis() > 0) {
      message.setDeadline(Timestamps.fromMillis(timing.deadlineMillis()));
    }
    if (timing.minSeconds() > 0) {
      message.setMinTime(Durations.fromSeconds(timing.minSeconds()));
    }
    if (job.eligibleMillis() != Job.NOT_ELIGIBLE) {
      message.setEligibleTime(Timestamps.fromMillis(job.eligibleMillis()));
    }
  }

  private static JobPriority priority(Snapshot.PartitionPriority given, boolean brief) {
    JobPriority.Builder priority =
        JobPriority.newBuilder()
            .setPartition(given.partition())
            .setPartitionTier(given.partitionTier())
            .setQosTier(given.qosTier())
            .setPriority(given.priority());
    for (Priorities.Factor factor : brief ? List.<Priorities.Factor>of() : given.factors()) {
      priority
          .addFactorsBuilder()
          .setName(factor.name())
          .setValue(factor.value())
          .setWeight(factor.weight())
          .setPoints(factor.points());
    }
    return priority.build();
  }
}
