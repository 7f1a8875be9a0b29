package dev.allot.mapping.policy;

import com.google.common.collect.Maps;
import dev.allot.engine.model.policy.Qos;
import dev.allot.mapping.LimitMessages;
import dev.allot.platform.errors.ApiErrors;
import dev.allot.platform.rpc.fields.Names;
import dev.allot.platform.rpc.fields.Ranges;
import dev.allot.platform.rpc.fields.Times;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Reads a QOS. */
final class QosMessages {
  private static final int MAX_USAGE_FACTOR = 1000;
  private static final int MAX_DESCRIPTION = 256;

  private QosMessages() {}

  /** Refuses a QOS that names an unknown one, or one that could preempt it in return. */
  static void checkPreempts(List<Qos> all) {
    Map<String, Set<String>> left = new TreeMap<>();
    all.forEach(qos -> left.put(qos.name(), qos.preempts()));
    all.forEach(
        qos ->
            PolicyFields.existing(
                "qos.preempts", qos.preempts().stream().sorted().toList(), "QOS", left.keySet()));
    while (!left.isEmpty()) {
      if (!left.values().removeIf(victims -> victims.stream().noneMatch(left::containsKey))) {
        throw ApiErrors.invalid(
            "qos.preempts",
            "would let jobs preempt each other in a circle, among %s. Take one name out of its list."
                .formatted(ApiErrors.quote(String.join(", ", left.keySet()))));
      }
    }
  }

  static Qos read(dev.allot.api.v1.Qos given, GroupBook groups) {
    dev.allot.api.v1.Qos.Builder checked = dev.allot.api.v1.Qos.newBuilder();
    LimitMessages.copyChecked("qos.", given, checked);
    Names.text("qos.description", given.getDescription(), MAX_DESCRIPTION);
    Map<Qos.Flag, Boolean> flags =
        Map.of(
            Qos.Flag.BUDGET_DECAYS, given.getBudgetDecays(),
            Qos.Flag.DENY_ON_LIMIT, given.getDenyOnLimit(),
            Qos.Flag.WAIT_ON_LIMIT, given.hasDenyOnLimit() && !given.getDenyOnLimit(),
            Qos.Flag.OVER_PARTITION_QOS, given.getOverPartitionQos(),
            Qos.Flag.OVER_ACCOUNT_LIMITS, given.getOverAccountLimits(),
            Qos.Flag.OVER_PARTITION_MAX_TIME, given.getOverPartitionMaxTime(),
            Qos.Flag.OVER_PARTITION_MAX_NODES, given.getOverPartitionMaxNodes(),
            Qos.Flag.OVER_PARTITION_MIN_NODES, given.getOverPartitionMinNodes(),
            Qos.Flag.REQUIRES_RESERVATION, given.getRequiresReservation());
    return new Qos(
        Names.name("qos.name", given.getName()),
        PolicyFields.rank("qos.rank", given.getRank()),
        PolicyFields.access("qos.access", given.getAccess(), groups),
        Times.seconds("qos.maxTime", given.getMaxTime()),
        LimitMessages.read(checked.build()),
        given.hasUsageFactor()
            ? Ranges.real("qos.usageFactor", given.getUsageFactor(), 0, MAX_USAGE_FACTOR)
            : 1,
        Set.copyOf(given.getPreemptsList()),
        Set.copyOf(Maps.filterValues(flags, set -> set).keySet()));
  }
}
