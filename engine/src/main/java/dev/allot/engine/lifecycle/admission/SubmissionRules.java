package dev.allot.engine.lifecycle.admission;

import dev.allot.engine.events.Outcome;
import dev.allot.engine.events.RefusedException;
import dev.allot.engine.model.accounts.Account;
import dev.allot.engine.model.accounts.Accounts;
import dev.allot.engine.model.accounts.Association;
import dev.allot.engine.model.jobs.JobSpec;
import dev.allot.engine.model.jobs.JobSpecBuilder;
import dev.allot.engine.model.policy.Partition;
import dev.allot.engine.model.policy.Policy;
import dev.allot.engine.model.policy.SubmissionRule;
import dev.allot.engine.model.resources.Request;
import dev.allot.engine.queue.eligibility.Eligibility;
import dev.allot.engine.queue.eligibility.RuleMatches;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Applies the site's submission rules to one job. The rules are first applied, in order, to what
 * the job asks for. The rules that refuse jobs are then checked again against what the job would
 * really get, so that a default or a range of nodes cannot carry it past them.
 */
final class SubmissionRules {

  private final Eligibility eligibility;
  private final Policy policy;
  private final Accounts accounts;
  private final long nowMillis;
  private final ToLongFunction<JobSpec> limitOf;
  private final long arrayTasks;
  private final Consumer<Outcome.RuleNote> notes;

  /** A rule that was the last for the job as it then was. */
  private record Exemption(SubmissionRule rule, JobSpec stated, JobSpec named) {}

  /**
   * A rule that refuses, and that the job has so far escaped by its numbers.
   *
   * @param exemption present if it escaped because an earlier rule was the last
   */
  private record Escape(SubmissionRule rule, JobSpec stated, @Nullable Exemption exemption) {}

  private final List<Escape> escapes = new ArrayList<>();

  SubmissionRules(
      Eligibility eligibility,
      Accounts accounts,
      ToLongFunction<JobSpec> limitOf,
      long arrayTasks,
      Consumer<Outcome.RuleNote> notes,
      long nowMillis) {
    this.limitOf = limitOf;
    this.arrayTasks = arrayTasks;
    this.notes = notes;
    this.eligibility = eligibility;
    this.policy = eligibility.policy();
    this.accounts = accounts;
    this.nowMillis = nowMillis;
  }

  /**
   * The job as the rules leave it, with a partition, QOS and account if the site has any to give.
   */
  JobSpec apply(JobSpec asked) {
    JobSpec spec = asked;
    Exemption exemption = null;
    for (SubmissionRule rule : policy.rules()) {
      JobSpec named = withNames(spec);
      if (!RuleMatches.names(rule.match(), named, accounts)
          || !leavesUnstated(rule.match(), spec)) {
        continue;
      }
      Request stated = spec.request().withExclusive(false);
      if (exemption == null
          && matchesNumbers(rule.match(), named, stated, false)
          && meetsCondition(rule, spec, named)) {
        refuseIfItDoes(rule);
        exemption = rule.last() ? new Exemption(rule, spec, named) : null;
        spec = changed(rule, spec, named);
      } else if (!rule.refusal().isEmpty()) {
        escapes.add(new Escape(rule, spec, exemption));
      }
    }
    return withNames(spec);
  }

  /**
   * A job that states no memory gets less than its CPUs' share, if a rule would refuse that much.
   */
  JobSpec withMemoryAllowed(JobSpec spec) {
    Request request = spec.request();
    for (Escape escape : escapes) {
      SubmissionRule.Match match = escape.rule().match();
      boolean perNode = match.memoryPerNodeMib().least() > 1;
      long refused = (perNode ? match.memoryPerNodeMib() : match.memoryPerCpuMib()).least();
      if (request.memory().equals(Request.Memory.UNSTATED)
          && !request.exclusive()
          && refused > 1
          && catches(escape, spec, request)) {
        Request.Memory.Per per = perNode ? Request.Memory.Per.NODE : Request.Memory.Per.CPU;
        return spec.withRequest(request.withMemory(new Request.Memory(per, refused - 1)));
      }
    }
    return spec;
  }

  /** Refuses the job, which now has all its defaults, if it is over a rule's bounds after all. */
  void confirm(JobSpec admitted) {
    Request request = admitted.request();
    // A range takes as many nodes as are free.
    int widest =
        Math.min(request.maxNodes(), request.tasks() > 0 ? request.tasks() : Integer.MAX_VALUE);
    for (Request given :
        widest > request.nodes()
            ? List.of(request, request.withNodes(widest, 0))
            : List.of(request)) {
      for (Escape escape : escapes) {
        if (catches(escape, admitted, given)) {
          refuseIfItDoes(escape.rule());
        }
      }
    }
  }

  private boolean catches(Escape escape, JobSpec spec, Request given) {
    SubmissionRule.Match match = escape.rule().match();
    Exemption exemption = escape.exemption();
    return RuleMatches.names(match, spec, accounts)
        && matchesNumbers(match, spec, given, true)
        && meetsCondition(
            escape.rule(),
            escape.stated(),
            withNames(escape.stated()).withRequest(given).withLimitSeconds(spec.limitSeconds()))
        && (exemption == null
            || !matchesNumbers(exemption.rule().match(), exemption.named(), given, false)
            || !meetsCondition(
                exemption.rule(), exemption.stated(), exemption.named().withRequest(given)));
  }

