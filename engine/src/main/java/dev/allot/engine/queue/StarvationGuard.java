package dev.allot.engine.queue;

import dev.allot.engine.queue.planning.PlannedStart;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Protects the oldest job of each subqueue from being overtaken for ever. That job gets a planned
 * start for the time at which it reaches the overtaking limit. Until then, other jobs may overtake
 * it if they will have ended by that time. After that it is overdue, and goes first.
 *
 * <p>Under a lasting backlog this would mean first come, first served. So jobs that have waited for
 * twice the limit go by fair share, and the {@link ShareAllowance} bounds what an account can gain.
 * See also {@link OpenThird}.
 */
final class StarvationGuard {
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

  boolean isOverdue(Candidate candidate) {
    return candidate.waitingSince() + in.overtakingMillis() <= nowMillis;
  }

  Comparator<Candidate> order() {
    return Candidate.byWaitingTime(nowMillis - 2 * in.overtakingMillis());
  }

  List<Candidate> guarded() {
    return guarded;
  }

  /** The oldest job of each subqueue, where it is overdue. */
  Stream<Candidate> overdue() {
    return subqueues.stream()
        .map(CandidateQueue::first)
        .filter(Objects::nonNull)
        .filter(this::isOverdue);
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
