package dev.allot.mapping.policy;

import com.google.common.base.Splitter;
import dev.allot.api.v1.Bounds;
import dev.allot.api.v1.RuleDefaults;
import dev.allot.api.v1.RuleMatch;
import dev.allot.api.v1.TimeBounds;
import dev.allot.engine.model.policy.SubmissionRule;
import dev.allot.platform.errors.ApiErrors;
import dev.allot.platform.rpc.fields.Names;
import dev.allot.platform.rpc.fields.Ranges;
import dev.allot.platform.rpc.fields.Times;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Reads submission rules, given the partitions and QOS that exist. */
record RuleMessages(Set<String> knownPartitions, Set<String> knownQos, GroupBook groups) {
  /** Leaves room for the rule's name within the longest error message. */
  private static final int MAX_REFUSAL = 800;

  List<SubmissionRule> read(List<dev.allot.api.v1.SubmissionRule> given) {
    Ranges.atMost("policy.rules", given.size(), PolicyFields.MAX_ITEMS);
    List<SubmissionRule> rules = new ArrayList<>();
    Set<String> names = new HashSet<>();
    for (dev.allot.api.v1.SubmissionRule rule : given) {
      String field = "policy.rules[" + rules.size() + "]";
      if (!names.add(Names.name(field + ".name", rule.getName()))) {
        throw ApiErrors.invalid(field + ".name", "is also an earlier rule's. Give each its own.");
      }
      rules.add(rule(field, rule));
    }
    return List.copyOf(rules);
  }

  private SubmissionRule rule(String field, dev.allot.api.v1.SubmissionRule given) {
    RuleExpressions expressions = new RuleExpressions(groups);
    SubmissionRule rule =
        new SubmissionRule(
            given.getName(),
            match(field + ".match.", given.getMatch()),
            defaults(field + ".defaults.", given.getDefaults()),
            partitions(field + ".route.partitions", given.getRoute().getPartitionsList()),
            qos(field + ".route.qos", given.getRoute().getQos()),
            Names.text(field + ".refuse", given.getRefuse().strip(), MAX_REFUSAL),
            given.getLast(),
            given.getWhen().isBlank()
                ? null
                : expressions.condition(field + ".when", given.getWhen()),
            given.getSetCount() == 0
                ? null
                : expressions.rewrite(field + ".set", given.getSetMap()),
            Names.text(field + ".warn", given.getWarn().strip(), MAX_REFUSAL));
    RuleExpressions.texts(field, given.getSetOrDefault("partition", "''"))
        .forEach(
            names ->
                partitions(
                    field + ".set.partition",
                    Splitter.on(',').trimResults().omitEmptyStrings().splitToList(names)));
    RuleExpressions.texts(field, given.getSetOrDefault("qos", "''"))
        .forEach(name -> qos(field + ".set.qos", name));
    boolean changes =
        !rule.defaults().equals(SubmissionRule.Defaults.NONE)
            || !rule.partitions().isEmpty()
            || !rule.qos().isEmpty()
            || rule.rewrite() != null
            || !rule.warning().isEmpty();
    if (changes && !rule.refusal().isEmpty()) {
      throw ApiErrors.invalid(
          field,
          "refuses its jobs, so its defaults, route, set and warn have no effect. Remove them.");
    }
    if (!changes && rule.refusal().isEmpty() && !rule.last()) {
      throw ApiErrors.invalid(
          field, "does nothing. Give it defaults, route, set, warn, refuse or last.");
    }
    return rule;
  }

