package dev.allot.engine.queue;

import dev.allot.engine.model.accounts.Association;
import dev.allot.engine.model.accounts.Ranking;
import dev.allot.engine.model.jobs.JobSpec;
import dev.allot.engine.model.jobs.Reason;
import dev.allot.engine.priority.fairshare.Ranks;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Enforces fair share where the order of the queue is not enough. Small jobs fill every gap that
 * large ones leave, so an account with small jobs can stay far over its target even though it
 * always ranks last. When an account has waited for a long time and is still well under its target,
 * its siblings that are over their targets may no longer backfill. That leaves nodes idle, so it is
 * the last resort.
 */
final class OverShareLimiter {
  /** An account that is over by less than this part of the tolerance is left alone. */
  private static final double OVER_PART = 0.25;

  private record Level(String subqueue, Ranking ranking, int parent) {}

  private final SchedulingPass.Inputs in;
  private final long nowMillis;
  private final boolean possible;

  /** For each level, the first job that found no room in an account that is short there. */
  private final Map<Level, Candidate> shortOf = new HashMap<>();

  OverShareLimiter(SchedulingPass.Inputs in, long nowMillis) {
    this.in = in;
    this.nowMillis = nowMillis;
    possible =
        in.backfill().shareTolerance() > 0
            && in.priorities().putSharesFirst()
            && Stream.of(Ranking.values())
                .anyMatch(
                    ranking ->
                        isLong(in.priorities().shares().of(ranking).longestBackloggedSince()));
  }

  void noteNoRoom(Candidate candidate) {
    JobSpec spec = candidate.classQueue().jobClass.spec();
    if (possible
        && spec.request().licences().isEmpty()
        && isLong(ranks(spec).backloggedSince(spec.account()))) {
      levels(candidate, -in.backfill().shareTolerance())
          .forEach(level -> shortOf.putIfAbsent(level, candidate));
    }
  }

  /** Why the job may not start even in a gap. Work that is not charged always may. */
  Optional<Reason> against(Candidate candidate) {
    if (shortOf.isEmpty() || candidate.eligible().qos().usageFactor() == 0) {
      return Optional.empty();
    }
    return levels(candidate, in.backfill().shareTolerance() * OVER_PART).stream()
        .map(shortOf::get)
        .filter(Objects::nonNull)
        .filter(
            waiting ->
                waiting.eligible().bookedNodes().size()
                    >= candidate.eligible().bookedNodes().size())
        .findFirst()
        .map(
            waiting ->
                new Reason(
                    "Priority",
                    "It waits behind job %d and may not use gaps: its account is over its target, and that job's has long been under its own."
                        .formatted(waiting.job().id())));
  }

  private List<Level> levels(Candidate candidate, double offBy) {
    JobSpec spec = candidate.job().spec();
    Association association = in.priorities().shares().accounts().account(spec.account());
    return association == null
        ? List.of()
        : ranks(spec).levelsOffTarget(association, offBy).stream()
            .map(
                parent ->
                    new Level(candidate.eligible().subqueue(), Ranking.of(spec.request()), parent))
            .toList();
  }

  private boolean isLong(long sinceMillis) {
    return nowMillis - sinceMillis >= in.backfill().maxPatienceSeconds() * 1000;
  }

  private Ranks ranks(JobSpec spec) {
    return in.priorities().shares().of(Ranking.of(spec.request()));
  }
}
