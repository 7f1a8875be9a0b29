package dev.allot.engine.queue;

import static java.util.Objects.requireNonNull;

import dev.allot.engine.cluster.Cluster;
import dev.allot.engine.model.jobs.Job;
import dev.allot.engine.model.jobs.JobState;
import dev.allot.engine.model.jobs.Reason;
import dev.allot.engine.model.jobs.Run;
import dev.allot.engine.model.policy.Backfill;
import dev.allot.engine.model.policy.Policy;
import dev.allot.engine.priority.GuessKeeper;
import dev.allot.engine.priority.Priorities;
import dev.allot.engine.queue.eligibility.Eligibility;
import dev.allot.engine.queue.eligibility.EligiblePartition;
import dev.allot.engine.queue.eligibility.LimitCounts;
import dev.allot.engine.queue.planning.JobFitter;
import dev.allot.engine.queue.planning.PlannedStart;
import dev.allot.engine.queue.planning.Preemption;
import dev.allot.engine.queue.planning.ReservationCalendar;
import dev.allot.engine.queue.planning.StartPlanner;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One pass down the queue, like Slurm's main scheduler and its backfill in one.
 *
 * <ol>
 *   <li>The oldest job of each {@link JobClass} becomes a {@link Candidate} in each partition where
 *       it may run.
 *   <li>Candidates are taken by the tiers of their partition and QOS, and within a tier by
 *       priority. Before each tier, suspended jobs of that tier or a higher one are resumed.
 *   <li>The {@link StarvationGuard} first gives the oldest job a planned start, so that it is not
 *       overtaken for ever.
 *   <li>A candidate starts if it fits now without delaying any planned start. The next job of its
 *       class then becomes a candidate.
 *   <li>A candidate that does not fit gets a planned start if fewer jobs than the backfill depth
 *       have one in its subqueue (its partition, or its reservation there), or if it can preempt
 *       others. Its nodes are booked from that time, so later candidates can only use the gaps.
 *       Otherwise the rest of its class is skipped.
 *   <li>At the end the bookings of planned starts are undone, and what the pass found is kept in
 *       {@link WaitReasons}.
 * </ol>
 *
 * <p>A pass has a budget of work. Once that is spent, it plans no more starts and preempts no one.
 * It only tries whether some more jobs can start now (see {@link ScanPosition}).
 */
public final class SchedulingPass {
  /**
   * What a pass works on.
   *
   * @param startsPerRanking after so many starts it ends, for the next to have fresh ranks
   */
  public record Inputs(
      JobQueue queue,
      Cluster cluster,
      Eligibility eligibility,
      LimitCounts limits,
      PlannedStarts plannedStarts,
      ScanPosition scanPosition,
      LimitWaits limitWaits,
      ShareAllowance allowance,
      GuessKeeper guesses,
      Backfill backfill,
      long overtakingMillis,
      Priorities priorities,
      int startsPerRanking) {}

  /**
   * How a pass ended.
   *
   * @param changes how many jobs it started, resumed or evicted
   * @param wakeMillis when the mere passing of time could let a job start
   * @param spent whether it used up its budget of work
   * @param work how many classes, nodes and runs it looked at
   */
  public record Result(WaitReasons waits, int changes, long wakeMillis, boolean spent, long work) {}

  /** A batch stays small enough to commit quickly; the next pass follows at once. */
  public static final int MAX_CHANGES = 2000;

  /** Jobs that wait for a reservation get planned starts beyond the depth, but only so many. */
  private static final int RESERVED_DEPTH = 20;

  /** Ranking a class costs as much work as looking at this many nodes. */
  private static final long CLASS_WORK = 10;

  /** The pause between passes while some owner has classes that are still to be looked at. */
  private static final long TURN_MILLIS = 250;

  private final Inputs in;
  private final JobsView jobs;
  private final long nowMillis;
  private final WaitReasons.Builder waits = new WaitReasons.Builder();
  private final StartAttempts attempts;
  private final Map<String, Integer> plannedBySubqueue = new HashMap<>();
  private final Set<Long> resumptionsTried = new HashSet<>();

  private final long lowestPreemptible;
  private int classes;
  private int plannedPastReservations;
  private long wakeMillis;

