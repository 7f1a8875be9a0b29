package dev.allot.scheduler.mapping;

import com.google.protobuf.util.Timestamps;
import dev.allot.api.internal.v1.Charge;
import dev.allot.api.internal.v1.RunId;
import dev.allot.api.v1.Ranking;
import dev.allot.engine.events.Decisions;
import dev.allot.mapping.ResourceMessages;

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
    if (charge.price().weight() != charge.price().equivalents()) {
      message.setWeight(charge.price().weight());
    }
    return message.build();
  }
}
