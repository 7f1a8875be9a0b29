package dev.allot.engine.explain;

import static dev.allot.engine.explain.Outlook.expected;
import static dev.allot.engine.explain.Outlook.never;
import static dev.allot.engine.explain.Outlook.unexpected;

import dev.allot.engine.Snapshot;
import dev.allot.engine.explain.estimates.QueueSimulation;
import dev.allot.engine.model.accounts.Ranking;
import dev.allot.engine.model.jobs.Job;
import dev.allot.engine.model.resources.Node;
import dev.allot.engine.model.resources.Request;
import dev.allot.engine.model.resources.Resources;
import dev.allot.engine.placement.Shortfall;
import dev.allot.engine.queue.Precedence;
import dev.allot.engine.queue.QueueInspection;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/** Decides whether a job's wait is normal under the site's rules. */
record OutlookJudge(
    Snapshot snapshot, Job job, QueueInspection inspection, DependencyJudge dependencies) {
  /** A request for this part of the CPUs or GPUs that it may use is large. */
  private static final double LARGE = 0.25;

  Outlook judge(Blocker first, FairShareExplanation shares, QueueSimulation.Result planned) {
    boolean noStart = planned.end() == QueueSimulation.End.NO_START;
    boolean isLate = noStart && job.spec().timing().deadlineMillis() > 0;
    return switch (first.kind()) {
      case HOLD ->
          never(
              job.hold() == Job.Hold.USER
                  ? "It is held, so waiting will not help. To release it, run: allot release "
                      + job.label()
                  : "It is held, so waiting will not help. Ask for it to be released.");
      case BEGIN_TIME -> expected("It asked to begin later.");
      case DEPENDENCY -> dependencies.judge(job, planned.started());
      case NOT_ALLOWED -> never("It is not allowed as it is. Change it, or ask an administrator.");
      case BUDGET ->
          never(
              "Too little of its budget is left, so waiting will not help. Ask for less time, or for a larger budget.");
      case DECAYING_BUDGET ->
          expected(
              "Too little of its budget is left. Waiting will help, since what was spent fades.");
      case PAUSED ->
          expected("Starts are paused. Waiting will help once an administrator resumes them.");
      case OUTAGE ->
          unexpected(
              "Nodes that it needs are out of service. Waiting will help only once they are back.");
      case RESERVATION ->
          planned.started()
              ? expected(
                  "It waits for a reservation, such as maintenance, to begin or end. Waiting will help.")
              : noStart && !isLate
                  ? never("The reservations leave it no time that is long enough.")
                  : unexpected(
                      "No time that is long enough has been found between the reservations.");
      case LIMIT, ROOM, PRIORITY -> {
        if (isLate) {
          yield unexpected("It will miss its deadline unless other jobs end before their limits.");
        } else if (noStart) {
          yield unexpected(
              "No start is found for it, even once the other jobs have had their time.");
        }
        yield first.kind() == Blocker.Kind.LIMIT
            ? expected("A limit holds it back. Waiting will help as other jobs end.")
            : inQueue(first, shares);
      }
    };
  }

  private Outlook inQueue(Blocker first, FairShareExplanation shares) {
    if (first.lack() != null && first.lack().what().startsWith(Shortfall.LICENCE)) {
      return expected("The licences are in use. Waiting will help.");
    }
    List<Precedence> ahead = inspection.ahead().firsts();
    Optional<FairShareExplanation.Level> over = shares.overTarget();
    if (!ahead.isEmpty()) {
      Precedence next = ahead.getFirst();
      String why = "Job %s comes first, because %s.".formatted(next.job().label(), next.because());
      switch (next.cause()) {
        case FAIR_SHARE -> {
          if (over.isPresent()) {
            return expected(
                "It ranks low because %s is over its target. Waiting will help as that usage decays."
                    .formatted(over.get().status().row().association().label()));
          }
        }
        case RANK -> {
          return over.isEmpty() && isOverTarget(next.job())
              ? unexpected(why + " That job is over its target, while this one is not.")
              : expected(why + " Waiting will help.");
        }
        case TIER, PREEMPTION, OVERDUE, ALLOWANCE, NICE -> {
          return expected(why + " Waiting will help.");
        }
        case AGE, SIZE, BREVITY -> {}
      }
    }
    double part = part();
    return expected(
        part >= LARGE
            ? String.format(
                Locale.ROOT,
                "It is a large request, for %.0f%% of what it may use, and that takes time to free. Waiting will help.",
                100 * Math.min(1, part))
            : first.kind() == Blocker.Kind.PRIORITY
                ? "It waits for its turn. Waiting will help."
                : ahead.isEmpty()
                    ? "The cluster is busy, and it is next in line. Waiting will help."
                    : "The cluster is busy. Waiting will help.");
  }

  private boolean isOverTarget(Job other) {
    return snapshot.accounts().areEnforced()
        && Ranking.of(other.spec().request()) == Ranking.of(job.spec().request())
        && snapshot.shares().isOverTarget(other.spec());
  }

  /** The part that it asks for of the nodes that it may use. */
  private double part() {
    Request request = job.spec().request();
    Set<Node> nodes = inspection.nodes();
    return Math.max(
        request.exclusive() ? (double) request.nodes() / nodes.size() : 0,
        Math.max(
            part(nodes, Resources.CPU, request.leastCpus()),
            part(nodes, Resources.GPU, request.leastGpus())));
  }

  private static double part(Set<Node> nodes, String resource, long wanted) {
    return (double) wanted
        / Math.max(1, nodes.stream().mapToLong(node -> node.capacity().get(resource)).sum());
  }
}