  private SchedulingPass(Inputs in, JobsView jobs, long nowMillis) {
    this.in = in;
    this.jobs = jobs;
    this.nowMillis = nowMillis;
    this.attempts = new StartAttempts(in, jobs, waits, nowMillis);
    this.lowestPreemptible = Preemption.lowestPreemptible(in.eligibility().policy());
    this.wakeMillis =
        in.queue().isEmpty()
            ? Long.MAX_VALUE
            : new ReservationCalendar(in.eligibility().policy()).edgeAfter(nowMillis);
  }

  public static Result run(Inputs in, JobsView jobs, long nowMillis) {
    SchedulingPass pass = new SchedulingPass(in, jobs, nowMillis);
    pass.walk();
    for (PlannedStart plan : in.plannedStarts().all()) {
      // One for the very next moment waits for a run that is past its limit, whose end will be an
      // event.
      if (plan.startMillis() > nowMillis + 1) {
        pass.wakeMillis = Math.min(pass.wakeMillis, plan.startMillis());
      }
    }
    WaitReasons waits = pass.waits.build(in.plannedStarts().all(), in.plannedStarts().soonest());
    in.plannedStarts().endPass(pass.attempts.needsFreshRanks());
    int changes = pass.attempts.changes();
    long wakeMillis =
        in.scanPosition()
            .endPass(!pass.mustStop(), changes > 0 ? nowMillis : pass.wakeMillis, nowMillis);
    return new Result(
        waits,
        changes,
        wakeMillis,
        pass.attempts.isSpent(),
        pass.attempts.work() + CLASS_WORK * pass.classes);
  }

  /** Whether the pass may plan no more starts. */
  static boolean mayNotPlan(StartAttempts attempts) {
    return attempts.changes() >= MAX_CHANGES || attempts.isSpent() || attempts.needsFreshRanks();
  }

  /** Whether the pass may not even try more jobs for a start. */
  private boolean mustStop() {
    return attempts.changes() >= MAX_CHANGES
        || attempts.isExhausted()
        || attempts.needsFreshRanks();
  }

  /** Gathers the candidates, and takes them one tier at a time. */
  private void walk() {
    in.plannedStarts().matchInherited(in, jobs);
    startPreemptors();
    SortedMap<Long, List<Candidate>> byTier = new TreeMap<>(Comparator.reverseOrder());
    List<ClassQueue> classQueues = in.queue().nextForPass();
    classes = classQueues.size();
    waits.lookAt(classQueues, in.queue().crowdedOwners());
    if (in.queue().isOwedTurns()) {
      wakeMillis = Math.min(wakeMillis, nowMillis + TURN_MILLIS);
    }
    for (ClassQueue classQueue : classQueues) {
      Eligibility.Options options = classQueue.options(in.eligibility());
      if (options.partitions().isEmpty()) {
        waits.ruleOut(classQueue, options.refusal());
        continue;
      }
      waits.noteOpen(classQueue, options.partitions());
      Job head = classQueue.first();
      boolean held = true;
      for (EligiblePartition eligible : options.partitions()) {
        Candidate candidate = Candidate.of(classQueue, eligible, head, in, nowMillis);
        if (!attempts.isLimited(candidate)) {
          held = false;
          byTier.computeIfAbsent(eligible.combinedTier(), _ -> new ArrayList<>()).add(candidate);
        }
      }
      in.limitWaits().note(classQueue.jobClass, held, nowMillis);
      if (classQueue.wantsFewSwitches && JobFitter.switchWaitEnd(head) > nowMillis) {
        wakeMillis = Math.min(wakeMillis, JobFitter.switchWaitEnd(head));
      }
    }
    in.limitWaits().endNotes();
    byTier.forEach(this::walkTier);
    resumeDownTo(Long.MIN_VALUE, _ -> false);
    in.plannedStarts().notePreemptors(jobs.evicted());
    boolean boundsShares =
        in.backfill().guardOldest()
            && in.backfill().shareTolerance() > 0
            && in.priorities().followShares();
    in.allowance()
        .noteWaiting(
            in.eligibility(),
            () ->
                !boundsShares
                    ? Stream.empty()
                    : byTier.values().stream()
                        .flatMap(List::stream)
                        .filter(
                            one ->
                                !one.classQueue().jobs.isEmpty()
                                    && (one.overdrawn() || !waits.hasRuledOut(one.classQueue()))),
            nowMillis - in.overtakingMillis());
  }

