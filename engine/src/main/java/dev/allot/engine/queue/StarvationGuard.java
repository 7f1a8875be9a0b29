package dev.allot.engine.queue;

import dev.allot.engine.queue.planning.PlannedStart;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * Protects the oldest job of each subqueue from being overtaken for ever. That job gets a planned
 * start for the time at which it reaches the overtaking limit. Until then, other jobs may overtake
 * it if they will have ended by that time. After that, it goes first.
 *
 * <p>Under a long backlog this would mean first come, first served, and would undo fair share. So
 * where fair share orders the queue, only the jobs with the highest base priority are protected
 * like this. The rest are rescued now and then, as the {@link RescueLimiter} allows.
 */
final class StarvationGuard {
  private final SortedMap<String, List<Candidate>> waiting = new TreeMap<>();
  private final List<CandidateQueue> subqueues = new ArrayList<>();
  private final SchedulingPass.Inputs in;
  private final StartAttempts attempts;
  private final long nowMillis;

  StarvationGuard(
      SchedulingPass.Inputs in,
      StartAttempts attempts,
      List<Candidate> candidates,
      long nowMillis) {
    this.in = in;
    this.attempts = attempts;
    this.nowMillis = nowMillis;
    if (in.backfill().guardOldest()) {
      waiting.putAll(
          candidates.stream()
              .collect(Collectors.groupingBy(candidate -> candidate.eligible().subqueue())));
    }
    for (List<Candidate> subqueue : waiting.values()) {
      double least =
          in.priorities().followShares()
              ? subqueue.stream().mapToDouble(Candidate::basePriority).max().orElseThrow()
              : Double.NEGATIVE_INFINITY;
      CandidateQueue guarded =
          new CandidateQueue(Candidate::byWaitingTime, in.priorities(), nowMillis);
      subqueue.stream()
          .filter(candidate -> candidate.basePriority() >= least)
          .forEach(guarded::add);
      subqueues.add(guarded);
    }
  }

  /**
   * Starts, or plans a start for, the one job of each subqueue that goes first whatever its share.
   */
  void rescue() {
    for (List<Candidate> subqueue : waiting.values()) {
      if (in.priorities().followShares() && !SchedulingPass.mayNotPlan(attempts)) {
        in.rescues()
            .continueRescue(
                subqueue,
                in,
                candidate ->
                    candidate.classQueue().jobs.contains(candidate.job())
                        && (in.plannedStarts().has(candidate.job().id())
                            || protect(candidate, nowMillis)),
                nowMillis);
      }
    }
  }

  /**
   * Sees to it that each subqueue's oldest job has a planned start, and starts those that are
   * overdue.
   *
   * @param exempt a job that is about to be started or planned anyway, or 0
   */
  void protectOldest(long exempt) {
    for (CandidateQueue subqueue : subqueues) {
      Candidate candidate = subqueue.first();
      while (candidate != null
          && candidate.job().id() != exempt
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
    return plan.isPresent();
  }
}
