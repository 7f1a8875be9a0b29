package dev.allot.engine.queue;

import dev.allot.engine.cluster.Booking;
import dev.allot.engine.model.jobs.ArrayProgress;
import dev.allot.engine.model.jobs.Component;
import dev.allot.engine.model.jobs.Job;
import dev.allot.engine.model.jobs.JobSpec;
import dev.allot.engine.model.jobs.JobState;
import dev.allot.engine.model.jobs.Reason;
import dev.allot.engine.model.jobs.Run;
import dev.allot.engine.model.policy.Partition;
import dev.allot.engine.model.policy.Reservation;
import dev.allot.engine.model.resources.NodeAllocation;
import dev.allot.engine.model.resources.Request;
import dev.allot.engine.placement.spread.SpreadOption;
import dev.allot.engine.priority.fairshare.Price;
import dev.allot.engine.queue.eligibility.EligiblePartition;
import dev.allot.engine.queue.eligibility.Footprint;
import dev.allot.engine.queue.eligibility.Limit;
import dev.allot.engine.queue.eligibility.Obstacle;
import dev.allot.engine.queue.planning.JobFitter;
import dev.allot.engine.queue.planning.ObstructionFinder;
import dev.allot.engine.queue.planning.PlannedStart;
import dev.allot.engine.queue.planning.Preemption;
import dev.allot.engine.queue.planning.ReservationCalendar;
import dev.allot.engine.queue.planning.StartPlanner;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/**
 * The things that a pass can do for one candidate: start it now, find its earliest start, or
 * preempt other jobs for it.
 */
final class StartAttempts {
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

  private static final Reason KEPT =
      new Reason(
          "Priority", "What is free is kept for other jobs, and it does not fit into a gap.");

  private final SchedulingPass.Inputs in;
  private final JobsView jobs;
  private final long nowMillis;
  private final ReservationCalendar calendar;
  private final JobFitter fitter;
  private final StartPlanner planner;
  private final PlannedStarts plannedStarts;
  private final WaitReasons.Builder waits;
  private final ObstructionFinder obstructions;
  private int changes;
  private int starts;
  private boolean hasEvicted;

  StartAttempts(
      SchedulingPass.Inputs in, JobsView jobs, WaitReasons.Builder waits, long nowMillis) {
    this.in = in;
    this.jobs = jobs;
    this.waits = waits;
    this.nowMillis = nowMillis;
    this.calendar = new ReservationCalendar(in.eligibility().policy());
    this.fitter = new JobFitter(in.cluster(), calendar, nowMillis);
    this.obstructions = new ObstructionFinder(in.cluster(), calendar, nowMillis);
    this.planner = new StartPlanner(in.cluster(), calendar, fitter);
    this.plannedStarts = in.plannedStarts();
  }

  /** How many jobs have been started, resumed or evicted. */
  int changes() {
    return changes;
  }

  long work() {
    return fitter.work() + obstructions.work();
  }

  /**
   * A pass that has spent its budget goes on with the ranks it has: the next would cost as much.
   */
  boolean needsFreshRanks() {
    return starts >= in.startsPerRanking() && !isSpent();
  }

  boolean isSpent() {
    return fitter.isSpent();
  }

  /** Without the budget to book what evictions have freed, no other job may be given it. */
  boolean isExhausted() {
    return hasEvicted ? fitter.isSpent() : fitter.isExhausted();
  }

  /** Whether the job's array, QOS or account allows no more for now. Notes the reason if so. */
  boolean isLimited(Candidate candidate) {
    Job job = candidate.job();
    ArrayProgress array =
        candidate.classQueue().arrayId == 0 ? null : jobs.get(job.arrayId()).array();
    if (array != null && array.isAtThrottle()) {
      String message =
          "Its array may run %d at a time. It waits for one to end.".formatted(array.throttle());
      waits.ruleOut(candidate, WaitReasons.Bar.LIMIT, new Reason("JobArrayTaskLimit", message));
      return true;
    }
    if (!candidate.eligible().hasLimits()) {
      return false;
    }
    Optional<Obstacle> limit =
        QueueInspection.limit(in, job.spec(), candidate.eligible(), candidate.eligible().least());
    limit.ifPresent(obstacle -> waits.ruleOut(candidate, WaitReasons.Bar.LIMIT, obstacle.reason()));
    return limit.isPresent();
  }

