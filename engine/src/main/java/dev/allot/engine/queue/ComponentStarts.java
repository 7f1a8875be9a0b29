package dev.allot.engine.queue;

import dev.allot.engine.cluster.Booking;
import dev.allot.engine.cluster.SortedTimes;
import dev.allot.engine.model.jobs.Job;
import dev.allot.engine.model.jobs.JobIndex;
import dev.allot.engine.model.jobs.JobSpec;
import dev.allot.engine.model.jobs.JobState;
import dev.allot.engine.model.jobs.Reason;
import dev.allot.engine.model.jobs.Run;
import dev.allot.engine.placement.JointPlacement;
import dev.allot.engine.queue.eligibility.ComponentChoices;
import dev.allot.engine.queue.eligibility.EligiblePartition;
import dev.allot.engine.queue.eligibility.Obstacle;
import dev.allot.engine.queue.planning.JobFitter;
import dev.allot.engine.queue.planning.PlannedStart;
import dev.allot.engine.queue.planning.ReservationCalendar;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** Starts all the components of a heterogeneous job at once, or finds a time at which they can. */
final class ComponentStarts {
  /** So many ends of other jobs are tried one by one, after which the steps double. */
  private static final int SINGLE_STEPS = 16;

  private record Place(Job job, EligiblePartition eligible, Booking booking, long lengthMillis) {}

  private final SchedulingPass.Inputs in;
  private final JobsView jobs;
  private final StartAttempts attempts;
  private final JobFitter fitter;
  private final ReservationCalendar calendar;
  private final long nowMillis;

  /** The components by offset. In a copy of the engine that has lost some, it has too few. */
  private final List<Job> members;

  private final ComponentChoices choices;
  private Optional<Reason> limit = Optional.empty();

  ComponentStarts(
      Candidate leader,
      SchedulingPass.Inputs in,
      JobsView jobs,
      StartAttempts attempts,
      JobFitter fitter,
      long nowMillis) {
    this.in = in;
    this.jobs = jobs;
    this.attempts = attempts;
    this.fitter = fitter;
    this.nowMillis = nowMillis;
    calendar = new ReservationCalendar(in.eligibility().policy());
    members =
        leader.job().spec().component().ids().stream()
            .map(jobs::find)
            .filter(Objects::nonNull)
            .toList();
    choices =
        new ComponentChoices(
            members.stream().map(Job::spec).toList(),
            members.stream()
                .map(
                    job ->
                        job.id() == leader.job().id()
                            ? List.of(leader.eligible())
                            : in.eligibility().options(job.spec()).partitions())
                .toList());
  }

  /** Starts them if that delays no planned start, and otherwise notes which one waits for what. */
  StartAttempts.Result start(Candidate leader, WaitReasons.Builder waits) {
    for (int index = 0; index < members.size(); index++) {
      if (choices.partitions().get(index).isEmpty()) {
        waits.ruleOut(
            leader,
            WaitReasons.Bar.LIMIT,
            of(members.get(index), in.eligibility().options(members.get(index).spec()).refusal()));
        return StartAttempts.Result.LIMITED;
      }
    }
    JointPlacement<Place> joint = place(nowMillis, false);
    if (joint.found()) {
      for (Place place : joint.places().reversed()) {
        Job started =
            jobs.start(place.job().withEligibleMillis(leader.job().eligibleMillis()), run(place));
        in.guesses().started(started, place.eligible().base(), in.priorities());
      }
      return StartAttempts.Result.STARTED;
    }
    if (limit.isPresent()) {
      waits.ruleOut(leader, WaitReasons.Bar.LIMIT, limit.get());
      return StartAttempts.Result.LIMITED;
    }
    JointPlacement<Place> atOnce = place(nowMillis, true);
    waits.note(
        leader,
        WaitReasons.Bar.KEPT,
        atOnce.found()
            ? new Reason(
                "Priority",
                "Its components start together, and what is free for %s is kept for other jobs or a reservation."
                    .formatted(members.get(joint.lacking()).label()))
            : new Reason(
                "Resources",
                "Its components start together, and there is no room now for %s beside the others."
                    .formatted(members.get(atOnce.lacking()).label())));
    return StartAttempts.Result.NO_ROOM;
  }

