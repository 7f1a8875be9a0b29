package dev.allot.scheduler.mapping;

import com.google.protobuf.util.Timestamps;
import dev.allot.api.internal.v1.Charge;
import dev.allot.api.internal.v1.RunId;
import dev.allot.api.internal.v1.RunSummary;
import dev.allot.api.v1.Ranking;
import dev.allot.engine.events.Decisions;
import dev.allot.engine.model.jobs.Job;
import dev.allot.engine.model.jobs.JobEnd;
import dev.allot.engine.model.jobs.Run;
import dev.allot.mapping.ResourceMessages;
import java.util.Optional;

/** A charge as the accounting service takes it. */
public final class ChargeMessages {
  private ChargeMessages() {}

  public static Charge message(Decisions.Charge charge) {
    Charge.Builder message =
        Charge.newBuilder()
            .setRun(RunId.newBuilder().setJob(charge.jobId()).setAttempt(charge.attempt()))
            .setInterval(charge.interval())
            .setUser(charge.spec().owner())
            .setAccount(charge.spec().account())
            .setPartition(charge.partition())
            .setHeld(ResourceMessages.message(charge.held()))
            .setFromTime(Timestamps.fromMillis(charge.fromMillis()))
            .setToTime(Timestamps.fromMillis(charge.toMillis()))
            .setQos(charge.spec().qos())
            .setRanking(Ranking.valueOf("RANKING_" + charge.price().ranking().name()))
            .setEquivalents(charge.price().equivalents())
            .setUnpriced(charge.price().unpriced())
            .setUsageFactor(charge.price().usageFactor());
    Job job = charge.job();
    Run run = job.presentRun();
    message
        .setPartitionQos(charge.partitionQos())
        .setNodes(run.parts().size())
        .setBilling(run.billed());
    charge.spec().request().licences().forEach(message::putLicences);
    JobEnd ending = job.ending();
    if (ending != null) {
      RunSummary.Builder summary =
          message
              .getSummaryBuilder()
              .setRunMillis(run.runMillis(ending.millis()))
              .setWaitMillis(
                  run.startMillis()
                      - (job.eligibleMillis() == Job.NOT_ELIGIBLE
                          ? job.submitMillis()
                          : job.eligibleMillis()));
      Optional.ofNullable(ending.consumption())
          .map(used -> ResourceMessages.message(used).toBuilder().clearCachePoints().build())
          .ifPresent(summary::setConsumption);
    }
    if (charge.price().weight() != charge.price().equivalents()) {
      message.setWeight(charge.price().weight());
    }
    return message.build();
  }
}