  /**
   * Whether reservations would keep the job out even of idle nodes. Notes their part in its wait,
   * if they have one.
   */
  boolean isReservedAgainst(Candidate candidate) {
    Job job = candidate.job();
    if (fitter.isReservedAgainst(job.spec(), candidate.eligible())) {
      Reason reason = obstructions.closedOut(job.spec(), candidate.eligible());
      waits.ruleOut(candidate, WaitReasons.Bar.RESERVATION, reason);
      return true;
    }
    obstructions
        .keptOff(job, candidate.eligible())
        .ifPresent(why -> waits.note(candidate, WaitReasons.Bar.RESERVATION, why));
    return false;
  }

  /**
   * Starts the job if that delays no planned start. Its own planned start must have been lifted.
   */
  Result start(Candidate candidate) {
    if (isLimited(candidate)) {
      return Result.LIMITED;
    }
    int components = candidate.job().spec().component().count();
    if (components > 0) {
      Result together =
          new ComponentStarts(candidate, in, jobs, this, fitter, nowMillis).start(candidate, waits);
      changes += together == Result.STARTED ? components : 0;
      starts += together == Result.STARTED ? components : 0;
      return together;
    }
    Request request = candidate.job().spec().request();
    List<SpreadOption> shapes = candidate.eligible().shapes();
    Result result = start(candidate, request, shapes);
    if (result == Result.LIMITED && shapes.size() > 1) {
      // A limit on nodes or memory must not hold a job back for having been spread. Nor may the job
      // then be planned in the wider shape, which it could not take.
      return start(candidate, request, shapes.subList(0, 1)) == Result.STARTED
          ? Result.STARTED
          : Result.LIMITED;
    }
    return result == Result.LIMITED && request.maxNodes() > request.nodes()
        ? start(candidate, widestWithinLimits(candidate, request, shapes), shapes)
        : result;
  }

  /** A range of nodes with its top cut to what the limits leave, or else to its least. */
  private Request widestWithinLimits(
      Candidate candidate, Request request, List<SpreadOption> shapes) {
    long length = candidate.job().spec().shortestMillis();
    int low = request.nodes();
    for (int high = Math.min(request.maxNodes() - 1, candidate.eligible().bookedNodes().size());
        low < high; ) {
      int middle = (low + high + 1) / 2;
      JobFitter.Fit fit =
          fitter.fit(
              candidate.job(),
              request.withNodes(request.nodes(), middle),
              candidate.eligible(),
              shapes,
              nowMillis,
              length);
      if (fit.found() && overLimit(candidate, fit.parts(), length).isEmpty()) {
        low = middle;
      } else {
        high = middle - 1;
      }
    }
    return request.withNodes(request.nodes(), low > request.nodes() ? low : 0);
  }

  /**
   * Notes what the running jobs leave lacking for a job that found no room. That is nothing if only
   * what is kept for other waiting jobs is in its way.
   */
  void noteLack(Candidate candidate, boolean planned) {
    JobFitter.Fit room = obstructions.room(candidate.job(), candidate.eligible());
    if (!room.found()) {
      waits.lacks(candidate, room.lack().get(), planned);
    }
  }

  /** The job's earliest start from the next moment on. It is not yet booked. */
  Optional<PlannedStart> earliest(Candidate candidate) {
    return plan(candidate, nowMillis + 1, true, false);
  }

  /**
   * The job's earliest start from a future time on. It is not yet booked.
   *
   * @param soonest false if the time only guards the job against waiting too long
   * @param reservedAgainst whether a reservation keeps the job out, which shortens the search
   */
  Optional<PlannedStart> plan(
      Candidate candidate, long fromMillis, boolean soonest, boolean reservedAgainst) {
    Job job = candidate.job();
    long before = fromMillis + (reservedAgainst ? RESERVED_AHEAD_MILLIS : AHEAD_MILLIS);
    Optional<PlannedStart> plan =
        job.spec().component().exists()
            ? new ComponentStarts(candidate, in, jobs, this, fitter, nowMillis)
                .plan(candidate, fromMillis, before, soonest)
            : planner
                .earliest(
                    job,
                    candidate.eligible(),
                    fromMillis,
                    before,
                    plannedStarts.former(candidate, soonest))
                .map(booking -> new PlannedStart(job, candidate.eligible(), booking, soonest));
    plan.ifPresent(plannedStarts::remember);
    return plan;
  }

