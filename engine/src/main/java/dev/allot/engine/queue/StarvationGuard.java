package dev.allot.engine.queue;

import dev.allot.engine.model.accounts.Association;
import dev.allot.engine.model.jobs.Reason;
import dev.allot.engine.queue.planning.PlannedStart;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Protects the oldest job of each subqueue from being overtaken for ever. That job gets a planned
 * start for the time at which it reaches the overtaking limit. Until then, other jobs may overtake
 * it if they will have ended by that time. After that it is overdue, and goes first.
 *
 * <p>Under a lasting backlog this would mean first come, first served. So jobs that have waited for
 * twice the limit go by fair share, and the {@link ShareAllowance} bounds what an account can gain.
 * Nor do those who already hold most of a partition go first for the rest of it.
 */
final class StarvationGuard {
  /** The part of a partition that users with overdue jobs cannot keep from the others. */
  private static final double OPEN_PART = 1 / 3.0;

  private final List<Candidate> guarded;
  private final Collection<CandidateQueue> subqueues;
  private final SchedulingPass.Inputs in;
  private final StartAttempts attempts;
  private final long nowMillis;

  StarvationGuard(
      SchedulingPass.Inputs in,
      StartAttempts attempts,
      Stream<Candidate> candidates,
      long nowMillis) {
    this.in = in;
    this.attempts = attempts;
    this.nowMillis = nowMillis;

    SortedMap<String, CandidateQueue> byName = new TreeMap<>();
    this.guarded = candidates.filter(candidate -> guards(in, candidate)).toList();
    guarded.forEach(
        candidate ->
            byName
                .computeIfAbsent(
                    candidate.eligible().subqueue(),
                    _ -> new CandidateQueue(order(), in, nowMillis))
                .add(candidate));
    this.subqueues = byName.values();
  }

  /** Work that is not charged cannot draw on an allowance, so nothing else would bound it. */
  static boolean guards(SchedulingPass.Inputs in, Candidate candidate) {
    return in.backfill().guardOldest()
        && !candidate.overdrawn()
        && (candidate.eligible().qos().usageFactor() > 0 || !in.priorities().followShares());
  }

  /**
   * The jobs that go even before the overdue ones. Where the users who have overdue jobs hold all
   * but the open part of a partition, they are waiting behind their own work, and no one is
   * starving them. Jobs of other users who rank better then take what comes free. That could put
   * off a wide job for long, so all these jobs must be narrow.
   */
  List<Candidate> beforeOverdue() {
    if (!in.priorities().followShares()
        || subqueues.stream()
            .map(CandidateQueue::first)
            .noneMatch(oldest -> oldest != null && isOverdue(oldest))) {
      return List.of();
    }
    List<Candidate> found = new ArrayList<>();
    for (List<Candidate> rivals :
        guarded.stream()
            .collect(
                Collectors.groupingBy(
                    one -> ShareAllowance.Contest.of(one.eligible()),
                    LinkedHashMap::new,
                    Collectors.toList()))
            .values()) {
      Candidate oldest = Collections.min(rivals, order());
      Map<@Nullable Association, Candidate> overdue = new HashMap<>();
      rivals.stream()
          .filter(this::isOverdue)
          .forEach(one -> overdue.putIfAbsent(one.eligible().member(), one));
      if (isNarrow(oldest)
          && overdue.values().stream().mapToLong(this::heldByOwner).sum()
              > (1 - OPEN_PART) * size(oldest)) {
        rivals.stream()
            .filter(
                one ->
                    one.share() > oldest.share()
                        && isNarrow(one)
                        && !overdue.containsKey(one.eligible().member()))
            .forEach(found::add);
      }
    }
    return found;
  }

  private long heldByOwner(Candidate candidate) {
    long held = 0;
    for (Map.Entry<String, Long> own : in.holdings().ofOwner(candidate.job().spec()).entrySet()) {
      boolean sameNodes =
          in.eligibility()
              .policy()
              .partition(own.getKey())
              .map(in.eligibility().partitionSizes()::of)
              .filter(pool -> pool.name().equals(candidate.eligible().pool().name()))
              .isPresent();
      held += sameNodes ? own.getValue() : 0;
    }
    return held;
  }

  private static long size(Candidate candidate) {
    return candidate
        .eligible()
        .pool()
        .capacity()
        .get(Holdings.measure(candidate.eligible().ranking()));
  }

  private static boolean isNarrow(Candidate candidate) {
    return candidate.eligible().base().part() <= OPEN_PART;
  }

  private boolean isOverdue(Candidate candidate) {
    return candidate.waitingSince() + in.overtakingMillis() <= nowMillis;
  }

  private Comparator<Candidate> order() {
    return Candidate.byWaitingTime(nowMillis - 2 * in.overtakingMillis());
  }

  /** Why a job of an overdrawn account may not start even in a gap. */
  Optional<Reason> against(Candidate candidate) {
    if (!candidate.overdrawn() || !candidate.job().spec().reservation().isEmpty()) {
      return Optional.empty();
    }
    return subqueues.stream()
        .map(CandidateQueue::first)
        .filter(Objects::nonNull)
        .filter(this::isOverdue)
        .filter(
            oldest -> in.plannedStarts().has(oldest.job().id()) && ShareAllowance.competes(oldest))
        .filter(
            oldest ->
                ShareAllowance.Contest.of(oldest.eligible())
                    .equals(ShareAllowance.Contest.of(candidate.eligible())))
        .findFirst()
        .map(
            oldest ->
                new Reason(
                    "Priority",
                    "It waits behind job %s, which is overdue, and may not use gaps: its account is over its target, and has used up its allowance."
                        .formatted(oldest.job().label())));
  }

  /**
   * Sees to it that each subqueue's oldest job has a planned start, and starts those that are
   * overdue.
   *
   * <p>For the first half of the limit, a job is not protected from one with a better fair share.
   *
   * @param next the job that is about to be taken, if there is one
   * @param nextIsPlanned whether it will be started or planned, and so needs no protection itself
   */
  void protectOldest(@Nullable Candidate next, boolean nextIsPlanned) {
    for (CandidateQueue subqueue : subqueues) {
      Candidate candidate = subqueue.first();
      while (candidate != null
          && (next == null || !nextIsPlanned || candidate.job().id() != next.job().id())
          && (next == null
              || candidate.share() >= next.share()
              || candidate.waitingSince() + in.overtakingMillis() / 2 <= nowMillis)
          && !in.plannedStarts().has(candidate.job().id())
          && !SchedulingPass.mayNotPlan(attempts)) {
        if (!protect(candidate, candidate.waitingSince() + in.overtakingMillis())) {
          subqueue.dropFirst();
        }
        candidate = subqueue.first();
      }
    }
  }

  /** False if nothing can be done for the job, so that the next oldest takes its place. */
  private boolean protect(Candidate candidate, long due) {
    if (due <= nowMillis) {
      StartAttempts.Result result = attempts.start(candidate);
      if (result != StartAttempts.Result.NO_ROOM) {
        return result == StartAttempts.Result.STARTED;
      }
    }
    if (attempts.isLimited(candidate) || attempts.isReservedAgainst(candidate)) {
      return false;
    }
    Optional<PlannedStart> plan =
        attempts.plan(candidate, Math.max(due, nowMillis + 1), due <= nowMillis, false);
    plan.ifPresent(in.plannedStarts()::hold);
    if (due <= nowMillis) {
      attempts.noteLack(candidate, plan.isPresent());
    }
    return plan.isPresent();
  }
}
