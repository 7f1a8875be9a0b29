package dev.allot.engine;

import dev.allot.engine.accounts.Account;
import dev.allot.engine.accounts.Accounts;
import dev.allot.engine.accounts.Seat;
import dev.allot.engine.jobs.JobSpec;
import dev.allot.engine.policy.Partition;
import dev.allot.engine.policy.Policy;
import dev.allot.engine.policy.Rule;
import dev.allot.engine.resources.Request;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.UnaryOperator;

/** Applies a site's rules to a job as it was submitted. */
final class SubmissionRules {
  /** Stands for a number that the job has not stated. Only the range of all numbers has it. */
  private static final long UNSTATED = Long.MIN_VALUE;

  /** Stands for no limit, or all of a node's memory. */
  private static final long ALL = Long.MAX_VALUE;

  private SubmissionRules() {}

  /**
   * The job as the rules leave it, with a partition, QOS and account if the site has any to give.
   */
  static JobSpec apply(Policy policy, Accounts accounts, JobSpec asked, long nowMillis) {
    UnaryOperator<JobSpec> named = spec -> withNames(policy, accounts, spec, nowMillis);
    JobSpec spec = asked;
    for (Rule rule : policy.rules()) {
      if (matches(rule.match(), spec, named.apply(spec))) {
        if (!rule.refusal().isEmpty()) {
          throw Refusal.invalid("", rule.refusal() + " (site rule " + rule.name() + ")");
        }
        spec = routed(rule, defaulted(rule.defaults(), spec));
        if (rule.last()) {
          break;
        }
      }
    }
    return named.apply(spec);
  }

  static JobSpec defaulted(Rule.Defaults defaults, JobSpec spec) {
    JobSpec.Draft draft = spec.edit();
    if (isUnstated(Rule.Field.PARTITION, spec)) {
      draft.partitions(defaults.partitions());
    }
    if (isUnstated(Rule.Field.QOS, spec)) {
      draft.qos(defaults.qos());
    }
    if (isUnstated(Rule.Field.ACCOUNT, spec)) {
      draft.account(defaults.account());
    }
    if (isUnstated(Rule.Field.TIME_LIMIT, spec) && defaults.seconds() > 0) {
      draft.limitSeconds(defaults.seconds());
    }
    if (isUnstated(Rule.Field.MEMORY, spec) && defaults.memoryPerCpuMib() > 0) {
      draft.request(
          spec.request()
              .withMemory(new Request.Memory(Request.Memory.Per.CPU, defaults.memoryPerCpuMib())));
    }
    return draft.done();
  }

  /** The partition, QOS and account that a job gets if nothing else gives it one. */
  private static JobSpec withNames(Policy policy, Accounts accounts, JobSpec spec, long nowMillis) {
    List<String> partitions = defaultPartitions(policy, spec);
    if (!accounts.areEnforced()) {
      return defaulted(
          new Rule.Defaults(partitions, policy.defaultQos(), Account.NONE, 0, 0), spec);
    }
    String account =
        spec.account().isEmpty()
            ? accounts.defaultOf(spec.owner(), nowMillis).orElse(Account.NONE)
            : spec.account().toLowerCase(Locale.ROOT);
    Seat seat = accounts.member(account, spec.owner());
    String qos = seat == null ? policy.defaultQos() : seat.terms().qosGiven(policy.defaultQos());
    return defaulted(
        new Rule.Defaults(partitions, qos, "", 0, 0), spec.edit().account(account).done());
  }

  /** A job with an image goes to the partitions of containers, if the default is not one. */
  private static List<String> defaultPartitions(Policy policy, JobSpec spec) {
    List<Partition> chosen = policy.partitions().stream().filter(Partition::isDefault).toList();
    if (!spec.payload().image().isEmpty()
        && chosen.stream().allMatch(one -> one.containers() == null)) {
      List<Partition> able =
          policy.partitions().stream().filter(one -> one.containers() != null).toList();
      chosen = able.isEmpty() ? chosen : able;
    }
    return chosen.stream().map(Partition::name).toList();
  }

  private static JobSpec routed(Rule rule, JobSpec spec) {
    return spec.edit()
        .partitions(rule.partitions().isEmpty() ? spec.partitions() : rule.partitions())
        .qos(rule.qos().isEmpty() ? spec.qos() : rule.qos())
        .done();
  }

  /** Names are matched as the job would get them, so that leaving one out evades no rule. */
  private static boolean matches(Rule.Match match, JobSpec spec, JobSpec named) {
    Request request = spec.request();
    long limit = spec.limitSeconds();
    return among(match.users(), List.of(spec.owner()))
        && among(match.accounts(), List.of(named.account()))
        && among(match.partitions(), named.partitions())
        && among(match.qos(), List.of(named.qos()))
        && match.unstated().stream().allMatch(field -> isUnstated(field, spec))
        && within(
            match.seconds(),
            limit == JobSpec.DEFAULT_LIMIT ? UNSTATED : limit == JobSpec.NO_LIMIT ? ALL : limit)
        && within(match.cpus(), request.leastCpus())
        && within(match.nodes(), Math.max(1, request.nodes()))
        && within(match.memoryPerNodeMib(), memory(request, Request.Memory.Per.NODE))
        && within(match.memoryPerCpuMib(), memory(request, Request.Memory.Per.CPU))
        && within(match.gpus(), request.leastGpus());
  }

  /** Where the count of nodes is open, a node is taken to have one task, or tasksPerNode. */
  private static long memory(Request request, Request.Memory.Per per) {
    Request.Memory memory = request.memory();
    if (memory.per() == Request.Memory.Per.NOTHING || memory.mib() == 0) {
      return memory.per() == Request.Memory.Per.NOTHING ? UNSTATED : ALL;
    }
    long tasks =
        request.nodes() > 0
            ? Math.ceilDiv(request.leastTasks(), request.nodes())
            : Math.max(1, request.tasksPerNode());
    long gpus =
        request.gpus().per() == Request.Gpus.Scope.TASK
            ? tasks * request.gpus().count()
            : Math.ceilDiv(request.leastGpus(), Math.max(1, request.nodes()));
    long cpus =
        Math.max(
            (request.cpus().overcommit() ? 1 : tasks) * request.cpusForEachTask(),
            Math.max(request.cpus().perNode(), (long) ((double) gpus * request.cpus().perGpu())));
    if (memory.per() == Request.Memory.Per.GPU) {
      memory = new Request.Memory(Request.Memory.Per.NODE, (long) ((double) memory.mib() * gpus));
    }
    if (memory.per() == per) {
      return memory.mib();
    }
    return per == Request.Memory.Per.NODE
        ? (long) ((double) memory.mib() * cpus)
        : Math.ceilDiv(memory.mib(), cpus);
  }

  private static boolean isUnstated(Rule.Field field, JobSpec spec) {
    return switch (field) {
      case TIME_LIMIT -> spec.limitSeconds() == JobSpec.DEFAULT_LIMIT;
      case MEMORY -> spec.request().memory().equals(Request.Memory.UNSTATED);
      case PARTITION -> spec.partitions().isEmpty();
      case ACCOUNT -> spec.account().isEmpty();
      case QOS -> spec.qos().isEmpty();
    };
  }

  private static boolean among(Set<String> wanted, List<String> names) {
    return wanted.isEmpty() || names.stream().anyMatch(wanted::contains);
  }

  private static boolean within(Rule.Range range, long value) {
    return value == UNSTATED
        ? range.equals(Rule.Range.ANY)
        : range.least() <= value && value <= range.most();
  }
}
