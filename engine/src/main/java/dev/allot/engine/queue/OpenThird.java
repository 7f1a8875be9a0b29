package dev.allot.engine.queue;

import dev.allot.engine.model.jobs.JobSpec;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Keeps a third of each partition open to others while a flood of jobs is overdue. Users whose
 * overdue jobs wait while they hold all the rest are waiting behind their own work, and no one is
 * starving them. So the jobs of users who rank better take what comes free. That could put off a
 * wide job for long, so all these jobs must be narrow.
 */
final class OpenThird {
  private static final double OPEN_PART = 1 / 3.0;

  private OpenThird() {}

  /** The jobs that go even before the overdue ones. */
  static List<Candidate> claimants(SchedulingPass.Inputs in, StarvationGuard guard) {
    if (!in.priorities().followShares() || guard.overdue().findAny().isEmpty()) {
      return List.of();
    }
    Map<ShareAllowance.Contest, List<Candidate>> contests =
        guard.guarded().stream()
            .collect(
                Collectors.groupingBy(
                    one -> ShareAllowance.Contest.of(one.eligible()),
                    LinkedHashMap::new,
                    Collectors.toList()));
    Map<ShareAllowance.Rival, Double> running =
        in.allowance().running(in.eligibility(), contests.keySet());
    List<Candidate> found = new ArrayList<>();
    for (List<Candidate> rivals : contests.values()) {
      Candidate oldest = Collections.min(rivals, guard.order());
      Set<ShareAllowance.Rival> overdue =
          rivals.stream()
              .filter(guard::isOverdue)
              .map(OpenThird::ownerOf)
              .collect(Collectors.toCollection(LinkedHashSet::new));
      if (isNarrow(oldest)
          && overdue.stream().mapToDouble(user -> running.getOrDefault(user, 0.0)).sum()
              > 1 - OPEN_PART) {
        rivals.stream()
            .filter(
                one ->
                    one.share() > oldest.share()
                        && isNarrow(one)
                        && !overdue.contains(ownerOf(one)))
            .forEach(found::add);
      }
    }
    return found;
  }

  private static ShareAllowance.Rival ownerOf(Candidate candidate) {
    JobSpec spec = candidate.job().spec();
    return new ShareAllowance.Rival(
        ShareAllowance.Contest.of(candidate.eligible()), spec.account(), spec.owner());
  }

  private static boolean isNarrow(Candidate candidate) {
    return candidate.eligible().base().part() <= OPEN_PART;
  }
}
