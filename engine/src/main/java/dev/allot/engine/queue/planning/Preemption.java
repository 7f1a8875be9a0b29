package dev.allot.engine.queue.planning;

import dev.allot.engine.cluster.Booking;
import dev.allot.engine.cluster.Cluster;
import dev.allot.engine.cluster.Window;
import dev.allot.engine.model.jobs.Job;
import dev.allot.engine.model.jobs.JobSpec;
import dev.allot.engine.model.jobs.JobState;
import dev.allot.engine.model.jobs.Rank;
import dev.allot.engine.model.jobs.Run;
import dev.allot.engine.model.policy.Partition;
import dev.allot.engine.model.policy.Policy;
import dev.allot.engine.model.policy.Qos;
import dev.allot.engine.model.resources.Backend;
import dev.allot.engine.model.resources.NodeAllocation;
import dev.allot.engine.model.resources.Resources;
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
import java.util.stream.Collectors;

/**
 * Chooses which running jobs to preempt for a waiting one. It prefers victims of the lowest tier,
 * and then those that would lose the least work, and takes none that the job could do without.
 *
 * <p>A victim's QOS must be one that the waiting job's names. If no QOS names it, it must be of a
 * strictly lower tier instead. Either way it can never preempt in return. No job is preempted
 * unless that starts the waiting job sooner than it would start anyway.
 */
public final class Preemption {
  private static final int SINGLES_TRIED = 32;

  /** A running job as it is, and as it would be if it had to give way. */
  private record Victim(Job job, Job evicted, long combinedTier, long graceMillis, double loss) {
    boolean isOnAny(Set<String> nodes) {
      return job.presentRun().parts().stream().anyMatch(part -> nodes.contains(part.node()));
    }
  }

  private final Cluster cluster;
  private final Policy policy;
  private final JobFitter fitter;
  private final long nowMillis;

  /** The victims whose bookings are cut short for a trial. */
  private final Set<Victim> onTrial = Collections.newSetFromMap(new IdentityHashMap<>());

  public Preemption(Cluster cluster, Policy policy, JobFitter fitter, long nowMillis) {
    this.cluster = cluster;
    this.policy = policy;
    this.fitter = fitter;
    this.nowMillis = nowMillis;
  }

  /** The lowest tier at which a job may have to give way, or the highest number if none may. */
  public static long lowestPreemptible(Policy policy) {
    long lowest = Long.MAX_VALUE;
    for (Partition partition : policy.partitions()) {
      for (Qos qos : policy.qos()) {
        if (terms(partition, qos).preemption() != Rank.Preemption.OFF) {
          lowest = Math.min(lowest, Policy.combinedTier(partition.rank(), qos.rank()));
        }
      }
    }
    return lowest;
  }

  /** The tier of a job that holds nodes. It is the highest if its partition or QOS is gone. */
  public static long combinedTier(Policy policy, Job job) {
    return policy
        .partition(job.presentRun().partition())
        .flatMap(
            partition ->
                policy
                    .qos(job.spec().qos())
                    .map(qos -> Policy.combinedTier(partition.rank(), qos.rank())))
        .orElse(Long.MAX_VALUE);
  }

  /**
   * The victims, each with its eviction, that let the job start before this time; or none.
   *
   * @param withinLimits whether its QOS would then let it start, without which they would go in
   *     vain
   */
  public List<Job> victims(
      Job job,
      EligiblePartition eligible,
      List<Job> running,
      long beforeMillis,
      Predicate<Booking> withinLimits) {
    fitter.count(running.size());
    Set<String> named =
        policy.qos().stream().flatMap(qos -> qos.preempts().stream()).collect(Collectors.toSet());
    List<Victim> candidates =
        running.stream()
            .filter(
                other -> other.state() == JobState.RUNNING && other.presentRun().eviction() == null)
            .filter(other -> givesWay(other, eligible, named))
            .flatMap(other -> victim(other, job).stream())
            .sorted(
                Comparator.comparingLong(Victim::combinedTier)
                    .thenComparingDouble(Victim::loss)
                    .thenComparingLong(victim -> -victim.job().id()))
            .toList();
    List<Victim> chosen = List.of();
    for (long grace : candidates.stream().map(Victim::graceMillis).distinct().sorted().toList()) {
      long at = nowMillis + grace + 1;
      if (chosen.isEmpty() && at < beforeMillis) {
        JobSpec spec = job.spec();
        chosen =
            cheapest(
                candidates.stream().filter(victim -> victim.graceMillis() <= grace).toList(),
                victims -> {
                  putOnTrial(victims, candidates);
                  JobFitter.Fit fit =
                      fitter.fit(job, spec.request(), eligible, at, spec.shortestMillis());
                  Window window = fitter.window(at, spec.shortestMillis());
                  boolean allowed =
                      fit.found()
                          && withinLimits.test(new Booking(window, fit.parts(), Resources.NONE));
                  return allowed ? fit.parts() : List.of();
                });
      }
    }
    putOnTrial(List.of(), candidates);
    return chosen.stream().map(Victim::evicted).toList();
  }

