package dev.allot.engine.queue;

import dev.allot.engine.queue.planning.PlannedStart;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * Looks after the oldest job of each lane, so that no priority can starve it. It is promised a
 * start for when the cluster's patience runs out: until then other jobs may overtake it if they
 * will have ended, and from then it goes first.
 *
 * <p>Under a long backlog that is arrival order, which would undo fair share. So where shares order
 * the queue, this is done only for the jobs with the greatest claim, and the rest have {@link
 * Rescues}.
 */
final class StarvationGuard {
  private final SortedMap<String, List<Candidate>> waiting = new TreeMap<>();
  private final List<CandidateQueue> subqueues = new ArrayList<>();
  private final SchedulingPass.Inputs in;
  private final StartAttempts startAttempts;
  private final long nowMillis;

  StarvationGuard(
      SchedulingPass.Inputs in,
      StartAttempts startAttempts,
      List<Candidate> candidates,
      long nowMillis) {
    this.in = in;
    this.startAttempts = startAttempts;
    this.nowMillis = nowMillis;
    if (in.backfill().guardOldest()) {
      waiting.putAll(
          candidates.stream()
              .collect(Collectors.groupingBy(candidate -> candidate.eligible().subqueue())));
    }
    for (List<Candidate> subqueue : waiting.values()) {
      double least =
          in.priorities().followShares()
              ? subqueue.stream().mapToDouble(Candidate::claim).max().orElseThrow()
              : Double.NEGATIVE_INFINITY;
      CandidateQueue guarded = new CandidateQueue(Candidate::byNeglect, in.priorities(), nowMillis);
      subqueue.stream().filter(candidate -> candidate.claim() >= least).forEach(guarded::add);
      subqueues.add(guarded);
    }
  }

  /**
   * Starts, or promises a start to, the one job of each lane that goes first whatever its share.
   */
  void rescue() {
    for (List<Candidate> subqueue : waiting.values()) {
      if (in.priorities().followShares() && !SchedulingPass.isOver(startAttempts)) {
        in.rescues()
            .carryOn(
                subqueue,
                in,
                candidate ->
                    candidate.classQueue().jobs.contains(candidate.job())
                        && (in.plannedStarts().has(candidate.job().id())
                            || lookAfter(candidate, nowMillis)),
                nowMillis);
      }
    }
  }

  /**
   * Sees to it that each lane's oldest job has a promise, and starts those that are overdue.
   *
   * @param exempt a job that is about to be started or promised a start anyway, or 0
   */
  void ensure(long exempt) {
    for (CandidateQueue subqueue : subqueues) {
      Candidate candidate = subqueue.first();
      while (candidate != null
          && candidate.job().id() != exempt
          && !in.plannedStarts().has(candidate.job().id())
          && !SchedulingPass.isOver(startAttempts)) {
        if (!lookAfter(candidate, candidate.neglectedSince() + in.patienceMillis())) {
          subqueue.dropFirst();
        }
        candidate = subqueue.first();
      }
    }
  }

  /** False if nothing can be done for the job, so that the next oldest takes its place. */
  private boolean lookAfter(Candidate candidate, long due) {
    if (due <= nowMillis) {
      StartAttempts.Result result = startAttempts.start(candidate);
      if (result != StartAttempts.Result.NO_ROOM) {
        return result == StartAttempts.Result.STARTED;
      }
    }
    if (startAttempts.isLimited(candidate) || startAttempts.isReservedAgainst(candidate)) {
      return false;
    }
    Optional<PlannedStart> plan =
        startAttempts.plan(candidate, Math.max(due, nowMillis + 1), due <= nowMillis, false);
    plan.ifPresent(in.plannedStarts()::hold);
    return plan.isPresent();
  }
}