  /** Has runs of lower tier give way if that starts the job before this time. */
  boolean preempt(Candidate candidate, long beforeMillis) {
    List<Job> victims =
        new Preemption(in.cluster(), calendar.policy(), fitter, nowMillis)
            .victims(
                candidate.job(),
                candidate.eligible(),
                jobs.onNodes(),
                beforeMillis,
                booking ->
                    overLimit(
                            candidate.job().spec(),
                            candidate.eligible(),
                            booking.parts(),
                            booking.window().toMillis(),
                            candidate.job().spec().shortestMillis())
                        .isEmpty());
    victims.forEach(jobs::evict);
    changes += victims.size();
    hasEvicted |= !victims.isEmpty();
    return !victims.isEmpty();
  }

  /**
   * Resumes a suspended job with its other components, or keeps its CPUs for it from when they are
   * free.
   */
  void resume(Job job, boolean mayNow) {
    Component component = job.spec().component();
    List<Job> together =
        (component.exists() ? component.ids() : List.of(job.id()))
            .stream()
                .map(jobs::find)
                .filter(Objects::nonNull)
                .filter(one -> one.state() == JobState.SUSPENDED)
                .toList();
    if (mayNow && together.stream().allMatch(one -> fitter.isFree(cpusOf(one)))) {
      together.forEach(jobs::resume);
      changes += together.size();
    } else {
      planner.earliest(cpusOf(job), nowMillis + 1, leftMillis(job)).ifPresent(plannedStarts::hold);
    }
  }

  private Booking cpusOf(Job suspended) {
    return Booking.cpusOf(suspended.presentRun(), fitter.window(nowMillis, leftMillis(suspended)));
  }

  private long leftMillis(Job job) {
    Run run = job.presentRun();
    return Math.max(1, JobSpec.plannedMillis(run.limitSeconds()) - run.runMillis(nowMillis));
  }

  private Result start(Candidate candidate, Request request, List<SpreadOption> shapes) {
    Job job = candidate.job();
    long shortest = job.spec().shortestMillis();
    long longest = Math.max(shortest, longestMillis(job.spec(), candidate.eligible()));
    long length = longest;
    JobFitter.Fit fit = fitter.fit(job, request, candidate.eligible(), shapes, nowMillis, longest);
    PlannedStart plan = plannedStarts.former(candidate, true);
    if (fit.found()
        && plan != null
        && in.backfill().depth() > 1
        && request.maxNodes() == 0
        && request.equals(job.spec().request())
        && shapes.size() == candidate.eligible().shapes().size()) {

      JobFitter.Fit planned = fitter.asPlanned(plan, longest);
      fit = planned.found() ? planned : fit;
    }
    if (!fit.found() && shortest < longest) {
      fit = fitter.fit(job, request, candidate.eligible(), shapes, nowMillis, shortest);
      length =
          fit.found()
              ? stretch(
                  job.spec(), candidate.eligible().partition(), fit.parts(), shortest, longest)
              : 0;
    }
    if (!fit.found()) {
      noteWhatElse(candidate);
      return Result.NO_ROOM;
    }
    if (shortest < length) {
      // The parts may be larger than the least that the job asks for, and so use up a budget
      // sooner.
      length =
          Math.clamp(
              1000
                  * Math.min(
                      length / 1000,
                      in.limits()
                          .longestSeconds(
                              candidate.eligible().limits(),
                              footprint(job.spec(), candidate.eligible(), fit.parts()))),
              shortest,
              length);
    }
    Optional<Obstacle> limit = overLimit(candidate, fit.parts(), length);
    if (limit.isPresent()) {
      waits.ruleOut(candidate, WaitReasons.Bar.LIMIT, limit.get().reason());
      return Result.LIMITED;
    }
    boolean uncut = length == JobSpec.plannedMillis(job.spec().limitSeconds());
    long seconds = uncut ? job.spec().limitSeconds() : length / 1000;
    Job started = jobs.start(job, run(job.spec(), candidate.eligible(), fit.parts(), seconds));
    in.guesses().started(started, candidate.eligible().base(), in.priorities());
    changes++;
    starts++;
    return Result.STARTED;
  }

