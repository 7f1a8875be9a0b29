package dev.allot.scheduler.api.jobs;

import com.google.common.primitives.Longs;
import dev.allot.api.v1.NodeShare;
import dev.allot.engine.model.accounts.Account;
import dev.allot.engine.model.jobs.Job;
import dev.allot.engine.model.jobs.JobBuilder;
import dev.allot.engine.model.jobs.JobEnd;
import dev.allot.engine.model.jobs.JobSpec;
import dev.allot.engine.model.jobs.JobState;
import dev.allot.engine.model.jobs.Reason;
import dev.allot.engine.model.jobs.Run;
import dev.allot.mapping.JobAttributes;
import dev.allot.mapping.ResourceMessages;
import dev.allot.platform.errors.ApiErrors;
import dev.allot.platform.rpc.fields.Names;
import dev.allot.platform.rpc.fields.Ranges;
import dev.allot.platform.rpc.fields.Times;
import dev.allot.scheduler.mapping.JobMessages;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Converts a job that ended under another scheduler to the engine's. */
final class PastJobs {
  /** Leaves room for the cluster's own. */
  private static final long MAX_ID = 1L << 50;

  private static final int MAX_ATTEMPTS = 1000;
  private static final int MAX_NODES = 100_000;

  private PastJobs() {}

  /** Its attempts in order, with their runs not yet charged. The prefix ends in a dot. */
  static List<Job> read(String prefix, dev.allot.api.v1.Job given, long nowMillis) {
    Ranges.atMost(prefix + "earlierAttempts", given.getEarlierAttemptsCount(), MAX_ATTEMPTS);
    Long id = Longs.tryParse(given.getId());
    if (id == null || id < 1 || id > MAX_ID) {
      throw ApiErrors.invalid(
          prefix + "id", ApiErrors.quote(given.getId()) + " is not a number from 1 to 2^50.");
    }
    List<Job> attempts = new ArrayList<>();
    given.getEarlierAttemptsList().stream()
        .filter(one -> one.getAllocationCount() > 0)
        .forEach(
            one ->
                attempts.add(
                    attempt(prefix + "earlierAttempts.", id, attempts.size(), one, nowMillis)));
    Job last = attempt(prefix, id, attempts.size(), given, nowMillis);
    if (!last.state().hasEnded()) {
      throw ApiErrors.invalid(
          prefix + "state", "is not that of a job that has ended. Leave the job out.");
    }
    // Slurm dates each requeue as a submission. A search for a period goes by the job's own.
    attempts.add(
        attempts.isEmpty()
            ? last
            : last.withSubmitMillis(
                Math.min(last.submitMillis(), attempts.getFirst().submitMillis())));
    return attempts;
  }

  private static Job attempt(
      String prefix, long id, int earlier, dev.allot.api.v1.Job given, long nowMillis) {
    long submitMillis = Times.millis(prefix + "submitTime", given.getSubmitTime());
    long endMillis = Times.millis(prefix + "endTime", given.getEndTime());
    if (!given.hasSubmitTime() || !given.hasEndTime() || endMillis > nowMillis) {
      throw ApiErrors.invalid(
          prefix + "endTime",
          "job %d needs a submit time, and an end time that has passed. Check the time zone."
              .formatted(id));
    }
    String partition = Names.name(prefix + "partition", given.getPartition());
    long limit = Times.seconds(prefix + "timeLimit", given.getTimeLimit());
    JobSpec spec =
        JobSpec.of(
                Names.name(prefix + "owner", given.getOwner()),
                JobFields.resources(prefix + "resources", given.getResources()))
            .with()
            .account(
                given.getAccount().isEmpty()
                    ? Account.NONE
                    : Names.account(prefix + "account", given.getAccount()))
            .partitions(List.of(partition))
            .qos(JobFields.unlessEmpty(prefix + "qos", given.getQos(), Names::name))
            .reservation(
                JobFields.unlessEmpty(prefix + "reservation", given.getReservation(), Names::name))
            .limitSeconds(limit)
            .requeue(JobSpec.Requeue.NEVER)
            .name(JobFields.text(prefix + "name", given.getName()))
            .payload(
                JobSpec.Payload.NONE.withAttributes(
                    JobAttributes.pack(
                        dev.allot.api.v1.Job.newBuilder()
                            .setWckey(JobFields.text(prefix + "wckey", given.getWckey())))))
            .build();
    JobBuilder job =
        Job.submitted(id, spec, Job.Hold.NONE, submitMillis)
            .with()
            .state(state(prefix, given))
            .attempt(earlier)
            .cancelledBy(JobFields.text(prefix + "cancelledBy", given.getCancelledBy()))
            .eligibleMillis(
                given.hasEligibleTime()
                    ? Times.millis(prefix + "eligibleTime", given.getEligibleTime())
                    : submitMillis)
            .ending(
                new JobEnd(
                    endMillis,
                    Reason.NONE,
                    given.hasExitCode() ? given.getExitCode() : null,
                    given.hasSignal() ? given.getSignal() : null,
                    given.hasConsumption()
                        ? ResourceMessages.consumption(given.getConsumption())
                        : null,
                    List.of()));
    if (given.getAllocationCount() > 0) {
      job.attempt(earlier + 1).run(run(prefix, given, partition, limit, endMillis));
    }
    return job.build();
  }

  /** The time for which it was suspended is not charged. */
  private static Run run(
      String prefix, dev.allot.api.v1.Job given, String partition, long limit, long endMillis) {
    long startMillis = Times.millis(prefix + "startTime", given.getStartTime());
    if (!given.hasStartTime() || startMillis > endMillis) {
      throw ApiErrors.invalid(
          prefix + "startTime",
          "job %s held nodes, and has no start before its end.".formatted(given.getId()));
    }
    Ranges.atMost(prefix + "allocation", given.getAllocationCount(), MAX_NODES);
    for (NodeShare share : given.getAllocationList()) {
      Names.name(prefix + "allocation.node", share.getNode());
      share
          .getResources()
          .getOthersMap()
          .keySet()
          .forEach(name -> Names.text(prefix + "allocation.resources", name, 128));
      ResourceMessages.resources(share.getResources())
          .forEach(
              (_, amount) ->
                  Ranges.within(prefix + "allocation.resources", amount, Integer.MAX_VALUE));
    }
    long stoodStill =
        given.hasRunTime()
            ? Math.max(
                0,
                endMillis
                    - startMillis
                    - 1000 * Times.seconds(prefix + "runTime", given.getRunTime()))
            : 0;
    return Run.placed(
            partition,
            given.getAllocationList().stream().map(ResourceMessages::part).toList(),
            limit,
            startMillis)
        .confirmed(startMillis, JobSpec.Payload.NONE.paths())
        .measured(stoodStill)
        .withBilling(
            given.hasBilling()
                ? Ranges.within(prefix + "billing", given.getBilling(), Ranges.MAX_AMOUNT)
                : null);
  }

  private static JobState state(String prefix, dev.allot.api.v1.Job given) {
    return given.getState() == dev.allot.api.v1.JobState.JOB_STATE_REQUEUED
        ? JobState.REQUEUING
        : Stream.of(JobState.values())
            .filter(state -> state.hasEnded() && JobMessages.state(state) == given.getState())
            .findFirst()
            .orElseThrow(
                () ->
                    ApiErrors.invalid(
                        prefix + "state",
                        "is not that of a job that has ended. Leave the job out."));
  }
}
