package dev.allot.engine.queue;

import static java.util.Objects.requireNonNull;

import dev.allot.engine.cluster.PartitionSizes;
import dev.allot.engine.model.accounts.Association;
import dev.allot.engine.model.accounts.Ranking;
import dev.allot.engine.model.jobs.JobSpec;
import dev.allot.engine.model.jobs.Reason;
import dev.allot.engine.model.resources.Resources;
import dev.allot.engine.priority.Balance;
import dev.allot.engine.priority.fairshare.FairShare;
import dev.allot.engine.priority.fairshare.FairShareRankings;
import dev.allot.engine.priority.fairshare.Ranks;
import dev.allot.engine.queue.eligibility.Eligibility;
import dev.allot.engine.queue.eligibility.EligiblePartition;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Bounds how far the waits of overdue jobs can bend shares. While a job is overdue, the work that
 * is done on its nodes is set against the shares of the accounts that wait for them. An account
 * that gets further ahead of a sibling than the allowance is overdrawn: its jobs go last, are never
 * overdue, and may not use the gaps before an overdue job. Users within an account are treated
 * alike.
 *
 * <p>A lead fades while no job is overdue, and a restart forgets it.
 */
public final class ShareAllowance {
  /** A job that can use less than this part of its partition says little about who is served. */
  private static final double LEAST_REACH = 0.25;

  /** Beyond so many allowances a lead is not counted, so that it can be paid back in weeks. */
  private static final double MOST = 2;

  /** Partitions that have the same nodes share one contest for CPU jobs, and one for GPU jobs. */
  record Contest(String pool, Ranking ranking) {
    static Contest of(EligiblePartition eligible) {
      return new Contest(eligible.pool().name(), eligible.ranking());
    }
  }

  /** An account, or a user in it, in one contest. */
  record Rival(Contest contest, String account, String user) {
    static Rival of(Contest contest, Association association) {
      return new Rival(contest, association.account().name(), association.user());
    }
  }

  /**
   * All that it knows, as an immutable value.
   *
   * @param leads what each has had beyond its share, or short of it
   * @param waiting the users who have jobs in contests where a job is overdue, and whether theirs
   *     is
   * @param running the part of its partition that each user in those contests is charged for
   * @param overdrawn those of them who have, or whose account has, used up the allowance
   */
  public record State(
      Map<Rival, Balance> leads,
      Map<Rival, Boolean> waiting,
      Map<Rival, Double> running,
      Set<Rival> overdrawn,
      long settledMillis) {
    static final State NONE = new State(Map.of(), Map.of(), Map.of(), Set.of(), 0);
  }

  /** One of the children of an account, while leads are settled. */
  private static final class Sibling {
    double shares;
    double work;
    boolean waits;
    boolean overdue;
    final List<Rival> users = new ArrayList<>();
  }

  private record Family(Contest contest, int parent) {}

  private final FairShare fairShare;
  private State state = State.NONE;

  public ShareAllowance(FairShare fairShare) {
    this.fairShare = fairShare;
  }

  public State state() {
    return state;
  }

  /** Goes on from the state of the engine of which this one is a copy. */
  public void adopt(State other) {
    state = other;
  }

  /** Work that is not charged takes nothing from the allowance, and is never held back by it. */
  boolean isOverdrawn(EligiblePartition eligible) {
    Association member = eligible.member();
    return !state.overdrawn().isEmpty()
        && member != null
        && eligible.qos().usageFactor() > 0
        && state.overdrawn().contains(Rival.of(Contest.of(eligible), member));
  }

  /** Whether a job waits only for nodes that others compete for, so that their use is its loss. */
  private static boolean competes(Candidate candidate) {
    EligiblePartition eligible = candidate.eligible();
    JobSpec spec = candidate.job().spec();
    String resource = eligible.ranking() == Ranking.GPU ? Resources.GPU : Resources.CPU;
    return spec.reservation().isEmpty()
        && spec.request().licences().isEmpty()
        && spec.request().constraints().listed().isEmpty()
        && eligible.qos().usageFactor() > 0
        && eligible.bookedNodes().capacity(resource)
            >= LEAST_REACH * eligible.pool().capacity().get(resource);
  }

  /**
   * Why a job of an overdrawn account may not start even in a gap: an overdue job could use any of
   * its nodes.
   */
  static Optional<Reason> against(Candidate candidate, Stream<Candidate> overdue) {
    if (!candidate.job().spec().reservation().isEmpty()) {
      return Optional.empty();
    }
    return overdue
        .filter(
            oldest ->
                competes(oldest)
                    && Contest.of(oldest.eligible()).equals(Contest.of(candidate.eligible())))
        .filter(
            oldest -> oldest.eligible().bookedNodes().includes(candidate.eligible().bookedNodes()))
        .findFirst()
        .map(
            oldest ->
                new Reason(
                    "Priority",
                    "It waits behind job %s, which is overdue, and may not use gaps: its account is over its target, and has used up its allowance."
                        .formatted(oldest.job().label())));
  }

