package dev.allot.engine.queue;

import dev.allot.engine.model.resources.Request;
import dev.allot.engine.model.resources.Resources;
import dev.allot.engine.priority.fairshare.FairShareRankings;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/**
 * Bounds what is done against starvation where shares order the queue. Each lane rescues one
 * overdue job at a time, and then rests. Jobs of those who are over their target get at most 0.5%
 * of the lane this way.
 */
public final class RescueLimiter {
  private static final double OVER_TARGET_PART = 0.005;
  private static final long LONGEST_REST_MILLIS = 30 * 24 * 3600 * 1000L;

  /**
   * One lane's rescues.
   *
   * @param jobId the job being rescued, which has been neglected since {@code sinceMillis}; or 0
   * @param nextMillis when the next may begin
   * @param nextOverTargetMillis when the next of a job that is over target may
   */
  public record Lane(long jobId, long sinceMillis, long nextMillis, long nextOverTargetMillis) {
    static final Lane RESTED = new Lane(0, 0, 0, 0);
  }

  private Map<String, Lane> lanes;

  public RescueLimiter(Map<String, Lane> lanes) {
    this.lanes = lanes;
  }

  /** Immutable. */
  public Map<String, Lane> lanes() {
    return lanes;
  }

  /**
   * Goes on with the lane's rescue, or begins the next if it is due.
   *
   * @param lookAfter says whether it could start the job or promise it a start
   */
  void carryOn(
      List<Candidate> turns,
      SchedulingPass.Inputs in,
      Predicate<Candidate> lookAfter,
      long nowMillis) {
    String name = turns.getFirst().venue().standing() + " " + turns.getFirst().venue().lane();
    Lane lane = lanes.getOrDefault(name, Lane.RESTED);
    if (lane.jobId() != 0) {
      for (Candidate turn : turns) {
        if (turn.job().id() == lane.jobId()
            && turn.neglectedSince() == lane.sinceMillis()
            && lookAfter.test(turn)) {
          return;
        }
      }
      long rest = Math.max(1, in.backfill().minPatienceSeconds() * 1000);
      put(name, new Lane(0, 0, nowMillis + rest, lane.nextOverTargetMillis()));
      return;
    }
    if (nowMillis < lane.nextMillis()) {
      return;
    }
    FairShareRankings shares = in.priorities().shares();
    List<Candidate> overdue =
        turns.stream()
            .filter(turn -> turn.neglectedSince() + in.patienceMillis() <= nowMillis)
            .filter(
                turn ->
                    nowMillis >= lane.nextOverTargetMillis()
                        || !shares.isOverTarget(turn.job().spec()))
            .sorted(Candidate::byNeglect)
            .toList();
    for (Candidate turn : overdue) {
      if (lookAfter.test(turn)) {
        long next =
            shares.isOverTarget(turn.job().spec())
                ? nowMillis + restAfter(turn)
                : lane.nextOverTargetMillis();
        put(name, new Lane(turn.job().id(), turn.neglectedSince(), 0, next));
        return;
      }
    }
  }

  private static long restAfter(Candidate turn) {
    long cpus =
        turn.venue().slots().stream()
            .mapToLong(slot -> slot.node().capacity().get(Resources.CPU))
            .sum();
    Request request = turn.job().spec().request();
    double part =
        Math.max(
            (double) request.leastCpus() / Math.max(1, cpus),
            request.exclusive() ? (double) request.nodes() / turn.venue().slots().size() : 0);
    return (long)
        Math.min(LONGEST_REST_MILLIS, turn.job().spec().shortestMillis() * part / OVER_TARGET_PART);
  }

  private void put(String name, Lane lane) {
    Map<String, Lane> next = new HashMap<>(lanes);
    next.put(name, lane);
    lanes = Collections.unmodifiableMap(next);
  }
}
