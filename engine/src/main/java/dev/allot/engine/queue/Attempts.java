package dev.allot.engine.queue;

import dev.allot.engine.accounts.Seat;
import dev.allot.engine.cluster.Booking;
import dev.allot.engine.jobs.ArrayProgress;
import dev.allot.engine.jobs.Job;
import dev.allot.engine.jobs.JobSpec;
import dev.allot.engine.jobs.Reason;
import dev.allot.engine.jobs.Run;
import dev.allot.engine.placement.Shortfall;
import dev.allot.engine.planning.Calendar;
import dev.allot.engine.planning.Fitter;
import dev.allot.engine.planning.Plan;
import dev.allot.engine.planning.Planner;
import dev.allot.engine.planning.Preemption;
import dev.allot.engine.policy.Qos;
import dev.allot.engine.policy.Reservation;
import dev.allot.engine.resources.Request;
import dev.allot.engine.resources.Resources;
import dev.allot.engine.resources.Share;
import dev.allot.engine.spread.Shape;
import dev.allot.engine.venues.Obstacle;
import dev.allot.engine.venues.Quotas;
import dev.allot.engine.venues.Venue;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** What a pass can do for one job: start it, promise it a start, or clear the way for it. */
final class Attempts {
  /** How an attempt to start went. */
  enum Result {
    STARTED,
    /** It needs other jobs to end. */
    NO_ROOM,
    /** A limit holds it back, so it keeps nothing from other jobs. */
    LIMITED
  }

  /** A job that a reservation keeps out is looked after for a fortnight ahead. */
  private static final long RESERVED_AHEAD_MILLIS = 15 * 24 * 3600 * 1000L;

  private static final long AHEAD_MILLIS = 100 * JobSpec.HORIZON_SECONDS * 1000;

  private final Pass.Inputs in;
  private final Desk desk;
  private final long nowMillis;
  private final Calendar calendar;
  private final Fitter fitter;
  private final Planner planner;
  private final Promises promises;
  private final Waits.Builder waits;
  private Supplier<Shortfall> lastLack = () -> new Shortfall(Shortfall.NODES, 1, 0, false);
  private int changes;
  private int starts;
  private boolean hasEvicted;

  Attempts(Pass.Inputs in, Desk desk, Waits.Builder waits, long nowMillis) {
    this.in = in;
    this.desk = desk;
    this.waits = waits;
    this.nowMillis = nowMillis;
    this.calendar = new Calendar(in.venues().policy());
    this.fitter = new Fitter(in.cluster(), calendar, nowMillis);
    this.planner = new Planner(in.cluster(), calendar, fitter);
    this.promises = in.promises();
  }

  /** How many jobs have been started, resumed or evicted. */
  int changes() {
    return changes;
  }

  long work() {
    return fitter.work();
  }

  /**
   * A pass that has spent its budget goes on with the ranks it has: the next would cost as much.
   */
  boolean hasOutrunRanks() {
    return starts >= in.startsPerRanking() && !isSpent();
  }

  boolean isSpent() {
    return fitter.isSpent();
  }

  /** Without the budget to promise what evictions have freed, no other job may be given it. */
  boolean isExhausted() {
    return hasEvicted ? fitter.isSpent() : fitter.isExhausted();
  }

  /** Whether the job's array, QOS or account allows no more for now. Notes the reason if so. */
  boolean isLimited(Turn turn) {
    Job job = turn.job();
    ArrayProgress array = turn.line().arrayId == 0 ? null : desk.get(job.arrayId()).array();
    if (array != null && array.isAtThrottle()) {
      String message =
          "Its array may run %d at a time. It waits for one to end.".formatted(array.throttle());
      waits.ruleOut(turn.line(), new Reason("JobArrayTaskLimit", message));
      return true;
    }
    if (!turn.venue().hasQosLimits() && !in.caps().exist()) {
      return false;
    }
    Resources least = turn.venue().least();
    Optional<Obstacle> limit =
        in.quotas()
            .exceeded(turn.venue().qos(), job.spec(), least, least)
            .or(() -> in.caps().exceeded(job.spec(), _ -> least));
    limit.ifPresent(obstacle -> waits.ruleOut(turn.line(), obstacle.reason()));
    return limit.isPresent();
  }

