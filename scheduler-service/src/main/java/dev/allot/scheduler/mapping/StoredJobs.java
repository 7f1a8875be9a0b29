package dev.allot.scheduler.mapping;

import dev.allot.api.internal.v1.StoredEnding;
import dev.allot.api.internal.v1.StoredEviction;
import dev.allot.api.internal.v1.StoredJob;
import dev.allot.api.internal.v1.StoredPaths;
import dev.allot.api.internal.v1.StoredRun;
import dev.allot.api.internal.v1.StoredSpec;
import dev.allot.api.internal.v1.StoredStart;
import dev.allot.engine.model.jobs.Component;
import dev.allot.engine.model.jobs.Dependencies;
import dev.allot.engine.model.jobs.Job;
import dev.allot.engine.model.jobs.JobEnd;
import dev.allot.engine.model.jobs.JobPaths;
import dev.allot.engine.model.jobs.JobSpec;
import dev.allot.engine.model.jobs.JobState;
import dev.allot.engine.model.jobs.Rank;
import dev.allot.engine.model.jobs.Reason;
import dev.allot.engine.model.jobs.Run;
import dev.allot.mapping.JobAttributes;
import dev.allot.mapping.ResourceMessages;
import dev.allot.platform.database.StoredMessages;
import java.util.List;
import java.util.Optional;

/** A job as the database keeps it. */
public final class StoredJobs {
  private StoredJobs() {}

  public static byte[] encode(Job job) {
    StoredJob.Builder stored =
        StoredJob.newBuilder()
            .setId(job.id())
            .setSubmitMillis(job.submitMillis())
            .setSpec(spec(job.spec()))
            .setState(job.state().name())
            .setHold(job.hold().name())
            .setAttempt(job.attempt())
            .setCancelledBy(job.cancelledBy())
            .setCancelReason(job.cancelReason())
            .setNodeFailures(job.nodeFailures())
            .addAllMilestones(StoryMessages.messages(job.milestones()));
    if (job.eligibleMillis() != Job.NOT_ELIGIBLE) {
      stored.setEligibleMillis(job.eligibleMillis());
    }
    if (!job.dependencies().equals(Dependencies.NONE)) {
      stored.setDependencies(StoredLinks.dependencies(job.dependencies()));
    }
    Optional.ofNullable(job.run()).map(StoredJobs::run).ifPresent(stored::setRun);
    Optional.ofNullable(job.ending()).map(StoredJobs::ending).ifPresent(stored::setEnding);
    Optional.ofNullable(job.array()).map(StoredLinks::array).ifPresent(stored::setArray);
    Optional.ofNullable(job.task()).map(ArrayMessages::task).ifPresent(stored::setTask);
    return stored.build().toByteArray();
  }

  public static Job decode(byte[] bytes) {
    StoredJob stored = StoredMessages.parse(StoredJob.parser(), bytes);
    return new Job(
        stored.getId(),
        stored.getSubmitMillis(),
        spec(stored.getSpec(), stored.getId()),
        JobState.valueOf(stored.getState()),
        Job.Hold.valueOf(stored.getHold()),
        stored.getAttempt(),
        stored.hasRun() ? run(stored.getRun()) : null,
        stored.hasEnding() ? ending(stored.getEnding()) : null,
        stored.getCancelledBy(),
        stored.getCancelReason(),
        stored.getNodeFailures(),
        stored.hasEligibleMillis() ? stored.getEligibleMillis() : Job.NOT_ELIGIBLE,
        stored.hasDependencies()
            ? StoredLinks.dependencies(stored.getDependencies())
            : Dependencies.NONE,
        stored.hasArray() ? StoredLinks.array(stored.getArray()) : null,
        stored.hasTask() ? ArrayMessages.task(stored.getTask()) : null,
        StoryMessages.milestones(stored.getMilestonesList()));
  }

  private static StoredSpec spec(JobSpec spec) {
    StoredSpec.Builder stored = StoredSpec.newBuilder();
    Optional.ofNullable(spec.profile()).map(ProfileMessages::message).ifPresent(stored::setProfile);
    dev.allot.api.v1.Job.Builder attributes = JobAttributes.unpack(spec);
    stored
        .setCommand(attributes.getCommand())
        .setSubmitLine(attributes.getSubmitLine())
        .setStdinPath(attributes.getStdinPath());
    dev.allot.api.v1.Job others =
        attributes.clearCommand().clearSubmitLine().clearStdinPath().build();
    if (others.getSerializedSize() > 0) {
      stored.setOtherAttributes(others);
    }
    return stored
        .setOwner(spec.owner())
        .setAccount(spec.account())
        .addAllPartitions(spec.partitions())
        .setQos(spec.qos())
        .setReservation(spec.reservation())
        .setResources(ResourceMessages.message(spec.request()))
        .setLimitSeconds(spec.limitSeconds())
        .setBeginMillis(spec.timing().beginMillis())
        .setDeadlineMillis(spec.timing().deadlineMillis())
        .setMinSeconds(spec.timing().minSeconds())
        .setNice(spec.nice())
        .setRequeue(spec.requeue().name())
        .setName(spec.name())
        .setComment(spec.comment())
        .setRequestId(spec.payload().requestId())
        .setScriptHash(spec.payload().scriptHash())
        .setInvocationHash(spec.payload().invocationHash())
        .setPaths(paths(spec.payload().paths()))
        .setImage(spec.payload().image())
        .setComponentOffset(spec.component().offset())
        .setComponentCount(spec.component().count())
        .build();
  }