  /**
   * {@code sharesWithout} says where the job would run if these gave way; nowhere if they are too
   * few.
   */
  private List<Victim> cheapest(
      List<Victim> candidates, Function<List<Victim>, List<NodeAllocation>> sharesWithout) {
    Predicate<List<Victim>> suffice = victims -> !sharesWithout.apply(victims).isEmpty();
    if (!suffice.test(candidates)) {
      return List.of();
    }
    int enough = candidates.size();
    for (int low = 1; low < enough; ) {
      int middle = (low + enough) >>> 1;
      if (suffice.test(candidates.subList(0, middle))) {
        enough = middle;
      } else {
        low = middle + 1;
      }
    }
    List<Victim> chosen = new ArrayList<>(candidates.subList(0, enough));
    // Those on other nodes are spared at once; the rest one by one, while the pass can afford it.
    Set<String> nodes =
        sharesWithout.apply(chosen).stream().map(NodeAllocation::node).collect(Collectors.toSet());
    List<Victim> inTheWay = chosen.stream().filter(victim -> victim.isOnAny(nodes)).toList();
    if (!inTheWay.isEmpty() && suffice.test(inTheWay)) {
      chosen = new ArrayList<>(inTheWay);
    }
    for (int i = chosen.size() - 1; i >= 0 && chosen.size() > 1 && !fitter.isSpent(); i--) {
      Victim spared = chosen.remove(i);
      if (!suffice.test(chosen)) {
        chosen.add(i, spared);
      }
    }
    // One larger victim may lose less than many small ones together.
    double loss = chosen.stream().mapToDouble(Victim::loss).sum();
    long combinedTier = chosen.getLast().combinedTier();
    return candidates.stream()
        .skip(enough)
        .limit(SINGLES_TRIED)
        .filter(
            one ->
                one.combinedTier() == combinedTier
                    && one.loss() < loss
                    && suffice.test(List.of(one)))
        .findFirst()
        .map(List::of)
        .orElse(chosen);
  }

  /** A partition that is set to give way to higher ones does so whatever the QOS's lists say. */
  private boolean givesWay(Job running, EligiblePartition to, Set<String> named) {
    long tier = combinedTier(policy, running);
    boolean byPartition =
        policy
            .partition(running.presentRun().partition())
            .map(Partition::rank)
            .filter(
                rank ->
                    rank.preemption() != Rank.Preemption.OFF
                        && rank.tier() < to.partition().rank().tier())
            .isPresent();
    return (named.contains(running.spec().qos()) && !byPartition)
        ? to.qos().preempts().contains(running.spec().qos()) && tier <= to.combinedTier()
        : tier < to.combinedTier();
  }

  private void putOnTrial(List<Victim> victims, List<Victim> candidates) {
    Set<Victim> wanted = Collections.newSetFromMap(new IdentityHashMap<>());
    wanted.addAll(victims);
    fitter.count(candidates.size());
    for (Victim victim : candidates) {
      if (wanted.contains(victim) && onTrial.add(victim)) {
        cluster.change(victim.job(), victim.evicted());
      } else if (!wanted.contains(victim) && onTrial.remove(victim)) {
        cluster.change(victim.evicted(), victim.job());
      }
    }
  }

  /**
   * A run that is ended loses all its CPU time, and one that is suspended only its CPUs. A run
   * whose backend cannot suspend it is requeued instead. One component is never suspended while its
   * others run.
   */
  private Optional<Victim> victim(Job running, Job forJob) {
    Run run = running.presentRun();
    Rank terms =
        terms(
            policy.partition(run.partition()).orElseThrow(),
            policy.qos(running.spec().qos()).orElseThrow());
    boolean canSuspend =
        cluster.backendOf(run).filter(one -> one.can(Backend.Capability.SUSPENSION)).isPresent();
    Rank.Preemption how =
        terms.preemption() == Rank.Preemption.SUSPEND && !canSuspend
            ? Rank.Preemption.REQUEUE
            : terms.preemption();
    boolean suspends = how == Rank.Preemption.SUSPEND;
    if (how == Rank.Preemption.OFF
        || (suspends && (!run.isConfirmed() || running.spec().component().exists()))) {
      return Optional.empty();
    }
    long grace = terms.graceSeconds() * 1000;
    Run evicted = run.withEviction(new Run.Eviction(forJob.id(), how, nowMillis + grace));
    double loss =
        (double) run.held().get(Resources.CPU) * (1 + (suspends ? 0 : run.runMillis(nowMillis)));
    return Optional.of(
        new Victim(running, running.withRun(evicted), combinedTier(policy, running), grace, loss));
  }

  private static Rank terms(Partition partition, Qos qos) {
    return qos.rank().preemption() != Rank.Preemption.OFF ? qos.rank() : partition.rank();
  }
}