  /** Whether a reservation would keep the job out even of idle nodes. Notes the reason if so. */
  boolean isReservedAgainst(Turn turn) {
    Optional<Reason> reason = fitter.reservedAgainst(turn.job().spec(), turn.venue());
    reason.ifPresent(why -> waits.ruleOut(turn.line(), why));
    return reason.isPresent();
  }

  /** Starts the job if that delays no promise. Its own promise must have been lifted. */
  Result start(Turn turn) {
    if (isLimited(turn)) {
      return Result.LIMITED;
    }
    Request request = turn.job().spec().request();
    List<Shape> shapes = turn.venue().shapes();
    Result result = start(turn, request, shapes);
    if (result == Result.LIMITED && shapes.size() > 1) {
      // A limit on nodes or memory must not hold a job back for having been spread. Nor may the job
      // then be promised the wider shape, which it could not take.
      return start(turn, request, shapes.subList(0, 1)) == Result.STARTED
          ? Result.STARTED
          : Result.LIMITED;
    }
    return result == Result.LIMITED && request.maxNodes() > request.nodes()
        ? start(turn, widestWithinLimits(turn, request, shapes), shapes)
        : result;
  }

  /** A range of nodes with its top cut to what the limits leave, or else to its least. */
  private Request widestWithinLimits(Turn turn, Request request, List<Shape> shapes) {
    long length = turn.job().spec().shortestMillis();
    int low = request.nodes();
    for (int high = Math.min(request.maxNodes() - 1, turn.venue().slots().size()); low < high; ) {
      int middle = (low + high + 1) / 2;
      Fitter.Fit fit =
          fitter.fit(
              turn.job(),
              request.withNodes(request.nodes(), middle),
              turn.venue(),
              shapes,
              nowMillis,
              length);
      if (fit.found() && overLimit(turn, fit.shares(), nowMillis + length).isEmpty()) {
        low = middle;
      } else {
        high = middle - 1;
      }
    }
    return request.withNodes(request.nodes(), low > request.nodes() ? low : 0);
  }

  /** What the latest job that found no room lacked. Ask before anything else is booked. */
  Shortfall lastLack() {
    return lastLack.get();
  }

  /** The job's earliest start from a future time on. It is not yet booked. */
  Optional<Plan> plan(Turn turn, long fromMillis, boolean soonest, boolean reservedAgainst) {
    Job job = turn.job();
    long before = fromMillis + (reservedAgainst ? RESERVED_AHEAD_MILLIS : AHEAD_MILLIS);
    Optional<Plan> plan =
        planner
            .earliest(job, turn.venue(), fromMillis, before, promises.former(turn, soonest))
            .map(booking -> new Plan(job, turn.venue(), booking, soonest));
    plan.ifPresent(promises::remember);
    return plan;
  }

  /** Has runs of lower standing give way if that starts the job before this time. */
  boolean preempt(Turn turn, long beforeMillis) {
    List<Job> victims =
        new Preemption(in.cluster(), calendar.policy(), fitter, nowMillis)
            .victims(
                turn.job(),
                turn.venue(),
                desk.onNodes(),
                beforeMillis,
                booking ->
                    overLimit(turn, booking.shares(), booking.window().toMillis()).isEmpty());
    victims.forEach(desk::evict);
    changes += victims.size();
    hasEvicted |= !victims.isEmpty();
    return !victims.isEmpty();
  }

  /** Resumes a suspended job, or keeps its CPUs for it from when they are free. */
  void resume(Job job, boolean mayNow) {
    Run run = job.presentRun();
    long left = Math.max(1, JobSpec.plannedMillis(run.limitSeconds()) - run.runMillis(nowMillis));
    Booking cpus = Booking.cpusOf(run, fitter.window(nowMillis, left));
    if (mayNow && fitter.isFree(cpus)) {
      desk.resume(job);
      changes++;
    } else {
      planner.earliest(cpus, nowMillis + 1, left).ifPresent(promises::hold);
    }
  }

