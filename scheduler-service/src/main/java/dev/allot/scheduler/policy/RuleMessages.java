package dev.allot.scheduler.policy;

import dev.allot.api.v1.Bounds;
import dev.allot.api.v1.RuleDefaults;
import dev.allot.api.v1.RuleMatch;
import dev.allot.api.v1.SubmissionRule;
import dev.allot.api.v1.TimeBounds;
import dev.allot.engine.policy.Rule;
import dev.allot.platform.errors.ApiErrors;
import dev.allot.platform.fields.Names;
import dev.allot.platform.fields.Ranges;
import dev.allot.platform.fields.Times;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Reads submission rules, given the partitions and QOS that exist. */
record RuleMessages(Set<String> knownPartitions, Set<String> knownQos) {
  /** Leaves room for the rule's name within the longest error message. */
  private static final int MAX_REFUSAL = 800;

  List<Rule> read(List<SubmissionRule> given) {
    Ranges.atMost("policy.rules", given.size(), Checks.MAX_ITEMS);
    List<Rule> rules = new ArrayList<>();
    Set<String> names = new HashSet<>();
    for (SubmissionRule rule : given) {
      String field = "policy.rules[" + rules.size() + "]";
      if (!names.add(Names.name(field + ".name", rule.getName()))) {
        throw ApiErrors.invalid(field + ".name", "is also an earlier rule's. Give each its own.");
      }
      rules.add(rule(field, rule));
    }
    return List.copyOf(rules);
  }

  private Rule rule(String field, SubmissionRule given) {
    Rule rule =
        new Rule(
            given.getName(),
            match(field + ".match.", given.getMatch()),
            defaults(field + ".defaults.", given.getDefaults()),
            partitions(field + ".route.partitions", given.getRoute().getPartitionsList()),
            qos(field + ".route.qos", given.getRoute().getQos()),
            Names.text(field + ".refuse", given.getRefuse().strip(), MAX_REFUSAL),
            given.getLast());
    boolean changes =
        !rule.defaults().equals(Rule.Defaults.NONE)
            || !rule.partitions().isEmpty()
            || !rule.qos().isEmpty();
    if (changes && !rule.refusal().isEmpty()) {
      throw ApiErrors.invalid(
          field, "refuses its jobs, so its defaults and route have no effect. Remove them.");
    }
    if (!changes && rule.refusal().isEmpty() && !rule.last()) {
      throw ApiErrors.invalid(field, "does nothing. Give it defaults, route, refuse or last.");
    }
    return rule;
  }

  private Rule.Match match(String prefix, RuleMatch given) {
    TimeBounds time = given.getTimeLimit();
    Bounds.Builder seconds = Bounds.newBuilder();
    if (time.hasMin()) {
      seconds.setMin(Times.seconds(prefix + "timeLimit.min", time.getMin()));
    }
    if (time.hasMax()) {
      seconds.setMax(Times.seconds(prefix + "timeLimit.max", time.getMax()));
    }
    Rule.Match match =
        new Rule.Match(
            Checks.names(prefix + "users", given.getUsersList()),
            Checks.accounts(prefix + "accounts", given.getAccountsList()),
            Set.copyOf(partitions(prefix + "partitions", given.getPartitionsList())),
            Set.copyOf(Checks.existing(prefix + "qos", given.getQosList(), "QOS", knownQos)),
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
    if ((match.unstated().contains(Rule.Field.TIME_LIMIT) && isBounded(match.seconds()))
        || (match.unstated().contains(Rule.Field.MEMORY) && boundsMemory)) {
      throw ApiErrors.invalid(
          prefix + "unstated",
          "names what the rule also bounds, so no job can match. Remove one of them.");
    }
    return match;
  }

  private Rule.Defaults defaults(String prefix, RuleDefaults given) {
    long seconds = Times.seconds(prefix + "timeLimit", given.getTimeLimit());
    if (given.hasTimeLimit() && seconds == 0) {
      throw ApiErrors.invalid(prefix + "timeLimit", "is 0. Give a limit, or leave it out.");
    }
    return new Rule.Defaults(
        partitions(prefix + "partitions", given.getPartitionsList()),
        qos(prefix + "qos", given.getQos()),
        given.getAccount().isEmpty() ? "" : Names.account(prefix + "account", given.getAccount()),
        seconds,
        Ranges.within(prefix + "memoryPerCpuMib", given.getMemoryPerCpuMib(), Ranges.MAX_AMOUNT));
  }

  private List<String> partitions(String field, List<String> names) {
    return Checks.existing(field, names, "partition", knownPartitions);
  }

  private String qos(String field, String name) {
    return name.isEmpty() ? "" : Checks.existing(field, List.of(name), "QOS", knownQos).getFirst();
  }

  private static boolean isBounded(Rule.Range range) {
    return !range.equals(Rule.Range.ANY);
  }

  private static Rule.Range range(String field, Bounds given) {
    Rule.Range range =
        new Rule.Range(
            given.hasMin()
                ? Ranges.within(field + ".min", given.getMin(), Ranges.MAX_AMOUNT)
                : Rule.Range.ANY.least(),
            given.hasMax()
                ? Ranges.within(field + ".max", given.getMax(), Ranges.MAX_AMOUNT)
                : Rule.Range.ANY.most());
    if (range.least() > range.most()) {
      throw ApiErrors.invalid(
          field, "has a min above its max, so no job can match. Change one of them.");
    }
    return range;
  }

  private static Rule.Field unstated(String field, String name) {
    return switch (name) {
      case "timeLimit" -> Rule.Field.TIME_LIMIT;
      case "memory" -> Rule.Field.MEMORY;
      case "partition" -> Rule.Field.PARTITION;
      case "account" -> Rule.Field.ACCOUNT;
      case "qos" -> Rule.Field.QOS;
      default ->
          throw ApiErrors.invalid(
              field,
              ApiErrors.quote(name)
                  + " is unknown. Use timeLimit, memory, partition, account or qos.");
    };
  }
}