  private JobSpec changed(SubmissionRule rule, JobSpec spec, JobSpec named) {
    JobSpec routed = routed(rule, defaulted(rule.defaults(), spec));
    SubmissionRule.Rewrite rewrite = rule.rewrite();
    JobSpec changed =
        rewrite == null ? routed : evaluated(rule, () -> rewrite.apply(facts(spec, named), routed));
    List<String> changes = RuleChanges.between(spec, changed);
    notes.accept(new Outcome.RuleNote(rule.name(), changes, rule.warning(), rule.last()));
    return changed;
  }

  private boolean meetsCondition(SubmissionRule rule, JobSpec stated, JobSpec named) {
    Predicate<SubmissionRule.Facts> condition = rule.condition();
    return condition == null || evaluated(rule, () -> condition.test(facts(stated, named)));
  }

  private SubmissionRule.Facts facts(JobSpec stated, JobSpec named) {
    return new SubmissionRule.Facts(
        stated,
        named.withLimitSeconds(limitOf.applyAsLong(named)),
        () -> eligibility.sizes(named, named.request()).getFirst(),
        accounts.lineage(named.account()),
        arrayTasks);
  }

  /** A rule that has no answer lets no job through. */
  private static <A> A evaluated(SubmissionRule rule, Supplier<A> expression) {
    try {
      return expression.get();
    } catch (IllegalArgumentException failure) {
      throw RefusedException.invalid(
          "",
          "The site rule %s fails on this job: %s. Ask an administrator."
              .formatted(rule.name(), failure.getMessage()));
    }
  }

  private static void refuseIfItDoes(SubmissionRule rule) {
    if (!rule.refusal().isEmpty()) {
      throw RefusedException.invalid("", rule.refusal() + " (site rule " + rule.name() + ")");
    }
  }

  private static JobSpec defaulted(SubmissionRule.Defaults defaults, JobSpec spec) {
    JobSpecBuilder draft = spec.with();
    if (isUnstated(SubmissionRule.Field.PARTITION, spec)) {
      draft.partitions(defaults.partitions());
    }
    if (isUnstated(SubmissionRule.Field.QOS, spec)) {
      draft.qos(defaults.qos());
    }
    if (isUnstated(SubmissionRule.Field.ACCOUNT, spec)) {
      draft.account(defaults.account());
    }
    if (isUnstated(SubmissionRule.Field.TIME_LIMIT, spec) && defaults.seconds() > 0) {
      draft.limitSeconds(defaults.seconds());
    }
    if (isUnstated(SubmissionRule.Field.MEMORY, spec) && defaults.memoryPerCpuMib() > 0) {
      draft.request(
          spec.request()
              .withMemory(new Request.Memory(Request.Memory.Per.CPU, defaults.memoryPerCpuMib())));
    }
    return draft.build();
  }

  /** The partition, QOS and account that a job gets if nothing else gives it one. */
  private JobSpec withNames(JobSpec spec) {
    List<String> partitions = defaultPartitions(policy, spec);
    if (!accounts.areEnforced()) {
      return defaulted(
          new SubmissionRule.Defaults(partitions, policy.defaultQos(), Account.NONE, 0, 0), spec);
    }
    String account =
        spec.account().isEmpty()
            ? accounts.defaultOf(spec.owner(), nowMillis).orElse(Account.NONE)
            : spec.account().toLowerCase(Locale.ROOT);
    Association association = accounts.member(account, spec.owner());
    String qos =
        association == null
            ? policy.defaultQos()
            : association
                .termsIn(
                    (spec.partitions().isEmpty() ? partitions : spec.partitions())
                        .stream().findFirst().orElse(""))
                .qosGiven(policy.defaultQos());
    return defaulted(
        new SubmissionRule.Defaults(partitions, qos, "", 0, 0), spec.withAccount(account));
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

  private static JobSpec routed(SubmissionRule rule, JobSpec spec) {
    return spec.withPartitions(rule.partitions().isEmpty() ? spec.partitions() : rule.partitions())
        .withQos(rule.qos().isEmpty() ? spec.qos() : rule.qos());
  }

  private static boolean leavesUnstated(SubmissionRule.Match match, JobSpec spec) {
    return match.unstated().stream().allMatch(field -> isUnstated(field, spec));
  }

  private boolean matchesNumbers(
      SubmissionRule.Match match, JobSpec spec, Request request, boolean given) {
    return RuleMatches.time(match, spec)
        && (RuleMatches.everySize(match)
            || eligibility.sizes(spec, request).stream()
                .anyMatch(size -> RuleMatches.size(match, request, size, given)));
  }

  private static boolean isUnstated(SubmissionRule.Field field, JobSpec spec) {
    return switch (field) {
      case TIME_LIMIT -> spec.limitSeconds() == JobSpec.DEFAULT_LIMIT;
      case MEMORY -> spec.request().memory().equals(Request.Memory.UNSTATED);
      case PARTITION -> spec.partitions().isEmpty();
      case ACCOUNT -> spec.account().isEmpty();
      case QOS -> spec.qos().isEmpty();
    };
  }
}
