package dev.allot.engine.queue;

import static java.util.Objects.requireNonNull;

import dev.allot.engine.cluster.Cluster;
import dev.allot.engine.jobs.Job;
import dev.allot.engine.jobs.JobState;
import dev.allot.engine.jobs.Reason;
import dev.allot.engine.jobs.Run;
import dev.allot.engine.placement.Shortfall;
import dev.allot.engine.planning.Calendar;
import dev.allot.engine.planning.Fitter;
import dev.allot.engine.planning.Plan;
import dev.allot.engine.planning.Planner;
import dev.allot.engine.planning.Preemption;
import dev.allot.engine.policy.Backfill;
import dev.allot.engine.policy.Policy;
import dev.allot.engine.priority.Priorities;
import dev.allot.engine.venues.Caps;
import dev.allot.engine.venues.Quotas;
import dev.allot.engine.venues.Venue;
import dev.allot.engine.venues.Venues;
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
 * Guard}).
 *
 * <p>A pass that has spent its budget makes no new promises and evicts no one. It only tries some
 * more jobs for a start (see {@link Sweep}).
 */
public final class Pass {
  /**
   * What a pass works on.
   *
   * @param startsPerRanking after so many starts it ends, for the next to have fresh ranks
   */
  public record Inputs(
      JobQueue queue,
      Cluster cluster,
      Venues venues,
      Quotas quotas,
      Caps caps,
      Promises promises,
      Sweep sweep,
      Rescues rescues,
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
  public record Result(Waits waits, int changes, long wakeMillis, boolean spent, long work) {}

  /** A batch stays small enough to commit quickly; the next pass follows at once. */
  public static final int MAX_CHANGES = 2000;

  /** Jobs that wait for a reservation get promises beyond the depth, but only so many. */
  private static final int RESERVED_DEPTH = 20;

  /** Ranking a class costs as much as looking at so many nodes. */
  private static final long CLASS_WORK = 10;

  /** The rest between two turns of the classes that not every pass looks at. */
  private static final long TURN_MILLIS = 250;

  private final Inputs in;
  private final Desk desk;
  private final long nowMillis;
  private final Waits.Builder waits = new Waits.Builder();
  private final Attempts attempts;
  private final Map<String, Integer> promisedByLane = new HashMap<>();
  private final Set<Long> resumptionsTried = new HashSet<>();

  /**
   * Jobs that are due a promise beyond the window, which is made once a lesser claim's turn comes.
   */
  private final List<Turn> farOff = new ArrayList<>();

  private final long lowestPreemptible;
  private int classes;
  private int promisedPastReservations;
  private long wakeMillis;

  private Pass(Inputs in, Desk desk, long nowMillis) {
    this.in = in;
    this.desk = desk;
    this.nowMillis = nowMillis;
    this.attempts = new Attempts(in, desk, waits, nowMillis);
    this.lowestPreemptible = Preemption.lowestPreemptible(in.venues().policy());
    this.wakeMillis =
        in.queue().isEmpty()
            ? Long.MAX_VALUE
            : new Calendar(in.venues().policy()).edgeAfter(nowMillis);
  }

  public static Result run(Inputs in, Desk desk, long nowMillis) {
    Pass pass = new Pass(in, desk, nowMillis);
    pass.walk();
    for (Plan plan : in.promises().all()) {
      // One for the very next moment waits for a run that is overdue, whose end will be an event.
      if (plan.startMillis() > nowMillis + 1) {
        pass.wakeMillis = Math.min(pass.wakeMillis, plan.startMillis());
      }
    }
    Waits waits = pass.waits.build(in.promises().all(), in.promises().soonest());
    in.promises().endPass(pass.attempts.hasOutrunRanks());
    int changes = pass.attempts.changes();
    long wakeMillis =
        in.sweep().endPass(!pass.mustStop(), changes > 0 ? nowMillis : pass.wakeMillis, nowMillis);
    return new Result(
        waits,
        changes,
        wakeMillis,
        pass.attempts.isSpent(),
        pass.attempts.work() + CLASS_WORK * pass.classes);
  }

  /** A job's promise after a pass, or else its earliest start behind all the promises made. */
  public static Optional<Plan> forecast(Inputs in, Desk desk, long jobId, long nowMillis) {
    Pass pass = new Pass(in, desk, nowMillis);
    pass.walk();
    Job job = desk.get(jobId);
    Line line = new Line(JobClass.of(job));
    Attempts unspent = new Attempts(in, desk, pass.waits, nowMillis);
    long from = Math.max(nowMillis + 1, job.spec().timing().beginMillis());
    Plan promised = in.promises().lift(job);
    Optional<Plan> plan =
        promised != null && promised.soonest()
            ? Optional.of(promised)
            : line.options(in.venues()).venues().stream()
                .flatMap(
                    venue ->
                        unspent
                            .plan(
                                Turn.of(line, venue, job, in.priorities(), nowMillis),
                                from,
                                true,
                                false)
                            .stream())
                .min(Comparator.comparingLong(Plan::startMillis));
    in.promises().endPass(false);
    return plan;
  }

  static boolean isOver(Attempts attempts) {
    return attempts.changes() >= MAX_CHANGES || attempts.isSpent() || attempts.hasOutrunRanks();
  }

  private boolean mustStop() {
    return attempts.changes() >= MAX_CHANGES || attempts.isExhausted() || attempts.hasOutrunRanks();
  }

  private void walk() {
    in.promises().matchInherited(in, desk);
    SortedMap<Long, List<Turn>> byStanding = new TreeMap<>(Comparator.reverseOrder());
    List<Line> lines = in.queue().takeTurn();
    classes = lines.size();
    waits.lookAt(lines, in.queue().crowdedOwners());
    if (in.queue().isOwedTurns()) {
      wakeMillis = Math.min(wakeMillis, nowMillis + TURN_MILLIS);
    }
    for (Line line : lines) {
      Venues.Options options = line.options(in.venues());
      if (options.venues().isEmpty()) {
        waits.ruleOut(line, options.refusal());
        continue;
      }
      Job head = line.first();
      for (Venue venue : options.venues()) {
        Turn turn = Turn.of(line, venue, head, in.priorities(), nowMillis);
        if (!attempts.isLimited(turn)) {
          byStanding.computeIfAbsent(venue.standing(), _ -> new ArrayList<>()).add(turn);
        }
      }
      if (line.isChoosy && Fitter.choosyUntil(head) > nowMillis) {
        wakeMillis = Math.min(wakeMillis, Fitter.choosyUntil(head));
      }
    }
    byStanding.forEach(
        (standing, turns) -> {
          promiseFarOff(Double.NEGATIVE_INFINITY);
          resumeDownTo(standing);
          walk(turns);
        });
    resumeDownTo(Long.MIN_VALUE);
  }

  private void walk(List<Turn> ofOneStanding) {
    Turns turns = new Turns(Turn::byPriority, in.priorities(), nowMillis);
    ofOneStanding.forEach(turns::add);
    Guard guard = new Guard(in, attempts, ofOneStanding, nowMillis);
    Restraint restraint = new Restraint(in, nowMillis);
    guard.rescue();
    while (!mustStop()) {
      Turn next = turns.first();
      guard.ensure(next != null && hasDepth(next) ? next.job().id() : 0);
      if (next == null || attempts.hasOutrunRanks()) {
        return;
      }
      // The guard may have started this very job, and the one that follows it may rank lower.
      if (next.equals(turns.first())) {
        take(next, turns, restraint);
      }
    }
  }

  private void take(Turn turn, Turns turns, Restraint restraint) {
    if (isHopeless(turn)) {
      turns.dropAll(this::isHopeless).forEach(restraint::noteNoRoom);
      return;
    }
    Optional<Reason> restrained = restraint.against(turn);
    if (restrained.isPresent()) {
      waits.ruleOut(turn.line(), restrained.get());
      turns.dropFirst();
      return;
    }
    boolean sweeping = attempts.isSpent();
    if (sweeping && in.sweep().hasTried(turn) && in.promises().former(turn, true) == null) {
      turns.dropFirst();
      return;
    }
    promiseFarOff(turn.claim());
    Plan held = in.promises().lift(turn.job());
    Attempts.Result result = attempts.start(turn);
    if (result == Attempts.Result.STARTED) {
      return;
    }
    Optional<Plan> plan =
        result == Attempts.Result.NO_ROOM ? promise(turn, held) : Optional.empty();
    if (result == Attempts.Result.NO_ROOM && !waits.hasRuledOut(turn.line())) {
      restraint.noteNoRoom(turn);
    }
    holdSooner(plan, held);
    if (plan.isPresent()) {
      turns.advance();
    } else {
      turns.dropFirst();
      if (sweeping) {
        in.sweep().noteTried(turn);
      }
    }
  }

  /** The earliest start of a job that found no room, if it is entitled to one. */
  private Optional<Plan> promise(Turn turn, @Nullable Plan held) {
    boolean hasDepth = hasDepth(turn);
    Shortfall lack = hasDepth ? attempts.lastLack() : null;
    if (attempts.isReservedAgainst(turn)) {
      return promisedPastReservations++ < RESERVED_DEPTH
          ? attempts.plan(turn, nowMillis + 1, true, true)
          : Optional.empty();
    }
    if (!hasDepth && !mayPreempt(turn)) {
      return Optional.empty();
    }
    Optional<Plan> plan =
        held != null && held.soonest() && held.venue().equals(turn.venue())
            ? Optional.of(held)
            : attempts.plan(turn, nowMillis + 1, true, false);
    if (mayPreempt(turn)
        && !attempts.isSpent()
        && attempts.preempt(turn, plan.map(Plan::startMillis).orElse(Planner.NO_TIME))) {
      plan = attempts.plan(turn, nowMillis + 1, true, false);
    }
    if (lack != null) {
      waits.lacks(turn, lack, plan.isPresent());
    }
    if (mayPreempt(turn) && plan.filter(this::followsEvictions).isPresent()) {
      return plan;
    }
    if (hasDepth && plan.isPresent()) {
      promisedByLane.merge(turn.venue().lane(), 1, Integer::sum);
      long window = in.backfill().windowSeconds() * 1000;
      if (window > 0 && plan.get().startMillis() - nowMillis > window) {
        farOff.add(turn);
        return Optional.empty();
      }
    }
    return hasDepth ? plan : Optional.empty();
  }

  private void promiseFarOff(double againstClaim) {
    for (Iterator<Turn> waiting = farOff.iterator(); waiting.hasNext(); ) {
      Turn turn = waiting.next();
      if (turn.claim() > againstClaim) {
        waiting.remove();
        if (turn.line().jobs.contains(turn.job())) {
          Plan held = in.promises().lift(turn.job());
          holdSooner(attempts.plan(turn, nowMillis + 1, true, false), held);
        }
      }
    }
  }

  private void holdSooner(Optional<Plan> plan, @Nullable Plan held) {
    Plan best =
        plan.filter(made -> held == null || made.startMillis() <= held.startMillis()).orElse(held);
    if (best != null) {
      in.promises().hold(best);
    }
  }

  /** What is freed by evictions is kept for the jobs above their victims, whatever the depth. */
  private boolean followsEvictions(Plan plan) {
    return desk.evicted().stream()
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
  private void resumeDownTo(long standing) {
    Policy policy = in.venues().policy();
    List<Job> suspended = new ArrayList<>(desk.evicted());
    suspended.removeIf(
        job -> job.state() != JobState.SUSPENDED || Preemption.standing(policy, job) < standing);
    suspended.sort(Comparator.comparingLong(job -> -Preemption.standing(policy, job)));
    for (Job job : suspended) {
      long forJob = requireNonNull(job.presentRun().eviction()).forJob();
      boolean stillComing = in.promises().has(forJob);
      if (forJob != Run.Eviction.FOR_ADMINISTRATOR
          && resumptionsTried.add(job.id())
          && !mustStop()) {
        attempts.resume(job, !stillComing);
      }
    }
  }

  private boolean isHopeless(Turn turn) {
    return turn.venue().leastCpus() > in.cluster().spareCpus()
        && !mayPreempt(turn)
        && !hasDepth(turn);
  }

  private boolean hasDepth(Turn turn) {
    return promisedByLane.getOrDefault(turn.venue().lane(), 0) < in.backfill().depth();
  }

  private boolean mayPreempt(Turn turn) {
    return turn.venue().standing() > lowestPreemptible;
  }
}
