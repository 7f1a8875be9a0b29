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
 * Limits how often an overdue job is rescued, which means put first whatever its fair share. Each
 * subqueue rescues one job at a time, and then pauses. Accounts that are over their target get at
 * most 0.5% of the subqueue's resources in this way.
 */
public final class RescueLimiter {
  private static final double OVER_TARGET_PART = 0.005;
  private static final long LONGEST_REST_MILLIS = 30 * 24 * 3600 * 1000L;

  /**
   * One subqueue's rescues.
   *
   * @param jobId the job being rescued, which has been neglected since {@code sinceMillis}; or 0
   * @param nextMillis when the next may begin
   * @param nextOverTargetMillis when the next of a job that is over target may
   */
  public record SubqueueState(
      long jobId, long sinceMillis, long nextMillis, long nextOverTargetMillis) {
    static final SubqueueState RESTED = new SubqueueState(0, 0, 0, 0);
  }

  private Map<String, SubqueueState> subqueues;

  public RescueLimiter(Map<String, SubqueueState> subqueues) {
    this.subqueues = subqueues;
  }

  /** Immutable. */
  public Map<String, SubqueueState> subqueues() {
    return subqueues;
  }

  /**
   * Goes on with the subqueue's rescue, or begins the next if it is due.
   *
   * @param protect says whether it could start the job or plan its start
   */
  void continueRescue(
      List<Candidate> candidates,
      SchedulingPass.Inputs in,
      Predicate<Candidate> protect,
      long nowMillis) {
    String name =
        candidates.getFirst().eligible().combinedTier()
            + " "
            + candidates.getFirst().eligible().subqueue();
    SubqueueState subqueue = subqueues.getOrDefault(name, SubqueueState.RESTED);
    if (subqueue.jobId() != 0) {
      for (Candidate candidate : candidates) {
        if (candidate.job().id() == subqueue.jobId()
            && candidate.waitingSince() == subqueue.sinceMillis()
            && protect.test(candidate)) {
          return;
        }
      }
      long rest = Math.max(1, in.backfill().minPatienceSeconds() * 1000);
      put(name, new SubqueueState(0, 0, nowMillis + rest, subqueue.nextOverTargetMillis()));
      return;
    }
    if (nowMillis < subqueue.nextMillis()) {
      return;
    }
    FairShareRankings shares = in.priorities().shares();
    List<Candidate> overdue =
        candidates.stream()
            .filter(candidate -> candidate.waitingSince() + in.overtakingMillis() <= nowMillis)
            .filter(
                candidate ->
                    nowMillis >= subqueue.nextOverTargetMillis()
                        || !shares.isOverTarget(candidate.job().spec()))
            .sorted(Candidate::byWaitingTime)
            .toList();
    for (Candidate candidate : overdue) {
      if (protect.test(candidate)) {
        long next =
            shares.isOverTarget(candidate.job().spec())
                ? nowMillis + restAfter(candidate)
                : subqueue.nextOverTargetMillis();
        put(name, new SubqueueState(candidate.job().id(), candidate.waitingSince(), 0, next));
        return;
      }
    }
  }

  private static long restAfter(Candidate candidate) {
    long cpus =
        candidate.eligible().bookedNodes().stream()
            .mapToLong(bookedNode -> bookedNode.node().capacity().get(Resources.CPU))
            .sum();
    Request request = candidate.job().spec().request();
    double part =
        Math.max(
            (double) request.leastCpus() / Math.max(1, cpus),
            request.exclusive()
                ? (double) request.nodes() / candidate.eligible().bookedNodes().size()
                : 0);
    return (long)
        Math.min(
            LONGEST_REST_MILLIS, candidate.job().spec().shortestMillis() * part / OVER_TARGET_PART);
  }

  private void put(String name, SubqueueState subqueue) {
    Map<String, SubqueueState> next = new HashMap<>(subqueues);
    next.put(name, subqueue);
    subqueues = Collections.unmodifiableMap(next);
  }
}