  private Result start(Turn turn, Request request, List<Shape> shapes) {
    Job job = turn.job();
    long shortest = job.spec().shortestMillis();
    long longest = Math.max(shortest, longestMillis(job.spec(), turn.venue()));
    long length = longest;
    Fitter.Fit fit = fitter.fit(job, request, turn.venue(), shapes, nowMillis, longest);
    Plan promise = promises.former(turn, true);
    if (fit.found()
        && promise != null
        && in.backfill().depth() > 1
        && request.maxNodes() == 0
        && request.equals(job.spec().request())
        && shapes.size() == turn.venue().shapes().size()) {

      Fitter.Fit promised = fitter.asPromised(promise, longest);
      fit = promised.found() ? promised : fit;
    }
    if (!fit.found() && shortest < longest) {
      fit = fitter.fit(job, request, turn.venue(), shapes, nowMillis, shortest);
      length = fit.found() ? stretch(job.spec(), fit.shares(), shortest, longest) : 0;
    }
    if (!fit.found()) {
      lastLack = fit.lack();
      return Result.NO_ROOM;
    }
    Optional<Obstacle> limit = overLimit(turn, fit.shares(), nowMillis + length);
    if (limit.isPresent()) {
      waits.ruleOut(turn.line(), limit.get().reason());
      return Result.LIMITED;
    }
    boolean uncut = length == JobSpec.plannedMillis(job.spec().limitSeconds());
    long seconds = uncut ? job.spec().limitSeconds() : length / 1000;
    desk.start(job, Run.placed(turn.venue().partition().name(), fit.shares(), seconds, nowMillis));
    changes++;
    starts++;
    return Result.STARTED;
  }

  /** The job's limit, cut to what its partition, QOS, account, deadline and reservation leave. */
  private long longestMillis(JobSpec spec, Venue venue) {
    long seconds = JobSpec.plannedMillis(spec.limitSeconds()) / 1000;
    seconds = within(within(seconds, venue.partition().maxSeconds()), venue.qos().maxSeconds());
    Seat member = venue.member();
    seconds = within(seconds, member == null ? 0 : member.terms().maxSeconds());
    if (spec.timing().deadlineMillis() > 0) {
      seconds = Math.min(seconds, (spec.timing().deadlineMillis() - nowMillis) / 1000);
    }
    Optional<Reservation.Span> own = calendar.own(spec, nowMillis);
    return 1000
        * (own.isPresent()
            ? Math.min(seconds, (own.get().toMillis() - nowMillis) / 1000)
            : seconds);
  }

  private static long within(long seconds, long most) {
    return most == 0 ? seconds : Math.min(seconds, most);
  }

  /** The longest whole number of seconds for which the shares stay free. */
  private long stretch(JobSpec spec, List<Share> shares, long shortest, long longest) {
    long low = shortest / 1000;
    for (long high = longest / 1000; low < high; ) {
      long middle = (low + high + 1) / 2;
      if (fitter.admits(
          spec,
          new Booking(
              fitter.window(nowMillis, middle * 1000), shares, spec.request().licences()))) {
        low = middle;
      } else {
        high = middle - 1;
      }
    }
    return low * 1000;
  }

  /** Promised jobs count too, or this job could use up the quota that one of them will need. */
  private Optional<Obstacle> overLimit(Turn turn, List<Share> shares, long endMillis) {
    Qos qos = turn.venue().qos();
    JobSpec spec = turn.job().spec();
    Optional<Obstacle> capped = in.caps().exceeded(spec, shares);
    if (capped.isPresent() || !qos.hasLimits()) {
      return capped;
    }
    Resources forUser = Quotas.footprint(shares);
    Resources forAccount = forUser;
    for (Plan plan : promises.all()) {
      JobSpec other = plan.job().spec();
      if (other.qos().equals(qos.name()) && plan.startMillis() < endMillis) {
        Resources promised = Quotas.footprint(plan.booking().shares());
        forUser = other.owner().equals(spec.owner()) ? forUser.plus(promised) : forUser;
        forAccount =
            other.account().equals(spec.account()) ? forAccount.plus(promised) : forAccount;
      }
    }
    Optional<Obstacle> alone = Quotas.obstacle(qos, shares);
    return alone.isPresent() ? alone : in.quotas().exceeded(qos, spec, forUser, forAccount);
  }
}