  private static JobSpec spec(StoredSpec stored, long id) {
    return new JobSpec(
        stored.getOwner(),
        stored.getAccount(),
        List.copyOf(stored.getPartitionsList()),
        stored.getQos(),
        stored.getReservation(),
        ResourceMessages.request(stored.getResources()),
        stored.getLimitSeconds(),
        new JobSpec.Timing(
            stored.getBeginMillis(), stored.getDeadlineMillis(), stored.getMinSeconds()),
        stored.getNice(),
        JobSpec.Requeue.valueOf(stored.getRequeue()),
        stored.getName(),
        stored.getComment(),
        new JobSpec.Payload(
            stored.getRequestId(),
            stored.getScriptHash(),
            stored.getInvocationHash(),
            paths(stored.getPaths()),
            stored.getImage(),
            JobAttributes.pack(
                stored.getOtherAttributes().toBuilder()
                    .setCommand(stored.getCommand())
                    .setSubmitLine(stored.getSubmitLine())
                    .setStdinPath(stored.getStdinPath()))),
        stored.hasProfile() ? ProfileMessages.profile(stored.getProfile()) : null,
        stored.getComponentCount() == 0
            ? Component.NONE
            : new Component(
                id - stored.getComponentOffset(),
                stored.getComponentOffset(),
                stored.getComponentCount()));
  }

  private static StoredPaths paths(JobPaths paths) {
    return StoredPaths.newBuilder()
        .setWorkDir(paths.workDir())
        .setStdoutPath(paths.stdout())
        .setStderrPath(paths.stderr())
        .build();
  }

  private static JobPaths paths(StoredPaths stored) {
    return new JobPaths(stored.getWorkDir(), stored.getStdoutPath(), stored.getStderrPath());
  }

  private static StoredRun run(Run run) {
    StoredRun.Builder stored =
        StoredRun.newBuilder()
            .setPartition(run.partition())
            .addAllShares(ResourceMessages.messages(run.parts()))
            .setLimitSeconds(run.limitSeconds())
            .setStart(StoredStart.newBuilder().setMillis(run.startMillis()))
            .setChargedUntilMillis(run.chargedUntilMillis())
            .setCharges(run.charges())
            .setSuspended(run.suspended())
            .setSuspendedMillis(run.suspendedMillis());
    Optional.ofNullable(run.paths())
        .map(StoredJobs::paths)
        .ifPresent(stored.getStartBuilder()::setPaths);
    Optional.ofNullable(run.billing()).ifPresent(stored::setBilling);
    Run.Eviction eviction = run.eviction();
    if (eviction != null) {
      stored
          .getEvictionBuilder()
          .setForJob(eviction.forJob())
          .setHow(eviction.how().name())
          .setAtMillis(eviction.atMillis());
    }
    return stored.build();
  }

  private static Run run(StoredRun stored) {
    StoredEviction eviction = stored.getEviction();
    return new Run(
        stored.getPartition(),
        stored.getSharesList().stream().map(ResourceMessages::part).toList(),
        stored.getLimitSeconds(),
        stored.getStart().getMillis(),
        stored.getStart().hasPaths() ? paths(stored.getStart().getPaths()) : null,
        stored.getChargedUntilMillis(),
        stored.getCharges(),
        stored.hasEviction()
            ? new Run.Eviction(
                eviction.getForJob(),
                Rank.Preemption.valueOf(eviction.getHow()),
                eviction.getAtMillis())
            : null,
        stored.getSuspended(),
        stored.getSuspendedMillis(),
        stored.hasBilling() ? stored.getBilling() : null);
  }

  private static StoredEnding ending(JobEnd ending) {
    StoredEnding.Builder stored =
        StoredEnding.newBuilder()
            .setMillis(ending.millis())
            .setReason(ending.reason().word())
            .setMessage(ending.reason().message())
            .addAllSteps(StepMessages.messages(ending.steps()));
    Optional.ofNullable(ending.exitCode()).ifPresent(stored::setExitCode);
    Optional.ofNullable(ending.signal()).ifPresent(stored::setSignal);
    Optional.ofNullable(ending.consumption())
        .map(ResourceMessages::message)
        .ifPresent(stored::setConsumption);
    return stored.build();
  }

  private static JobEnd ending(StoredEnding stored) {
    return new JobEnd(
        stored.getMillis(),
        new Reason(stored.getReason(), stored.getMessage()),
        stored.hasExitCode() ? stored.getExitCode() : null,
        stored.hasSignal() ? stored.getSignal() : null,
        stored.hasConsumption() ? ResourceMessages.consumption(stored.getConsumption()) : null,
        StepMessages.steps(stored.getStepsList()));
  }
}
