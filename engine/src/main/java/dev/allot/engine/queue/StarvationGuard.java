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
  private final List<CandidateQueue> lanes = new ArrayList<>();
  private final SchedulingPass.Inputs in;
  private final StartAttempts startAttempts;
  private final long nowMillis;

  StarvationGuard(
      SchedulingPass.Inputs in,
      StartAttempts startAttempts,
      List<Candidate> turns,
      long nowMillis) {
    this.in = in;
    this.startAttempts = startAttempts;
    this.nowMillis = nowMillis;
    if (in.backfill().guardOldest()) {
      waiting.putAll(turns.stream().collect(Collectors.groupingBy(turn -> turn.venue().lane())));
    }
    for (List<Candidate> lane : waiting.values()) {
      double least =
          in.priorities().followShares()
              ? lane.stream().mapToDouble(Candidate::claim).max().orElseThrow()
              : Double.NEGATIVE_INFINITY;
      CandidateQueue guarded = new CandidateQueue(Candidate::byNeglect, in.priorities(), nowMillis);
      lane.stream().filter(turn -> turn.claim() >= least).forEach(guarded::add);
      lanes.add(guarded);
    }
  }

  /**
   * Starts, or promises a start to, the one job of each lane that goes first whatever its share.
   */
  void rescue() {
    for (List<Candidate> lane : waiting.values()) {
      if (in.priorities().followShares() && !SchedulingPass.isOver(startAttempts)) {
        in.rescues()
            .carryOn(
                lane,
                in,
                turn ->
                    turn.line().jobs.contains(turn.job())
                        && (in.promises().has(turn.job().id()) || lookAfter(turn, nowMillis)),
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
    for (CandidateQueue lane : lanes) {
      Candidate turn = lane.first();
      while (turn != null
          && turn.job().id() != exempt
          && !in.promises().has(turn.job().id())
          && !SchedulingPass.isOver(startAttempts)) {
        if (!lookAfter(turn, turn.neglectedSince() + in.patienceMillis())) {
          lane.dropFirst();
        }
        turn = lane.first();
      }
    }
  }

  /** False if nothing can be done for the job, so that the next oldest takes its place. */
  private boolean lookAfter(Candidate turn, long due) {
    if (due <= nowMillis) {
      StartAttempts.Result result = startAttempts.start(turn);
      if (result != StartAttempts.Result.NO_ROOM) {
        return result == StartAttempts.Result.STARTED;
      }
    }
    if (startAttempts.isLimited(turn) || startAttempts.isReservedAgainst(turn)) {
      return false;
    }
    Optional<PlannedStart> plan =
        startAttempts.plan(turn, Math.max(due, nowMillis + 1), due <= nowMillis, false);
    plan.ifPresent(in.promises()::hold);
    return plan.isPresent();
  }
}
