package dev.allot.engine.queue;

import static java.util.Objects.requireNonNull;

import dev.allot.engine.cluster.Cluster;
import dev.allot.engine.model.jobs.Job;
import dev.allot.engine.model.jobs.JobState;
import dev.allot.engine.model.jobs.Reason;
import dev.allot.engine.model.jobs.Run;
import dev.allot.engine.model.policy.Backfill;
import dev.allot.engine.model.policy.Policy;
import dev.allot.engine.placement.Shortfall;
import dev.allot.engine.priority.Priorities;
import dev.allot.engine.queue.eligibility.AssociationLimits;
import dev.allot.engine.queue.eligibility.Eligibility;
import dev.allot.engine.queue.eligibility.EligiblePartition;
import dev.allot.engine.queue.eligibility.QosLimits;
import dev.allot.engine.queue.planning.JobFitter;
import dev.allot.engine.queue.planning.PlannedStart;
import dev.allot.engine.queue.planning.Preemption;
import dev.allot.engine.queue.planning.ReservationCalendar;
import dev.allot.engine.queue.planning.StartPlanner;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * One walk down the queue, by standing and then by priority. A job starts if that delays no
 * promise. The first that cannot, up to the backfill depth, are promised their earliest start,
 * reckoned from time limits; so are jobs for which others give way, and the oldest (see {@link
 * StarvationGuard}).
 *
 * <p>A pass that has spent its budget makes no new promises and evicts no one. It only tries some
 * more jobs for a start (see {@link ScanPosition}).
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
      QosLimits quotas,
      AssociationLimits associationLimits,
      PlannedStarts plannedStarts,
      ScanPosition sweep,
      RescueLimiter rescues,
      Backfill backfill,
      long patienceMillis,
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

  /** Jobs that wait for a reservation get promises beyond the depth, but only so many. */
  private static final int RESERVED_DEPTH = 20;

  /** Ranking a class costs as much as looking at so many nodes. */
  private static final long CLASS_WORK = 10;

  /** The rest between two turns of the classes that not every pass looks at. */
  private static final long TURN_MILLIS = 250;

  private final Inputs in;
  private final JobsView jobsView;
  private final long nowMillis;
  private final WaitReasons.Builder waits = new WaitReasons.Builder();
  private final StartAttempts attempts;
  private final Map<String, Integer> plannedBySubqueue = new HashMap<>();
  private final Set<Long> resumptionsTried = new HashSet<>();

  /**
   * Jobs that are due a promise beyond the window, which is made once a lesser claim's turn comes.
   */
  private final List<Candidate> farOff = new ArrayList<>();

  private final long lowestPreemptible;
  private int classes;
  private int promisedPastReservations;
  private long wakeMillis;

  private SchedulingPass(Inputs in, JobsView jobsView, long nowMillis) {
    this.in = in;
    this.jobsView = jobsView;
    this.nowMillis = nowMillis;
    this.attempts = new StartAttempts(in, jobsView, waits, nowMillis);
    this.lowestPreemptible = Preemption.lowestPreemptible(in.eligibility().policy());
    this.wakeMillis =
        in.queue().isEmpty()
            ? Long.MAX_VALUE
            : new ReservationCalendar(in.eligibility().policy()).edgeAfter(nowMillis);
  }

  public static Result run(Inputs in, JobsView jobsView, long nowMillis) {
    SchedulingPass schedulingPass = new SchedulingPass(in, jobsView, nowMillis);
    schedulingPass.walk();
    for (PlannedStart plan : in.plannedStarts().all()) {
      // One for the very next moment waits for a run that is overdue, whose end will be an event.
      if (plan.startMillis() > nowMillis + 1) {
        schedulingPass.wakeMillis = Math.min(schedulingPass.wakeMillis, plan.startMillis());
      }
    }
    WaitReasons waits =
        schedulingPass.waits.build(in.plannedStarts().all(), in.plannedStarts().soonest());
    in.plannedStarts().endPass(schedulingPass.attempts.hasOutrunRanks());
    int changes = schedulingPass.attempts.changes();
    long wakeMillis =
        in.sweep()
            .endPass(
                !schedulingPass.mustStop(),
                changes > 0 ? nowMillis : schedulingPass.wakeMillis,
                nowMillis);
    return new Result(
        waits,
        changes,
        wakeMillis,
        schedulingPass.attempts.isSpent(),
        schedulingPass.attempts.work() + CLASS_WORK * schedulingPass.classes);
  }

  /** A job's promise after a pass, or else its earliest start behind all the promises made. */
  public static Optional<PlannedStart> forecast(
      Inputs in, JobsView jobsView, long jobId, long nowMillis) {
    SchedulingPass schedulingPass = new SchedulingPass(in, jobsView, nowMillis);
    schedulingPass.walk();
    Job job = jobsView.get(jobId);
    ClassQueue classQueue = new ClassQueue(JobClass.of(job));
    StartAttempts unspent = new StartAttempts(in, jobsView, schedulingPass.waits, nowMillis);
    long from = Math.max(nowMillis + 1, job.spec().timing().beginMillis());
    PlannedStart promised = in.plannedStarts().lift(job);
    Optional<PlannedStart> plan =
        promised != null && promised.soonest()
            ? Optional.of(promised)
            : classQueue.options(in.eligibility()).partitions().stream()
                .flatMap(
                    eligible ->
                        unspent
                            .plan(
                                Candidate.of(classQueue, eligible, job, in.priorities(), nowMillis),
                                from,
                                true,
                                false)
                            .stream())
                .min(Comparator.comparingLong(PlannedStart::startMillis));
    in.plannedStarts().endPass(false);
    return plan;
  }

  static boolean isOver(StartAttempts attempts) {
    return attempts.changes() >= MAX_CHANGES || attempts.isSpent() || attempts.hasOutrunRanks();
  }

  private boolean mustStop() {
    return attempts.changes() >= MAX_CHANGES || attempts.isExhausted() || attempts.hasOutrunRanks();
  }

  private void walk() {
    in.plannedStarts().matchInherited(in, jobsView);
    SortedMap<Long, List<Candidate>> byTier = new TreeMap<>(Comparator.reverseOrder());
    List<ClassQueue> lines = in.queue().takeTurn();
    classes = lines.size();
    waits.lookAt(lines, in.queue().crowdedOwners());
    if (in.queue().isOwedTurns()) {
      wakeMillis = Math.min(wakeMillis, nowMillis + TURN_MILLIS);
    }
    for (ClassQueue classQueue : lines) {
      Eligibility.Options options = classQueue.options(in.eligibility());
      if (options.partitions().isEmpty()) {
        waits.ruleOut(classQueue, options.refusal());
        continue;
      }
      Job head = classQueue.first();
      for (EligiblePartition eligible : options.partitions()) {
        Candidate candidate = Candidate.of(classQueue, eligible, head, in.priorities(), nowMillis);
        if (!attempts.isLimited(candidate)) {
          byTier.computeIfAbsent(eligible.combinedTier(), _ -> new ArrayList<>()).add(candidate);
        }
      }
      if (classQueue.isChoosy && JobFitter.choosyUntil(head) > nowMillis) {
        wakeMillis = Math.min(wakeMillis, JobFitter.choosyUntil(head));
      }
    }
    byTier.forEach(
        (combinedTier, candidateQueue) -> {
          promiseFarOff(Double.NEGATIVE_INFINITY);
          resumeDownTo(combinedTier);
          walk(candidateQueue);
        });
    resumeDownTo(Long.MIN_VALUE);
  }

  private void walk(List<Candidate> ofOneTier) {
    CandidateQueue candidateQueue =
        new CandidateQueue(Candidate::byPriority, in.priorities(), nowMillis);
    ofOneTier.forEach(candidateQueue::add);
    StarvationGuard starvationGuard = new StarvationGuard(in, attempts, ofOneTier, nowMillis);
    OverShareLimiter overShareLimiter = new OverShareLimiter(in, nowMillis);
    starvationGuard.rescue();
    while (!mustStop()) {
      Candidate next = candidateQueue.first();
      starvationGuard.ensure(next != null && hasDepth(next) ? next.job().id() : 0);
      if (next == null || attempts.hasOutrunRanks()) {
        return;
      }
      // The guard may have started this very job, and the one that follows it may rank lower.
      if (next.equals(candidateQueue.first())) {
        take(next, candidateQueue, overShareLimiter);
      }
    }
  }

  private void take(
      Candidate candidate, CandidateQueue candidateQueue, OverShareLimiter overShareLimiter) {
    if (isHopeless(candidate)) {
      candidateQueue.dropAll(this::isHopeless).forEach(overShareLimiter::noteNoRoom);
      return;
    }
    Optional<Reason> restrained = overShareLimiter.against(candidate);
    if (restrained.isPresent()) {
      waits.ruleOut(candidate.classQueue(), restrained.get());
      candidateQueue.dropFirst();
      return;
    }
    boolean sweeping = attempts.isSpent();
    if (sweeping
        && in.sweep().hasTried(candidate)
        && in.plannedStarts().former(candidate, true) == null) {
      candidateQueue.dropFirst();
      return;
    }
    promiseFarOff(candidate.claim());
    PlannedStart held = in.plannedStarts().lift(candidate.job());
    StartAttempts.Result result = attempts.start(candidate);
    if (result == StartAttempts.Result.STARTED) {
      return;
    }
    Optional<PlannedStart> plan =
        result == StartAttempts.Result.NO_ROOM ? promise(candidate, held) : Optional.empty();
    if (result == StartAttempts.Result.NO_ROOM && !waits.hasRuledOut(candidate.classQueue())) {
      overShareLimiter.noteNoRoom(candidate);
    }
    holdSooner(plan, held);
    if (plan.isPresent()) {
      candidateQueue.advance();
    } else {
      candidateQueue.dropFirst();
      if (sweeping) {
        in.sweep().noteTried(candidate);
      }
    }
  }

  /** The earliest start of a job that found no room, if it is entitled to one. */
  private Optional<PlannedStart> promise(Candidate candidate, @Nullable PlannedStart held) {
    boolean hasDepth = hasDepth(candidate);
    Shortfall lack = hasDepth ? attempts.lastLack() : null;
    if (attempts.isReservedAgainst(candidate)) {
      return promisedPastReservations++ < RESERVED_DEPTH
          ? attempts.plan(candidate, nowMillis + 1, true, true)
          : Optional.empty();
    }
    if (!hasDepth && !mayPreempt(candidate)) {
      return Optional.empty();
    }
    Optional<PlannedStart> plan =
        held != null && held.soonest() && held.eligible().equals(candidate.eligible())
            ? Optional.of(held)
            : attempts.plan(candidate, nowMillis + 1, true, false);
    if (mayPreempt(candidate)
        && !attempts.isSpent()
        && attempts.preempt(
            candidate, plan.map(PlannedStart::startMillis).orElse(StartPlanner.NO_TIME))) {
      plan = attempts.plan(candidate, nowMillis + 1, true, false);
    }
    if (lack != null) {
      waits.lacks(candidate, lack, plan.isPresent());
    }
    if (mayPreempt(candidate) && plan.filter(this::followsEvictions).isPresent()) {
      return plan;
    }
    if (hasDepth && plan.isPresent()) {
      plannedBySubqueue.merge(candidate.eligible().subqueue(), 1, Integer::sum);
      long window = in.backfill().windowSeconds() * 1000;
      if (window > 0 && plan.get().startMillis() - nowMillis > window) {
        farOff.add(candidate);
        return Optional.empty();
      }
    }
    return hasDepth ? plan : Optional.empty();
  }

  private void promiseFarOff(double againstClaim) {
    for (Iterator<Candidate> waiting = farOff.iterator(); waiting.hasNext(); ) {
      Candidate candidate = waiting.next();
      if (candidate.claim() > againstClaim) {
        waiting.remove();
        if (candidate.classQueue().jobs.contains(candidate.job())) {
          PlannedStart held = in.plannedStarts().lift(candidate.job());
          holdSooner(attempts.plan(candidate, nowMillis + 1, true, false), held);
        }
      }
    }
  }

  private void holdSooner(Optional<PlannedStart> plan, @Nullable PlannedStart held) {
    PlannedStart best =
        plan.filter(made -> held == null || made.startMillis() <= held.startMillis()).orElse(held);
    if (best != null) {
      in.plannedStarts().hold(best);
    }
  }

  /** What is freed by evictions is kept for the jobs above their victims, whatever the depth. */
  private boolean followsEvictions(PlannedStart plan) {
    return jobsView.evicted().stream()
        .map(job -> requireNonNull(job.presentRun().eviction()))
        .anyMatch(
            eviction ->
                eviction.forJob() == plan.job().id()
                    || plan.startMillis() <= Math.max(nowMillis, eviction.atMillis()) + 1);
  }

  /**
   * A suspended job comes before waiting jobs of its own standing. It stays suspended while the job
   * that it made way for is still coming, which would only suspend it again; its CPUs are kept for
   * it all the same.
   */
  private void resumeDownTo(long combinedTier) {
    Policy policy = in.eligibility().policy();
    List<Job> suspended = new ArrayList<>(jobsView.evicted());
    suspended.removeIf(
        job ->
            job.state() != JobState.SUSPENDED
                || Preemption.combinedTier(policy, job) < combinedTier);
    suspended.sort(Comparator.comparingLong(job -> -Preemption.combinedTier(policy, job)));
    for (Job job : suspended) {
      long forJob = requireNonNull(job.presentRun().eviction()).forJob();
      boolean stillComing = in.plannedStarts().has(forJob);
      if (forJob != Run.Eviction.FOR_ADMINISTRATOR
          && resumptionsTried.add(job.id())
          && !mustStop()) {
        attempts.resume(job, !stillComing);
      }
    }
  }

  private boolean isHopeless(Candidate candidate) {
    return candidate.eligible().leastCpus() > in.cluster().spareCpus()
        && !mayPreempt(candidate)
        && !hasDepth(candidate);
  }

  private boolean hasDepth(Candidate candidate) {
    return plannedBySubqueue.getOrDefault(candidate.eligible().subqueue(), 0)
        < in.backfill().depth();
  }

  private boolean mayPreempt(Candidate candidate) {
    return candidate.eligible().combinedTier() > lowestPreemptible;
  }
}
