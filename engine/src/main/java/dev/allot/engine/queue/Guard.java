package dev.allot.engine.queue;

import dev.allot.engine.planning.Plan;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * Looks after the oldest job of each lane, so that no priority can starve it. It is promised a
 * start for when the cluster's patience runs out: until then other jobs may overtake it if they
 * will have ended, and from then it goes first.
 */
final class Guard {
  private final SortedMap<String, Turns> lanes = new TreeMap<>();
  private final Pass.Inputs in;
  private final Attempts attempts;
  private final long nowMillis;

  Guard(Pass.Inputs in, Attempts attempts, long nowMillis) {
    this.in = in;
    this.attempts = attempts;
    this.nowMillis = nowMillis;
  }

  void add(Turn turn) {
    if (in.backfill().guardOldest()) {
      lanes
          .computeIfAbsent(
              turn.venue().lane(), _ -> new Turns(Turn::byNeglect, in.priorities(), nowMillis))
          .add(turn);
    }
  }

  /**
   * Sees to it that each lane's oldest job has a promise, and starts those that are overdue.
   *
   * @param exempt a job that is about to be started or promised a start anyway, or 0
   */
  void ensure(long exempt) {
    for (Turns lane : lanes.values()) {
      Turn turn = lane.first();
      while (turn != null
          && turn.job().id() != exempt
          && !in.promises().has(turn.job().id())
          && !Pass.isOver(attempts)) {
        if (!lookAfter(turn)) {
          lane.dropFirst();
        }
        turn = lane.first();
      }
    }
  }

  /** False if nothing can be done for the job, so that the next oldest takes its place. */
  private boolean lookAfter(Turn turn) {
    long due = turn.neglectedSince() + in.patienceMillis();
    if (due <= nowMillis) {
      Attempts.Result result = attempts.start(turn);
      if (result != Attempts.Result.NO_ROOM) {
        return result == Attempts.Result.STARTED;
      }
    }
    if (attempts.isLimited(turn) || attempts.isReservedAgainst(turn)) {
      return false;
    }
    Optional<Plan> plan =
        attempts.plan(turn, Math.max(due, nowMillis + 1), due <= nowMillis, false);
    plan.ifPresent(in.promises()::hold);
    return plan.isPresent();
  }
}
