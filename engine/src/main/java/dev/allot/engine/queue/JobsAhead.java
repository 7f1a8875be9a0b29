package dev.allot.engine.queue;

import static java.util.Objects.requireNonNull;

import dev.allot.engine.cluster.BookedNode;
import dev.allot.engine.model.jobs.Job;
import dev.allot.engine.queue.eligibility.EligiblePartition;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * The waiting jobs that come before a job, and want nodes that it may use. Those that a limit holds
 * back are left out, because they keep nothing from it.
 *
 * @param firsts the first job of each class, in order
 * @param crowded whether some owner has more classes than were counted
 */
public record JobsAhead(List<Precedence> firsts, int count, boolean crowded) {
  private record Pair(Candidate theirs, Candidate mine) {}

  static JobsAhead of(SchedulingPass.Inputs in, List<Candidate> own, long nowMillis) {
    IdentityHashMap<Candidate, Predicate<EligiblePartition>> competes = new IdentityHashMap<>();
    own.forEach(mine -> competes.put(mine, sharesNodes(mine.eligible())));
    Comparator<Candidate> order = order(in, nowMillis);
    List<Pair> firsts = new ArrayList<>();
    int count = 0;
    for (ClassQueue classQueue : in.queue().classQueues()) {
      int most = 0;
      Pair best = null;
      for (EligiblePartition theirs : classQueue.options(in.eligibility()).partitions()) {
        Function<Job, Candidate> candidate =
            other -> Candidate.of(classQueue, theirs, other, in, nowMillis);
        for (Candidate mine : own) {
          if (!requireNonNull(competes.get(mine)).test(theirs)) {
            continue;
          }
          int ahead =
              (int)
                  classQueue.jobs.stream()
                      .takeWhile(other -> other.id() != mine.job().id())
                      .takeWhile(other -> comesBefore(candidate.apply(other), mine, order))
                      .count();
          if (ahead > most && !isLimited(in, classQueue.first(), theirs)) {
            most = ahead;
            best = new Pair(candidate.apply(classQueue.first()), mine);
          }
        }
      }
      Optional.ofNullable(best).ifPresent(firsts::add);
      count += most;
    }
    return new JobsAhead(
        firsts.stream()
            .sorted(Comparator.comparing(Pair::theirs, order))
            .map(pair -> Precedence.of(pair.theirs(), pair.mine(), in, nowMillis))
            .toList(),
        count,
        !in.queue().crowdedOwners().isEmpty());
  }

  private static Predicate<EligiblePartition> sharesNodes(EligiblePartition mine) {
    Set<BookedNode> nodes = Collections.newSetFromMap(new IdentityHashMap<>());
    nodes.addAll(mine.bookedNodes());
    IdentityHashMap<List<BookedNode>, Boolean> known = new IdentityHashMap<>();
    return theirs ->
        known.computeIfAbsent(theirs.bookedNodes(), all -> all.stream().anyMatch(nodes::contains));
  }

  private static boolean isLimited(SchedulingPass.Inputs in, Job job, EligiblePartition eligible) {
    return (job.array() != null && job.array().isAtThrottle())
        || QueueInspection.limit(in, job.spec(), eligible, eligible.least()).isPresent();
  }

  private static boolean comesBefore(Candidate one, Candidate other, Comparator<Candidate> order) {
    return mayPreempt(one, other) || (!mayPreempt(other, one) && order.compare(one, other) < 0);
  }

  /** Within a tier, a job is set aside while one that may preempt it is still to be taken. */
  static boolean mayPreempt(Candidate one, Candidate other) {
    return one.eligible().combinedTier() == other.eligible().combinedTier()
        && one.eligible().qos().preempts().contains(other.job().spec().qos());
  }

  static boolean isOverdue(Candidate candidate, SchedulingPass.Inputs in, long nowMillis) {
    return StarvationGuard.guards(in, candidate)
        && candidate.waitingSince() + in.overtakingMillis() <= nowMillis;
  }

  private static Comparator<Candidate> order(SchedulingPass.Inputs in, long nowMillis) {
    Comparator<Candidate> ofOverdue =
        Candidate.byWaitingTime(nowMillis - 2 * in.overtakingMillis());
    return Comparator.comparing(
            (Candidate one) -> one.eligible().combinedTier(), Comparator.reverseOrder())
        .thenComparing(one -> !isOverdue(one, in, nowMillis))
        .thenComparing(
            (one, other) ->
                isOverdue(one, in, nowMillis)
                    ? ofOverdue.compare(one, other)
                    : Candidate.byPriority(one, other));
  }
}