  /**
   * For a job that found no room, notes what would keep it from starting on nodes that are idle, so
   * that it is not told that they are busy.
   */
  private void noteWhatElse(Candidate candidate) {
    Job job = candidate.job();
    obstructions
        .licences(job.spec(), candidate.eligible().partition())
        .ifPresent(why -> waits.note(candidate, WaitReasons.Bar.LICENCE, why));
    boolean hasChoice = job.spec().partitions().size() > 1;
    boolean hasLimits = candidate.eligible().hasLimits();
    if (!(hasChoice || hasLimits) || obstructions.isSpent()) {
      return;
    }
    JobFitter.Fit room = obstructions.room(job, candidate.eligible());
    if (room.found()) {
      overLimit(
              job.spec(),
              candidate.eligible(),
              room.parts(),
              nowMillis,
              job.spec().shortestMillis())
          .filter(_ -> job.spec().request().maxNodes() == 0)
          .ifPresent(limit -> waits.note(candidate, WaitReasons.Bar.LIMIT, limit.reason()));
      if (hasChoice) {
        waits.note(candidate, WaitReasons.Bar.KEPT, KEPT);
      }
    }
  }

  /** The job's limit, cut to what its partition, QOS, account, deadline and reservation leave. */
  long longestMillis(JobSpec spec, EligiblePartition eligible) {
    long seconds = JobSpec.plannedMillis(spec.limitSeconds()) / 1000;
    seconds =
        Math.min(
            within(seconds, eligible.partition().maxSecondsFor(eligible.qos())),
            in.limits().longestSeconds(eligible.limits(), eligible.least()));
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

  /** The longest whole number of seconds for which the parts of nodes stay free. */
  private long stretch(
      JobSpec spec, Partition partition, List<NodeAllocation> parts, long shortest, long longest) {
    long low = shortest / 1000;
    for (long high = longest / 1000; low < high; ) {
      long middle = (low + high + 1) / 2;
      if (fitter.admits(
          spec,
          partition,
          new Booking(fitter.window(nowMillis, middle * 1000), parts, spec.request().licences()))) {
        low = middle;
      } else {
        high = middle - 1;
      }
    }
    return low * 1000;
  }

  /** For a run of this length that starts now. */
  private Optional<Obstacle> overLimit(
      Candidate candidate, List<NodeAllocation> parts, long lengthMillis) {
    return overLimit(
        candidate.job().spec(),
        candidate.eligible(),
        parts,
        nowMillis + lengthMillis,
        lengthMillis);
  }

  Optional<Obstacle> overLimit(
      JobSpec spec,
      EligiblePartition eligible,
      List<NodeAllocation> parts,
      long endMillis,
      long lengthMillis) {
    if (!eligible.hasLimits()) {
      return Optional.empty();
    }
    Footprint wanted = footprint(spec, eligible, parts);
    return eligible
        .limits()
        .brokenBy(wanted, lengthMillis / 1000)
        .or(
            () ->
                in.limits()
                    .exceeded(
                        eligible.limits(),
                        wanted,
                        lengthMillis / 1000,
                        limit -> planned(limit, endMillis)));
  }

  /**
   * Planned jobs count against a QOS's limits on what is held, or another job could use up what one
   * of them will need.
   */
  private long planned(Limit limit, long beforeMillis) {
    long sum = 0;
    if (limit.holder().isQos() && !limit.kind().isOfTime()) {
      for (PlannedStart plan : plannedStarts.all()) {
        if (plan.startMillis() < beforeMillis
            && plan.eligible().limits().all().stream()
                .anyMatch(other -> other.holder().equals(limit.holder()))) {
          sum +=
              footprint(plan.job().spec(), plan.eligible(), plan.booking().parts())
                  .get(limit.resource());
        }
      }
    }
    return sum;
  }

  private Footprint footprint(
      JobSpec spec, EligiblePartition eligible, List<NodeAllocation> parts) {
    return Footprint.of(calendar.policy(), spec, eligible.partition().name(), parts);
  }

  Run run(JobSpec spec, EligiblePartition eligible, List<NodeAllocation> parts, long seconds) {
    Run run = Run.placed(eligible.partition().name(), parts, seconds, nowMillis);
    return eligible.partition().billing() == null
        ? run
        : run.withBilling(Price.billing(calendar.policy(), spec, run.partition(), run.held()));
  }
}
