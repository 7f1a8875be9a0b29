package dev.allot.engine.queue.eligibility;

import dev.allot.engine.model.accounts.Accounts;
import dev.allot.engine.model.accounts.Association;
import dev.allot.engine.model.accounts.Holder;
import dev.allot.engine.model.accounts.Terms;
import dev.allot.engine.model.jobs.JobSpec;
import dev.allot.engine.model.policy.Partition;
import dev.allot.engine.model.policy.Policy;
import dev.allot.engine.model.policy.Qos;
import dev.allot.engine.model.resources.Limits;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;

/**
 * The limits that a job is under in one partition, from the partition's QOS, its own QOS, its
 * owner's membership and the accounts above.
 */
public record JobLimits(List<Limit> all, double usageFactor) {
  private record Key(Limits.Kind kind, String resource) {}

  /**
   * Of two QOS, the first that sets a limit decides it. An account's limit holds too, unless that
   * QOS is over it.
   */
  public static JobLimits of(Policy policy, Accounts accounts, JobSpec spec, String partition) {
    List<Qos> both = qosOf(policy, spec, partition);
    Optional<Qos> own = policy.qos(spec.qos());
    boolean denies = both.stream().anyMatch(qos -> qos.has(Qos.Flag.DENY_ON_LIMIT));
    List<Limit> all = new ArrayList<>();
    Map<Key, Qos> deciding = new HashMap<>();
    for (Qos qos : both) {
      qos.limits()
          .withMaxSeconds(qos.maxSeconds())
          .byKind()
          .forEach(
              (kind, amounts) ->
                  amounts.forEach(
                      (resource, amount) -> {
                        if (deciding.putIfAbsent(new Key(kind, resource), qos) == null) {
                          all.add(
                              new Limit(
                                  holder(qos, kind, spec),
                                  kind,
                                  resource,
                                  amount,
                                  qos.has(Qos.Flag.BUDGET_DECAYS),
                                  refuses(qos, denies, kind, resource, amount)));
                        }
                      }));
    }
    for (Association association = accounts.member(spec.account(), spec.owner());
        association != null;
        association = association.parent()) {
      Terms terms = association.termsIn(partition);
      Holder holder = association.holderIn(partition);
      terms
          .limits()
          .withMaxSeconds(terms.maxSeconds())
          .byKind()
          .forEach(
              (kind, amounts) ->
                  amounts.forEach(
                      (resource, amount) -> {
                        Qos over = deciding.get(new Key(kind, resource));
                        // A member has inherited the others.
                        if ((kind.isOfGroup() || !holder.user().isEmpty())
                            && (over == null || !over.has(Qos.Flag.OVER_ACCOUNT_LIMITS))) {
                          all.add(
                              new Limit(
                                  holder,
                                  kind,
                                  resource,
                                  amount,
                                  terms.budgetDecays(),
                                  own.filter(qos -> refuses(qos, denies, kind, resource, amount))
                                      .isPresent()));
                        }
                      }));
    }
    return new JobLimits(List.copyOf(all), own.map(Qos::usageFactor).orElse(1.0));
  }

  /** The partition's QOS and the job's, the one that decides first. */
  static List<Qos> qosOf(Policy policy, JobSpec spec, String partition) {
    Optional<Qos> own = policy.qos(spec.qos());
    Optional<Qos> partitions =
        policy
            .partition(partition)
            .map(Partition::qos)
            .filter(name -> !name.equals(spec.qos()))
            .flatMap(policy::qos);
    List<Qos> both = Stream.concat(partitions.stream(), own.stream()).toList();
    return own.filter(qos -> qos.has(Qos.Flag.OVER_PARTITION_QOS)).isPresent()
        ? both.reversed()
        : both;
  }

  static Holder holder(Qos qos, Limits.Kind kind, JobSpec spec) {
    return new Holder(
        qos.name(),
        kind == Limits.Kind.PER_ACCOUNT ? spec.account() : "",
        kind == Limits.Kind.PER_USER ? spec.owner() : "",
        "");
  }

  /**
   * A budget gets topped up and a bar gets lifted, so by default those keep their jobs waiting. A
   * bar on running jobs always does.
   */
  private static boolean refuses(
      Qos qos, boolean denies, Limits.Kind kind, String resource, long amount) {
    if (!kind.isOfTime() && resource.equals(Limits.RUNNING)) {
      return false;
    }
    return denies
        || (!qos.has(Qos.Flag.WAIT_ON_LIMIT)
            && !(kind.isShared() && (kind.isOfTime() || amount == 0)));
  }

  public boolean isEmpty() {
    return all.isEmpty();
  }

  /** Whether other jobs, or where this one is placed, can make it break one. */
  public boolean dependOnPlacement() {
    return all.stream().anyMatch(limit -> !limit.isWallTime());
  }

  /**
   * What a run of so many seconds adds to a limit. Budgets are charged as the ledger is, by the
   * QOS's usage factor.
   */
  long demand(Limit limit, Footprint footprint, long seconds) {
    long amount = footprint.get(limit.resource());
    return switch (limit.kind()) {
      case PER_NODE -> Math.ceilDiv(amount, footprint.get(Limits.NODES));
      case TIME_PER_JOB -> Math.round((double) amount * (double) seconds);
      case BUDGET, RUNNING_TIME -> Math.round((double) amount * (double) seconds * usageFactor);
      case PER_JOB, LEAST_PER_JOB, TOTAL, PER_USER, PER_ACCOUNT -> amount;
    };
  }

  /** A limit that a run breaks all by itself. One that has the job refused comes first. */
  public Optional<Obstacle> brokenBy(Footprint footprint, long seconds) {
    return all.stream()
        .filter(limit -> breaks(limit, footprint, seconds))
        .min(Comparator.comparing(limit -> !limit.refuses()))
        .map(limit -> LimitWords.of(limit, demand(limit, footprint, seconds), 0, 0));
  }

  private boolean breaks(Limit limit, Footprint footprint, long seconds) {
    long demand = demand(limit, footprint, seconds);
    return limit.kind() == Limits.Kind.LEAST_PER_JOB
        ? demand < limit.amount()
        : demand > limit.amount();
  }

  /** The longest that the limits on a single job let a run of this size be. */
  public OptionalLong longestSeconds(Footprint footprint) {
    return all.stream()
        .filter(
            limit ->
                limit.kind() == Limits.Kind.TIME_PER_JOB && footprint.get(limit.resource()) > 0)
        .mapToLong(limit -> limit.amount() / footprint.get(limit.resource()))
        .min();
  }
}
