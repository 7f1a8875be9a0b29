package dev.allot.mapping.policy;

import com.google.protobuf.Message;
import com.google.protobuf.UnknownFieldSet;
import com.google.protobuf.util.Durations;
import dev.allot.api.internal.v1.StoredPolicy;
import dev.allot.api.v1.PriorityWeights;
import dev.allot.engine.model.policy.Backfill;
import dev.allot.platform.errors.ApiErrors;
import dev.allot.platform.rpc.fields.Ranges;
import dev.allot.platform.rpc.fields.Times;

/** Converts the settings that order the queue. An absent field has the engine's default. */
public final class PriorityMessages {
  private static final long MAX_WEIGHT = 1L << 32;
  private static final int MAX_DEPTH = 10_000;

  private PriorityMessages() {}

  static dev.allot.engine.model.policy.PriorityWeights read(PriorityWeights given) {
    PriorityWeights defaults = message(dev.allot.engine.model.policy.PriorityWeights.DEFAULT);
    PriorityWeights all = defaults.toBuilder().mergeFrom(given).build();
    long maxAge =
        Times.seconds("policy.weights.maxAge", (given.hasMaxAge() ? given : defaults).getMaxAge());
    return new dev.allot.engine.model.policy.PriorityWeights(
        weight("age", all.getAge()),
        weight("fairShare", all.getFairShare()),
        weight("size", all.getSize()),
        weight("brevity", all.getBrevity()),
        weight("expansion", all.getExpansion()),
        weight("partition", all.getPartition()),
        weight("qos", all.getQos()),
        all.getFavourLarge(),
        maxAge);
  }

  /** Drops the settings that an earlier release stored and that have since lost their meaning. */
  static StoredPolicy withoutRetired(StoredPolicy stored) {
    StoredPolicy.Builder next = stored.toBuilder();
    if (stored.getPolicy().hasWeights()) {
      dropReserved(next.getPolicyBuilder().getWeightsBuilder());
    }
    if (stored.getPolicy().hasBackfill()) {
      dropReserved(next.getPolicyBuilder().getBackfillBuilder());
    }
    return next.build();
  }

  private static void dropReserved(Message.Builder message) {
    UnknownFieldSet.Builder kept = message.getUnknownFields().toBuilder();
    message.getUnknownFields().asMap().keySet().stream()
        .filter(message.getDescriptorForType()::isReservedNumber)
        .forEach(kept::clearField);
    message.setUnknownFields(kept.build());
  }

  static Backfill read(dev.allot.api.v1.Backfill given) {
    Backfill defaults = Backfill.DEFAULT;
    long maxPatience =
        given.hasMaxPatience()
            ? Times.seconds("policy.backfill.maxPatience", given.getMaxPatience())
            : defaults.maxPatienceSeconds();
    Backfill all =
        new Backfill(
            given.hasDepth() ? given.getDepth() : defaults.depth(),
            given.hasGuardOldest() ? given.getGuardOldest() : defaults.guardOldest(),
            given.hasPatienceShare() ? given.getPatienceShare() : defaults.patienceShare(),
            given.hasMinPatience()
                ? Times.seconds("policy.backfill.minPatience", given.getMinPatience())
                : Math.min(defaults.minPatienceSeconds(), maxPatience),
            maxPatience,
            given.hasShareTolerance() ? given.getShareTolerance() : defaults.shareTolerance());
    if (!(all.shareTolerance() >= 0 && all.shareTolerance() < 1)) {
      throw ApiErrors.invalid(
          "policy.backfill.shareTolerance", "is out of range. Give 0 to below 1.");
    }
    Ranges.within("policy.backfill.depth", all.depth(), MAX_DEPTH);
    if (!(all.patienceShare() >= 0 && all.patienceShare() < 1)) {
      throw ApiErrors.invalid(
          "policy.backfill.patienceShare", "is out of range. Give 0 to below 1.");
    }
    if (all.minPatienceSeconds() > all.maxPatienceSeconds()) {
      throw ApiErrors.invalid(
          "policy.backfill.minPatience",
          "is %ds, which is longer than maxPatience, %ds. Change one of them."
              .formatted(all.minPatienceSeconds(), all.maxPatienceSeconds()));
    }
    return all;
  }

  public static PriorityWeights message(dev.allot.engine.model.policy.PriorityWeights weights) {
    return PriorityWeights.newBuilder()
        .setAge(weights.age())
        .setFairShare(weights.fairShare())
        .setSize(weights.size())
        .setBrevity(weights.brevity())
        .setExpansion(weights.expansion())
        .setPartition(weights.partition())
        .setQos(weights.qos())
        .setFavourLarge(weights.favourLarge())
        .setMaxAge(Durations.fromSeconds(weights.maxAgeSeconds()))
        .build();
  }

  public static dev.allot.api.v1.Backfill message(Backfill backfill) {
    return dev.allot.api.v1.Backfill.newBuilder()
        .setDepth(backfill.depth())
        .setGuardOldest(backfill.guardOldest())
        .setShareTolerance(backfill.shareTolerance())
        .setPatienceShare(backfill.patienceShare())
        .setMinPatience(Durations.fromSeconds(backfill.minPatienceSeconds()))
        .setMaxPatience(Durations.fromSeconds(backfill.maxPatienceSeconds()))
        .build();
  }

  private static long weight(String name, long value) {
    return Ranges.within("policy.weights." + name, value, MAX_WEIGHT);
  }
}
