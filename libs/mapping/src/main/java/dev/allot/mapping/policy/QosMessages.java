package dev.allot.mapping.policy;

import dev.allot.engine.model.policy.Qos;
import dev.allot.mapping.ResourceMessages;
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

  static Qos read(dev.allot.api.v1.Qos given) {
    if (given.getPerJob().getRunningJobs() != 0 || given.getPerJob().getSubmittedJobs() != 0) {
      throw ApiErrors.invalid(
          "qos.perJob", "takes no count of jobs. Set that in perUser or perAccount.");
    }
    return new Qos(
        Names.name("qos.name", given.getName()),
        PolicyFields.rank("qos.rank", given.getRank()),
        PolicyFields.access("qos.access", given.getAccess()),
        Times.seconds("qos.maxTime", given.getMaxTime()),
        ResourceMessages.limits(Ranges.limits("qos.perJob.", given.getPerJob())),
        ResourceMessages.limits(Ranges.limits("qos.perUser.", given.getPerUser())),
        ResourceMessages.limits(Ranges.limits("qos.perAccount.", given.getPerAccount())),
        given.hasUsageFactor()
            ? Ranges.real("qos.usageFactor", given.getUsageFactor(), 0, MAX_USAGE_FACTOR)
            : 1,
        Set.copyOf(given.getPreemptsList()));
  }
}