  /** Notes the jobs that a pass has left waiting for room. */
  void noteWaiting(
      Eligibility eligibility, Supplier<Stream<Candidate>> blocked, long overdueSinceMillis) {
    Set<Contest> contested =
        blocked
            .get()
            .filter(one -> one.waitingSince() <= overdueSinceMillis && competes(one))
            .map(one -> Contest.of(one.eligible()))
            .collect(Collectors.toSet());
    Map<Rival, Boolean> waiting = new LinkedHashMap<>();
    for (Candidate one : contested.isEmpty() ? List.<Candidate>of() : blocked.get().toList()) {
      Association member = one.eligible().member();
      Contest contest = Contest.of(one.eligible());
      if (member != null && contested.contains(contest) && competes(one)) {
        waiting.merge(
            Rival.of(contest, member),
            one.waitingSince() <= overdueSinceMillis,
            Boolean::logicalOr);
      }
    }
    state =
        new State(
            state.leads(),
            Collections.unmodifiableMap(waiting),
            running(eligibility, contested),
            state.overdrawn(),
            state.settledMillis());
  }

  /** The part of its partition that each user in these contests is being charged for. */
  Map<Rival, Double> running(Eligibility eligibility, Set<Contest> contests) {
    Map<Rival, Double> parts = new LinkedHashMap<>();
    if (!contests.isEmpty()) {
      fairShare.forEachRunner(
          (runner, rate) ->
              eligibility
                  .policy()
                  .partition(runner.partition())
                  .ifPresent(
                      partition -> {
                        PartitionSizes.Pool pool = eligibility.partitionSizes().of(partition);
                        Contest contest = new Contest(pool.name(), runner.ranking());
                        double whole =
                            contests.contains(contest)
                                ? fairShare.worth(partition, runner.ranking(), pool.capacity())
                                : 0;
                        if (whole > 0) {
                          parts.merge(
                              new Rival(contest, runner.account(), runner.user()),
                              rate / whole,
                              Double::sum);
                        }
                      }));
    }
    return Collections.unmodifiableMap(parts);
  }

  /** Counts the work that has been done since the last pass, and finds who is overdrawn. */
  public void settle(Eligibility eligibility, FairShareRankings ranks, long now) {
    double allowance = 365 * eligibility.policy().backfill().shareTolerance();
    Map<Family, Map<Rival, Sibling>> families = new LinkedHashMap<>();
    state
        .waiting()
        .forEach(
            (user, overdue) -> {
              for (Sibling sibling : enter(families, user, ranks)) {
                sibling.waits = true;
                sibling.overdue |= overdue;
                sibling.users.add(user);
              }
            });
    double days = Math.max(0, now - state.settledMillis()) / Balance.DAY_MILLIS;
    state
        .running()
        .forEach(
            (user, part) ->
                enter(families, user, ranks).forEach(sibling -> sibling.work += part * days));
    Map<Rival, Balance> leads = families.isEmpty() ? state.leads() : new HashMap<>(state.leads());
    Set<Rival> overdrawn = new HashSet<>();
    for (Map<Rival, Sibling> siblings : families.values()) {
      if (siblings.size() > 1) {
        settle(siblings, leads, overdrawn, allowance, now);
      }
    }
    if (!families.isEmpty()) {
      leads.values().removeIf(lead -> Math.abs(lead.days()) < 1e-9);
    }
    state = new State(leads, state.waiting(), state.running(), overdrawn, now);
  }

  private void settle(
      Map<Rival, Sibling> siblings,
      Map<Rival, Balance> leads,
      Set<Rival> overdrawn,
      double allowance,
      long now) {
    double shares = siblings.values().stream().mapToDouble(one -> one.shares).sum();
    double work = siblings.values().stream().mapToDouble(one -> one.work).sum();
    double furthestBehind = 0;
    for (Map.Entry<Rival, Sibling> entry : siblings.entrySet()) {
      Sibling sibling = entry.getValue();
      double due = shares > 0 ? work * sibling.shares / shares : work / siblings.size();
      // It has faded until it entered the contest, and not since.
      double before = leads.getOrDefault(entry.getKey(), Balance.NONE).at(state.settledMillis());
      double lead = Math.clamp(before + sibling.work - due, -MOST * allowance, MOST * allowance);
      leads.put(entry.getKey(), new Balance(lead, now));
      furthestBehind = sibling.overdue ? Math.min(furthestBehind, lead) : furthestBehind;
    }
    if (siblings.values().stream().filter(one -> one.waits).count() > 1) {
      for (Map.Entry<Rival, Sibling> entry : siblings.entrySet()) {
        if (requireNonNull(leads.get(entry.getKey())).days() - furthestBehind > allowance) {
          overdrawn.addAll(entry.getValue().users);
        }
      }
    }
  }

  /** Enters a user, and each account above them, among their siblings. */
  private static List<Sibling> enter(
      Map<Family, Map<Rival, Sibling>> families, Rival user, FairShareRankings ranks) {
    Association payer = ranks.accounts().payer(user.account(), user.user());
    List<Sibling> entered = new ArrayList<>();
    for (Ranks.Level level :
        payer == null ? List.<Ranks.Level>of() : ranks.of(user.contest().ranking()).levels(payer)) {
      Sibling sibling =
          families
              .computeIfAbsent(
                  new Family(user.contest(), level.parent()), _ -> new LinkedHashMap<>())
              .computeIfAbsent(Rival.of(user.contest(), level.association()), _ -> new Sibling());
      sibling.shares = level.shares();
      entered.add(sibling);
    }
    return entered;
  }
}