  /**
   * A job for which others have given way gets their nodes, whoever else waits. Otherwise it would
   * preempt for the sake of jobs that may not, and could do so without end.
   */
  private void startPreemptors() {
    for (long id : in.plannedStarts().preemptors()) {
      Job job = jobs.find(id);
      if (job == null || !job.isQueued()) {
        continue;
      }
      ClassQueue classQueue = in.queue().queueOf(job);
      for (EligiblePartition eligible : classQueue.options(in.eligibility()).partitions()) {
        if (job.equals(jobs.find(id)) && !in.plannedStarts().has(id) && !mayNotPlan(attempts)) {
          Candidate candidate = Candidate.of(classQueue, eligible, job, in, nowMillis);
          if (attempts.start(candidate) == StartAttempts.Result.NO_ROOM) {
            attempts
                .earliest(candidate)
                .filter(this::followsEvictions)
                .ifPresent(in.plannedStarts()::hold);
          }
        }
      }
    }
  }

  /** Takes the candidates of one tier in the order of their priority. */
  private void walkTier(long combinedTier, List<Candidate> ofOneTier) {
    CandidateQueue ranked = new CandidateQueue(Candidate::byPriority, in, nowMillis);
    ofOneTier.forEach(ranked::add);
    StarvationGuard guard =
        new StarvationGuard(
            in,
            attempts,
            ofOneTier.stream().filter(one -> !ranked.holdsPreemptorOf(one)),
            nowMillis);
    List<Job> toResume = resumeDownTo(combinedTier, ranked::holdsPreemptorOfRun);
    CandidateQueue ahead = new CandidateQueue(Candidate::byPriority, in, nowMillis);
    OpenThird.claimants(in, guard).forEach(ahead::add);
    for (Candidate next = ahead.first(); next != null && !mustStop(); next = ahead.first()) {
      take(next, ahead, guard);
    }
    while (!mustStop()) {
      if (!toResume.stream().allMatch(ranked::holdsPreemptorOfRun)) {
        toResume = resumeDownTo(combinedTier, ranked::holdsPreemptorOfRun);
      }
      Candidate next = ranked.first();

      guard.protectOldest(next, next != null && hasDepth(next));
      if (next == null || attempts.needsFreshRanks()) {
        return;
      }
      // The guard may have started this very job, and the one that follows it may rank lower.
      if (next.equals(ranked.first())) {
        take(next, ranked, guard);
      }
    }
  }

  /** Starts the first candidate, plans its start, or skips its class. */
  private void take(Candidate candidate, CandidateQueue ranked, StarvationGuard guard) {
    if (isHopeless(candidate)) {
      ranked.dropAll(this::isHopeless);
      return;
    }
    Optional<Reason> restrained =
        candidate.overdrawn()
            ? ShareAllowance.against(
                candidate, guard.overdue().filter(one -> in.plannedStarts().has(one.job().id())))
            : Optional.empty();
    if (restrained.isPresent()) {
      waits.ruleOut(candidate.classQueue(), restrained.get());
      ranked.dropFirst();
      return;
    }
    boolean overBudget = attempts.isSpent();
    if (overBudget
        && in.scanPosition().hasTried(candidate)
        && in.plannedStarts().former(candidate, true) == null) {
      ranked.dropFirst();
      return;
    }

    // The guard may have booked a start for this job, which must not stand in its own way.
    PlannedStart held = in.plannedStarts().lift(candidate.job());
    StartAttempts.Result result = attempts.start(candidate);
    if (result == StartAttempts.Result.STARTED) {
      return;
    }
    Optional<PlannedStart> plan =
        result == StartAttempts.Result.NO_ROOM ? planStart(candidate, held) : Optional.empty();
    holdSooner(plan, held);
    if (plan.isPresent()) {
      ranked.advance();
    } else {
      ranked.dropFirst();
      if (overBudget) {
        in.scanPosition().noteTried(candidate);
      }
    }
  }

