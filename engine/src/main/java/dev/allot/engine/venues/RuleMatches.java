package dev.allot.engine.venues;

import dev.allot.engine.accounts.Accounts;
import dev.allot.engine.jobs.JobSpec;
import dev.allot.engine.policy.Rule;
import dev.allot.engine.resources.Request;
import dev.allot.engine.resources.Size;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Whether a job is what a site's rule describes. */
public final class RuleMatches {
  /** Stands for a number that the job has not stated. Only the range of all numbers has it. */
  private static final long UNSTATED = Long.MIN_VALUE;

  /** Stands for no limit, or all of a node's memory. */
  private static final long ALL = Long.MAX_VALUE;

  private RuleMatches() {}

  /** Names are matched as the job would get them, so that leaving one out evades no rule. */
  public static boolean names(Rule.Match match, JobSpec named, Accounts accounts) {
    return among(match.users(), List.of(named.owner()))
        && (match.accounts().isEmpty()
            || among(match.accounts(), accounts.lineage(named.account())))
        && among(match.partitions(), named.partitions())
        && among(match.qos(), List.of(named.qos()));
  }

  public static boolean time(Rule.Match match, JobSpec spec) {
    long limit = spec.limitSeconds();
    return within(
        match.seconds(),
        limit == JobSpec.DEFAULT_LIMIT ? UNSTATED : limit == JobSpec.NO_LIMIT ? ALL : limit);
  }

  public static boolean everySize(Rule.Match match) {
    return Stream.of(
            match.cpus(),
            match.nodes(),
            match.gpus(),
            match.memoryPerNodeMib(),
            match.memoryPerCpuMib())
        .allMatch(Rule.Range.ANY::equals);
  }

  /** Where memory is {@code given}, what the job gets without asking counts too. */
  public static boolean size(Rule.Match match, Request request, Size size, boolean given) {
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
  static int mostNodes(List<Rule> rules, JobSpec spec, Accounts accounts, Size compact) {
    long most = Integer.MAX_VALUE;
    for (Rule rule : spec.request().nodes() == 0 ? rules : List.<Rule>of()) {
      Rule.Match match = rule.match();
      if (!match.unstated().isEmpty() || !names(match, spec, accounts) || !time(match, spec)) {
        continue;
      }
      long refused = match.nodes().least();
      if (rule.last() && size(match, spec.request(), compact, false)) {
        break;
      } else if (!rule.refusal().isEmpty()
          && refused > compact.nodes()
          && size(
              match,
              spec.request(),
              new Size(refused, compact.total(), compact.memoryPerNodeMib()),
              true)) {
        most = Math.min(most, refused - 1);
      }
    }
    return most == Integer.MAX_VALUE ? 0 : (int) most;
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

  private static boolean within(Rule.Range range, long value) {
    return value == UNSTATED
        ? range.equals(Rule.Range.ANY)
        : range.least() <= value && value <= range.most();
  }
}
