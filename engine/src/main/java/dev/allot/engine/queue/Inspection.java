package dev.allot.engine.queue;

import dev.allot.engine.accounts.Seat;
import dev.allot.engine.cluster.Node;
import dev.allot.engine.jobs.Job;
import dev.allot.engine.placement.Shortfall;
import dev.allot.engine.planning.Calendar;
import dev.allot.engine.planning.Fitter;
import dev.allot.engine.policy.Reservation;
import dev.allot.engine.venues.Quotas;
import dev.allot.engine.venues.Venue;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.SequencedSet;
import org.jspecify.annotations.Nullable;

/**
 * How a queued job stands, found with the filters that a pass uses.
 *
 * @param venues none if it may start nowhere
 * @param lack what it lacks now in its first venue, leaving promises aside; null if it fits in any
 * @param nodes those that it may use
 * @param reserved the reservations that keep it off some of them
 * @param ahead the first job of each class that comes before it in one of its partitions, in order
 * @param jobsAhead how many jobs come before it
 * @param capped the member or account whose limit holds it back, if one does
 * @param crowded whether some owner has more classes than were counted
 */
public record Inspection(
    List<Venue> venues,
    @Nullable Shortfall lack,
    SequencedSet<Node> nodes,
    List<Reservation> reserved,
    List<Job> ahead,
    int jobsAhead,
    @Nullable Seat capped,
    boolean crowded) {

  public static Inspection of(Pass.Inputs in, Job job, long nowMillis) {
    Line own = new Line(JobClass.of(job));
    List<Venue> venues = own.options(in.venues()).venues();
    Calendar calendar = new Calendar(in.venues().policy());
    Fitter fitter = new Fitter(in.cluster(), calendar, nowMillis);
    long length = job.spec().shortestMillis();
    List<Fitter.Fit> fits =
        venues.stream()
            .map(venue -> fitter.fit(job, job.spec().request(), venue, nowMillis, length))
            .toList();
    SequencedSet<Node> nodes = new LinkedHashSet<>();
    venues.forEach(venue -> venue.slots().forEach(slot -> nodes.add(slot.node())));
    List<Turn> ahead = new ArrayList<>();
    int jobsAhead = 0;
    for (Line line : in.queue().lines()) {
      int most = 0;
      for (Venue theirs : line.options(in.venues()).venues()) {
        for (Venue mine : venues) {
          most =
              Math.max(
                  most,
                  countAhead(
                      in,
                      line,
                      theirs,
                      Turn.of(own, mine, job, in.priorities(), nowMillis),
                      nowMillis));
        }
        if (most > 0) {
          ahead.add(Turn.of(line, theirs, line.jobs.getFirst(), in.priorities(), nowMillis));
          break;
        }
      }
      jobsAhead += most;
    }
    return new Inspection(
        venues,
        fits.isEmpty() || fits.stream().anyMatch(Fitter.Fit::found)
            ? null
            : fits.getFirst().lack().get(),
        nodes,
        calendar.inTheWay(job.spec(), nowMillis, nowMillis + length).stream()
            .filter(
                reservation -> nodes.stream().anyMatch(node -> reservation.contains(node.name())))
            .toList(),
        ahead.stream().sorted(Inspection::inOrder).map(Turn::job).toList(),
        jobsAhead,
        in.caps()
            .binding(
                job.spec(),
                fits.stream()
                    .filter(Fitter.Fit::found)
                    .findFirst()
                    .map(fit -> Quotas.footprint(fit.shares()))
                    .orElseGet(() -> Quotas.footprint(job.spec().request()))),
        !in.queue().crowdedOwners().isEmpty());
  }

  private static int countAhead(Pass.Inputs in, Line line, Venue venue, Turn mine, long nowMillis) {
    return !venue.lane().equals(mine.venue().lane())
        ? 0
        : (int)
            line.jobs.stream()
                .takeWhile(
                    other ->
                        inOrder(Turn.of(line, venue, other, in.priorities(), nowMillis), mine) < 0)
                .count();
  }

  private static int inOrder(Turn one, Turn other) {
    int order = Long.compare(other.venue().standing(), one.venue().standing());
    return order != 0 ? order : Turn.byPriority(one, other);
  }
}