  /** The earliest start of a job that found no room, if it is entitled to one. */
  private Optional<PlannedStart> planStart(Candidate candidate, @Nullable PlannedStart held) {
    boolean hasDepth = hasDepth(candidate);
    if (attempts.isReservedAgainst(candidate)) {
      return plannedPastReservations++ < RESERVED_DEPTH
          ? attempts.plan(candidate, nowMillis + 1, true, true)
          : Optional.empty();
    }
    if (!hasDepth && !mayPreempt(candidate)) {
      return Optional.empty();
    }
    Optional<PlannedStart> plan =
        held != null && held.soonest() && held.eligible().equals(candidate.eligible())
            ? Optional.of(held)
            : attempts.earliest(candidate);
    if (mayPreempt(candidate)
        && !attempts.isSpent()
        && attempts.preempt(
            candidate, plan.map(PlannedStart::startMillis).orElse(StartPlanner.NO_TIME))) {
      plan = attempts.earliest(candidate);
    }
    if (hasDepth) {
      attempts.noteLack(candidate, plan.isPresent());
    }
    if (mayPreempt(candidate) && plan.filter(this::followsEvictions).isPresent()) {
      return plan;
    }
    if (hasDepth && plan.isPresent()) {
      plannedBySubqueue.merge(candidate.eligible().subqueue(), 1, Integer::sum);
    }
    return hasDepth ? plan : Optional.empty();
  }

  /** Books whichever is earlier of a job's new plan and the one that it had. */
  private void holdSooner(Optional<PlannedStart> plan, @Nullable PlannedStart held) {
    PlannedStart best =
        plan.filter(made -> held == null || made.startMillis() <= held.startMillis()).orElse(held);
    if (best != null) {
      in.plannedStarts().hold(best);
    }
  }

  /** What is freed by evictions is kept for the jobs above their victims, whatever the depth. */
  private boolean followsEvictions(PlannedStart plan) {
    return jobs.evicted().stream()
        .map(job -> requireNonNull(job.presentRun().eviction()))
        .anyMatch(
            eviction ->
                eviction.forJob() == plan.job().id()
                    || plan.startMillis() <= Math.max(nowMillis, eviction.atMillis()) + 1);
  }

  /**
   * A suspended job comes before waiting jobs of its own tier. It stays suspended while the job
   * that it made way for is still coming, which would only suspend it again; its CPUs are kept for
   * it all the same.
   *
   * @return those that were passed over as not yet to be resumed
   */
  private List<Job> resumeDownTo(long combinedTier, Predicate<Job> notYet) {
    Policy policy = in.eligibility().policy();
    List<Job> suspended = new ArrayList<>(jobs.evicted());
    suspended.removeIf(
        job ->
            job.state() != JobState.SUSPENDED
                || Preemption.combinedTier(policy, job) < combinedTier);
    suspended.sort(Comparator.comparingLong(job -> -Preemption.combinedTier(policy, job)));
    List<Job> passedOver = suspended.stream().filter(notYet).toList();
    suspended.removeIf(notYet);
    for (Job job : suspended) {
      long forJob = requireNonNull(job.presentRun().eviction()).forJob();
      boolean stillComing = in.plannedStarts().has(forJob);
      if (forJob != Run.Eviction.FOR_ADMINISTRATOR
          && resumptionsTried.add(job.id())
          && !mustStop()) {
        attempts.resume(job, !stillComing);
      }
    }
    return passedOver;
  }

  /**
   * Whether the job can neither start now nor get a planned start, so that trying it is a waste.
   */
  private boolean isHopeless(Candidate candidate) {
    return candidate.eligible().leastCpus() > in.cluster().spareCpus()
        && !candidate.eligible().partition().sizing().oversubscribes()
        && !mayPreempt(candidate)
        && !hasDepth(candidate);
  }

  /** Whether fewer jobs than the backfill depth have a planned start in the job's subqueue. */
  private boolean hasDepth(Candidate candidate) {
    return plannedBySubqueue.getOrDefault(candidate.eligible().subqueue(), 0)
        < in.backfill().depth();
  }

  /** A heterogeneous job does not, since room for one component would not start it. */
  private boolean mayPreempt(Candidate candidate) {
    return (candidate.eligible().combinedTier() > lowestPreemptible
            || !candidate.eligible().qos().preempts().isEmpty())
        && !candidate.job().spec().component().exists();
  }
}
