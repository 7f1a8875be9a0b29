package dev.allot.engine.queue.eligibility;

import dev.allot.engine.model.accounts.Accounts;
import dev.allot.engine.model.jobs.JobSpec;
import dev.allot.engine.model.policy.SubmissionRule;
import dev.allot.engine.model.resources.JobSize;
import dev.allot.engine.model.resources.Request;
import dev.allot.engine.model.resources.Resources;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.LongPredicate;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/** Checks whether a job matches the conditions of a submission rule. */
public final class RuleMatches {
  /** Stands for a number that the job has not stated. Only the range of all numbers has it. */
  private static final long UNSTATED = Long.MIN_VALUE;

  /** Stands for no limit, or all of a node's memory. */
  private static final long ALL = Long.MAX_VALUE;

  /** No cluster has more nodes. */
  private static final long WIDEST = 1_000_000;

  private RuleMatches() {}

  /** Names are matched as the job would get them, so that leaving one out evades no rule. */
  public static boolean names(SubmissionRule.Match match, JobSpec named, Accounts accounts) {
    return among(match.users(), List.of(named.owner()))
        && (match.accounts().isEmpty()
            || among(match.accounts(), accounts.lineage(named.account())))
        && among(match.partitions(), named.partitions())
        && among(match.qos(), List.of(named.qos()));
  }

  public static boolean time(SubmissionRule.Match match, JobSpec spec) {
    long limit = spec.limitSeconds();
    return within(
        match.seconds(),
        limit == JobSpec.DEFAULT_LIMIT ? UNSTATED : limit == JobSpec.NO_LIMIT ? ALL : limit);
  }

  public static boolean everySize(SubmissionRule.Match match) {
    return Stream.of(
            match.cpus(),
            match.nodes(),
            match.gpus(),
            match.memoryPerNodeMib(),
            match.memoryPerCpuMib())
        .allMatch(SubmissionRule.Range.ANY::equals);
  }

  /** Where memory is {@code given}, what the job gets without asking counts too. */
  public static boolean size(
      SubmissionRule.Match match, Request request, JobSize size, boolean given) {
    return within(match.cpus(), size.cpus())
        && within(match.nodes(), size.nodes())
        && within(match.gpus(), size.gpus())
        && within(match.memoryPerNodeMib(), memory(request, size.memoryPerNodeMib(), given))
        && within(match.memoryPerCpuMib(), memory(request, size.memoryPerCpuMib(), given));
  }

  /**
   * The most nodes over which a job that leaves their number open may be scattered, before a rule
   * would have refused it; 0 for any number.
   *
   * @param compact its size on the fewest nodes
   */
  static int mostNodes(
      List<SubmissionRule> rules, JobSpec spec, Accounts accounts, JobSize compact) {
    Request request = spec.request();
    if (request.nodes() > 0 || rules.stream().allMatch(rule -> rule.refusal().isEmpty())) {
      return 0;
    }
    List<SubmissionRule> apt =
        rules.stream()
            .filter(rule -> rule.last() || !rule.refusal().isEmpty())
            .filter(
                rule ->
                    rule.condition() == null
                        && rule.match().unstated().isEmpty()
                        && names(rule.match(), spec, accounts)
                        && time(rule.match(), spec))
            .toList();
    // Each of its nodes has a task or a GPU of it.
    long widest = Math.min(WIDEST, Math.max(request.leastTasks(), request.leastGpus()));
    // Which rule comes first changes only where a number enters or leaves some rule's bounds.
    return apt.stream()
        .flatMap(rule -> edges(rule.match(), request, compact, widest))
        .filter(width -> width > compact.nodes() && width <= widest)
        .sorted()
        .filter(width -> isRefused(apt, request, spread(request, compact, width)))
        .findFirst()
        .map(width -> (int) (width - 1))
        .orElse(0);
  }

  private static boolean isRefused(List<SubmissionRule> rules, Request request, JobSize size) {
    return rules.stream()
        .filter(rule -> size(rule.match(), request, size, !rule.refusal().isEmpty()))
        .findFirst()
        .filter(rule -> !rule.refusal().isEmpty())
        .isPresent();
  }

  private static Stream<Long> edges(
      SubmissionRule.Match match, Request request, JobSize compact, long widest) {
    BiFunction<SubmissionRule.Range, ToLongFunction<JobSize>, Stream<Long>> of =
        (range, measure) ->
            range.equals(SubmissionRule.Range.ANY)
                ? Stream.empty()
                : Stream.of(
                    firstWidth(
                        widest,
                        width ->
                            measure.applyAsLong(spread(request, compact, width)) >= range.least()),
                    firstWidth(
                        widest,
                        width ->
                            measure.applyAsLong(spread(request, compact, width)) > range.most()));
    return Stream.of(
            of.apply(match.nodes(), JobSize::nodes),
            of.apply(match.cpus(), JobSize::cpus),
            of.apply(match.gpus(), JobSize::gpus))
        .flatMap(widths -> widths);
  }

  /** The least from which on something holds, or one past the widest. */
  private static long firstWidth(long widest, LongPredicate holds) {
    long low = 1;
    for (long high = widest + 1; low < high; ) {
      long middle = (low + high) / 2;
      if (holds.test(middle)) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    return low;
  }

  /** What is asked for each node, and whole nodes, grow with their number. */
  private static JobSize spread(Request request, JobSize compact, long width) {
    JobSize least = JobSize.least(request.withNodes((int) width, 0));
    Resources total = compact.total();
    for (String name : List.of(Resources.CPU, Resources.GPU)) {
      long had = total.get(name);
      long has = request.exclusive() ? had * width / compact.nodes() : least.total().get(name);
      total = total.plus(name, Math.max(0, has - had));
    }
    return new JobSize(width, total, compact.memoryPerNodeMib());
  }

  private static long memory(Request request, long heldMib, boolean given) {
    if (request.memory().equals(Request.Memory.UNSTATED)) {
      return given && heldMib > 0 ? heldMib : UNSTATED;
    }
    return request.memory().mib() == 0 ? ALL : heldMib;
  }

  private static boolean among(Set<String> wanted, List<String> names) {
    return wanted.isEmpty() || names.stream().anyMatch(wanted::contains);
  }

  private static boolean within(SubmissionRule.Range range, long value) {
    return value == UNSTATED
        ? range.equals(SubmissionRule.Range.ANY)
        : range.least() <= value && value <= range.most();
  }
}
