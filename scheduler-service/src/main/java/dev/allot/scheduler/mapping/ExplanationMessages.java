package dev.allot.scheduler.mapping;

import com.google.protobuf.Descriptors;
import com.google.protobuf.Timestamp;
import com.google.protobuf.util.Durations;
import com.google.protobuf.util.Timestamps;
import dev.allot.api.v1.BlockerKind;
import dev.allot.api.v1.Job;
import dev.allot.api.v1.Outlook;
import dev.allot.api.v1.ShareLevel;
import dev.allot.api.v1.ShareSource;
import dev.allot.engine.events.Event;
import dev.allot.engine.explain.Blocker;
import dev.allot.engine.explain.FairShareExplanation;
import dev.allot.engine.model.jobs.JobSpec;
import dev.allot.engine.placement.Shortfall;
import dev.allot.engine.queue.StartDelays;
import dev.allot.mapping.ResourceMessages;
import java.util.Optional;

/** Converts the engine's explanations. */
public final class ExplanationMessages {
  private static final int MAX_JOB_IDS = 100;

  private ExplanationMessages() {}

  /** Without its job. */
  public static dev.allot.api.v1.Explanation.Builder message(
      dev.allot.engine.explain.Explanation why) {
    dev.allot.api.v1.Explanation.Builder message =
        dev.allot.api.v1.Explanation.newBuilder()
            .setSummary(
                why.summary()
                    + (why.planned().started()
                        ? ForecastMessages.sentence("It is", why.planned().millis())
                        : ""))
            .addAllStory(StoryMessages.messages(why.story()))
            .setOutlook(Outlook.valueOf("OUTLOOK_" + why.outlook().kind()))
            .setOutlookReason(why.outlook().reason())
            .setShareSummary(why.shares().summary())
            .setCharge(why.charge());
    why.blockers().forEach(blocker -> message.addBlockers(blocker(blocker)));
    why.shares().levels().forEach(level -> message.addShareLevels(level(level)));
    why.slips().forEach(slip -> message.addSlips(slip(slip)));
    why.suggestions()
        .forEach(suggestion -> message.addSuggestions(suggestion(why.job().label(), suggestion)));
    switch (why.planned().end()) {
      case STARTED -> message.setPlannedStartTime(time(why.planned().millis()));
      case CUT_SHORT -> message.setNotBeforeTime(time(why.planned().millis()));
      case NO_START -> {}
    }
    Optional.ofNullable(why.likely())
        .ifPresent(
            likely ->
                message
                    .getLikelyStartBuilder()
                    .setTime(time(likely.millis()))
                    .setEarlyTime(time(likely.earlyMillis()))
                    .setLateTime(time(likely.lateMillis()))
                    .setSamples(likely.samples())
                    .setRough(likely.rough()));
    return message;
  }

  public static dev.allot.api.v1.ShareRow message(
      dev.allot.engine.priority.fairshare.ShareRow row) {
    return dev.allot.api.v1.ShareRow.newBuilder()
        .setAccount(row.association().account().name())
        .setUser(row.association().user())
        .setDepth(row.depth())
        .setSource(ShareSource.valueOf("SHARE_SOURCE_" + row.source().name()))
        .setShares(row.shares())
        .setNormalShares(row.normalShares())
        .setRawUsage(row.rawUsage())
        .setNormalUsage(row.normalUsage())
        .setRunning(row.running())
        .setEffectiveUsage(row.effectiveUsage())
        .setLevel(row.level())
        .setFairShare(row.fairShare())
        .setTarget(row.target())
        .build();
  }

  private static dev.allot.api.v1.Blocker blocker(dev.allot.engine.explain.Blocker blocker) {
    dev.allot.api.v1.Blocker.Builder message =
        dev.allot.api.v1.Blocker.newBuilder()
            .setKind(
                BlockerKind.valueOf(
                    "BLOCKER_KIND_"
                        + (blocker.kind() == Blocker.Kind.DECAYING_BUDGET
                            ? Blocker.Kind.BUDGET
                            : blocker.kind())))
            .setMessage(blocker.message())
            .setResource(blocker.resource());
    blocker.jobs().stream()
        .limit(MAX_JOB_IDS)
        .forEach(job -> message.addJobIds(job.id()).addJobNames(job.label()));
    Shortfall lack = blocker.lack();
    if (lack != null) {
      message.setNeeded(lack.needed()).setAvailable(lack.available());
    }
    blocker
        .holders()
        .forEach(
            holder ->
                message
                    .addHoldersBuilder()
                    .setAccount(holder.account())
                    .setUser(holder.user())
                    .setJobs(holder.jobs())
                    .setAmount(holder.amount()));
    return message.build();
  }

  private static ShareLevel level(FairShareExplanation.Level level) {
    ShareLevel.Builder message =
        ShareLevel.newBuilder()
            .setRow(message(level.status().row()))
            .setOverTarget(level.status().isOverTarget())
            .setDue(level.status().due())
            .setUsed(level.status().used());
    return (level.recoveryMillis() == 0
            ? message
            : message.setRecoveryTime(time(level.recoveryMillis())))
        .build();
  }

  private static dev.allot.api.v1.Slip slip(StartDelays.Slip slip) {
    dev.allot.api.v1.Slip.Builder message =
        dev.allot.api.v1.Slip.newBuilder()
            .setTime(time(slip.millis()))
            .setFromTime(time(slip.fromMillis()))
            .setCause(slip.cause());
    return (slip.toMillis() == 0 ? message : message.setToTime(time(slip.toMillis()))).build();
  }

  private static dev.allot.api.v1.Suggestion suggestion(
      String id, dev.allot.engine.explain.Suggestion suggestion) {
    dev.allot.api.v1.Suggestion.Builder message =
        dev.allot.api.v1.Suggestion.newBuilder()
            .setMessage(suggestion.message())
            .addAllOptions(suggestion.options())
            .setStartTime(time(suggestion.startMillis()))
            .setStartsNow(suggestion.startsNow());
    JobSpec values = suggestion.update().values();
    Job.Builder job = message.getJobBuilder().setId(id);
    for (Event.Field field : suggestion.update().fields()) {
      switch (field) {
        case LIMIT -> job.setTimeLimit(Durations.fromSeconds(values.limitSeconds()));
        case PARTITIONS -> job.setPartition(String.join(",", values.partitions()));
        case ACCOUNT -> job.setAccount(values.account());
        case QOS -> job.setQos(values.qos());
        case REQUEST -> job.setResources(ResourceMessages.message(values.request()));
        default -> throw new IllegalArgumentException("No suggestion changes " + field);
      }
    }
    job.getAllFields().keySet().stream()
        .map(Descriptors.FieldDescriptor::getName)
        .filter(name -> !name.equals("id"))
        .forEach(message.getUpdateMaskBuilder()::addPaths);
    return message.build();
  }

  private static Timestamp time(long millis) {
    return Timestamps.fromMillis(millis);
  }
}