  private SubmissionRule.Match match(String prefix, RuleMatch given) {
    TimeBounds time = given.getTimeLimit();
    Bounds.Builder seconds = Bounds.newBuilder();
    if (time.hasMin()) {
      seconds.setMin(Times.seconds(prefix + "timeLimit.min", time.getMin()));
    }
    if (time.hasMax()) {
      seconds.setMax(Times.seconds(prefix + "timeLimit.max", time.getMax()));
    }
    SubmissionRule.Match match =
        new SubmissionRule.Match(
            PolicyFields.names(prefix + "users", given.getUsersList()),
            PolicyFields.accounts(prefix + "accounts", given.getAccountsList()),
            Set.copyOf(partitions(prefix + "partitions", given.getPartitionsList())),
            Set.copyOf(PolicyFields.existing(prefix + "qos", given.getQosList(), "QOS", knownQos)),
            given.getUnstatedList().stream()
                .map(name -> unstated(prefix + "unstated", name))
                .collect(Collectors.toUnmodifiableSet()),
            range(prefix + "timeLimit", seconds.build()),
            range(prefix + "cpus", given.getCpus()),
            range(prefix + "nodes", given.getNodes()),
            range(prefix + "memoryPerNodeMib", given.getMemoryPerNodeMib()),
            range(prefix + "memoryPerCpuMib", given.getMemoryPerCpuMib()),
            range(prefix + "gpus", given.getGpus()));
    boolean boundsMemory =
        isBounded(match.memoryPerNodeMib()) || isBounded(match.memoryPerCpuMib());
    if ((match.unstated().contains(SubmissionRule.Field.TIME_LIMIT) && isBounded(match.seconds()))
        || (match.unstated().contains(SubmissionRule.Field.MEMORY) && boundsMemory)) {
      throw ApiErrors.invalid(
          prefix + "unstated",
          "names what the rule also bounds, so no job can match. Remove one of them.");
    }
    return match;
  }

  private SubmissionRule.Defaults defaults(String prefix, RuleDefaults given) {
    long seconds = Times.seconds(prefix + "timeLimit", given.getTimeLimit());
    if (given.hasTimeLimit() && seconds == 0) {
      throw ApiErrors.invalid(prefix + "timeLimit", "is 0. Give a limit, or leave it out.");
    }
    return new SubmissionRule.Defaults(
        partitions(prefix + "partitions", given.getPartitionsList()),
        qos(prefix + "qos", given.getQos()),
        given.getAccount().isEmpty() ? "" : Names.account(prefix + "account", given.getAccount()),
        seconds,
        Ranges.within(prefix + "memoryPerCpuMib", given.getMemoryPerCpuMib(), Ranges.MAX_AMOUNT));
  }

  private List<String> partitions(String field, List<String> names) {
    return PolicyFields.existing(field, names, "partition", knownPartitions);
  }

  private String qos(String field, String name) {
    return name.isEmpty()
        ? ""
        : PolicyFields.existing(field, List.of(name), "QOS", knownQos).getFirst();
  }

  private static boolean isBounded(SubmissionRule.Range range) {
    return !range.equals(SubmissionRule.Range.ANY);
  }

  private static SubmissionRule.Range range(String field, Bounds given) {
    SubmissionRule.Range range =
        new SubmissionRule.Range(
            given.hasMin()
                ? Ranges.within(field + ".min", given.getMin(), Ranges.MAX_AMOUNT)
                : SubmissionRule.Range.ANY.least(),
            given.hasMax()
                ? Ranges.within(field + ".max", given.getMax(), Ranges.MAX_AMOUNT)
                : SubmissionRule.Range.ANY.most());
    if (range.least() > range.most()) {
      throw ApiErrors.invalid(
          field, "has a min above its max, so no job can match. Change one of them.");
    }
    return range;
  }

  private static SubmissionRule.Field unstated(String field, String name) {
    return switch (name) {
      case "timeLimit" -> SubmissionRule.Field.TIME_LIMIT;
      case "memory" -> SubmissionRule.Field.MEMORY;
      case "partition" -> SubmissionRule.Field.PARTITION;
      case "account" -> SubmissionRule.Field.ACCOUNT;
      case "qos" -> SubmissionRule.Field.QOS;
      default ->
          throw ApiErrors.invalid(
              field,
              ApiErrors.quote(name)
                  + " is unknown. Use timeLimit, memory, partition, account or qos.");
    };
  }
}