  /** An early time from one on and before another at which they all fit. It is not yet booked. */
  Optional<PlannedStart> plan(
      Candidate leader, long fromMillis, long beforeMillis, boolean soonest) {
    SortedTimes ends = in.cluster().ends();
    long at = fromMillis;
    for (int tries = 1, stride = 1; at < beforeMillis && !fitter.isSpent(); tries++) {
      JointPlacement<Place> joint = place(at, false);
      if (joint.found()) {
        List<Booking> bookings = joint.places().stream().map(Place::booking).toList();
        return Optional.of(
            new PlannedStart(
                leader.job(),
                leader.eligible(),
                bookings.getFirst(),
                soonest,
                bookings.subList(1, bookings.size())));
      }
      int next = ends.placeAfter(at);
      long end =
          next == ends.size()
              ? Long.MAX_VALUE
              : ends.get(Math.min(ends.size() - 1, next + stride - 1));
      at = tries > 4 * SINGLE_STEPS ? Long.MAX_VALUE : Math.min(end, calendar.edgeAfter(at));
      stride = tries < SINGLE_STEPS ? 1 : Math.min(2 * stride, ends.size() + 1);
    }
    return Optional.empty();
  }

  /** With {@code briefly} it asks only whether the running jobs leave room. */
  private JointPlacement<Place> place(long atMillis, boolean briefly) {
    if (members.size() < members.getFirst().spec().component().count()) {
      return new JointPlacement<>(List.of(), 0);
    }
    boolean starts = atMillis == nowMillis;
    return JointPlacement.of(
        choices.order(),
        new JointPlacement.Trial<>() {
          @Override
          public Optional<Place> take(int component) {
            Optional<Place> place =
                choices.partitions().get(component).stream()
                    .flatMap(
                        eligible ->
                            fit(members.get(component), eligible, atMillis, briefly).stream())
                    .findFirst();
            place.ifPresent(
                found -> {
                  if (starts) {
                    change(found.job(), running(found));
                  } else {
                    in.cluster().book(found.booking());
                  }
                });
            return place;
          }

          @Override
          public void giveBack(int component, Place place) {
            if (starts) {
              change(running(place), place.job());
            } else {
              in.cluster().unbook(place.booking());
            }
          }
        });
  }

  private Optional<Place> fit(Job job, EligiblePartition eligible, long atMillis, boolean briefly) {
    JobSpec spec = job.spec();
    long length =
        atMillis > nowMillis
            ? spec.shortestMillis()
            : Math.max(spec.shortestMillis(), attempts.longestMillis(spec, eligible));
    // The pass's own would remember a failure that only another component has caused.
    JobFitter fresh = new JobFitter(in.cluster(), calendar, nowMillis);
    JobFitter.Fit fit = fresh.fit(job, spec.request(), eligible, atMillis, briefly ? 1 : length);
    fitter.count(fresh.work());
    if (fit.found() && atMillis == nowMillis && !briefly) {
      Optional<Obstacle> over =
          attempts.overLimit(spec, eligible, fit.parts(), atMillis + length, length);
      if (over.isPresent()) {
        limit = Optional.of(of(job, over.get().reason()));
        return Optional.empty();
      }
    }
    return fit.found()
        ? Optional.of(
            new Place(
                job,
                eligible,
                new Booking(fresh.window(atMillis, length), fit.parts(), spec.request().licences()),
                length))
        : Optional.empty();
  }

  /** Tells the indexes that decide a start, and no others, of a change that will be undone. */
  private void change(Job before, Job after) {
    List.<JobIndex>of(in.cluster(), in.limits()).forEach(index -> index.change(before, after));
  }

  private Job running(Place place) {
    return place.job().withNextAttempt(run(place)).withState(JobState.RUNNING);
  }

  private Run run(Place place) {
    long asked = place.job().spec().limitSeconds();
    return attempts.run(
        place.job().spec(),
        place.eligible(),
        place.booking().parts(),
        place.lengthMillis() == JobSpec.plannedMillis(asked) ? asked : place.lengthMillis() / 1000);
  }

  private static Reason of(Job component, Reason reason) {
    return new Reason(
        reason.word(), "For its component " + component.label() + ": " + reason.message());
  }
}
