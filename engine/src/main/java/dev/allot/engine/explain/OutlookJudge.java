package dev.allot.engine.explain;

import dev.allot.engine.Snapshot;
import dev.allot.engine.explain.estimates.QueueSimulation;
import dev.allot.engine.model.accounts.Ranking;
import dev.allot.engine.model.jobs.Job;
import dev.allot.engine.model.resources.Request;
import dev.allot.engine.model.resources.Resources;
import dev.allot.engine.queue.QueueInspection;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** Decides whether a job's wait is normal under the site's rules. */
record OutlookJudge(
    Snapshot snapshot, Job job, QueueInspection inspection, List<Job> onNodes, long nowMillis) {
  /** A request for this part of the CPUs or GPUs that it may use is large. */
  private static final double LARGE = 0.25;

  Outlook judge(Blocker first, FairShareExplanation shares, QueueSimulation.Result planned) {
    boolean noStart = planned.end() == QueueSimulation.End.NO_START;
    return switch (first.kind()) {
      case HOLD -> expected("It is held. Waiting will not help until it is released.");
      case BEGIN_TIME -> expected("It asked to begin later.");
      case DEPENDENCY ->
          snapshot.reason(job).word().equals("Dependency")
              ? expected("It waits for the jobs that it depends on.")
              : never("Its dependency can no longer be met.");
      case NOT_ALLOWED -> never("It is not allowed as it is. Change it, or ask an administrator.");
      case PAUSED ->
          expected("Starts are paused. Waiting will help once an administrator resumes them.");
      case OUTAGE ->
          unexpected(
              "Nodes that it needs are out of service. Waiting will help only once they are back.");
      case RESERVATION ->
          planned.started() || (!noStart && snapshot.waits().plannedStart(job).isPresent())
              ? expected(
                  "It waits for a reservation, such as maintenance, to begin or end. Waiting will help.")
              : noStart
                  ? never("The reservations leave it no time that is long enough.")
                  : unexpected(
                      "No time that is long enough has been found between the reservations.");
      case LIMIT -> expected("Other jobs use up a limit. Waiting will help as they end.");
      case ROOM, PRIORITY ->
          noStart && job.spec().timing().deadlineMillis() > 0
              ? unexpected("It will miss its deadline unless other jobs end before their limits.")
              : inQueue(shares);
    };
  }

  private Outlook inQueue(FairShareExplanation shares) {
    Optional<FairShareExplanation.Level> over = shares.overTarget();
    if (over.isPresent()) {
      return expected(
          "It ranks low because %s is over its target. Waiting will help as that usage decays."
              .formatted(over.get().status().row().association().label()));
    }
    double part =
        Math.max(
            part(Resources.CPU, job.spec().request().leastCpus()),
            part(Resources.GPU, job.spec().request().leastGpus()));
    Request request = job.spec().request();
    part =
        Math.max(
            part, request.exclusive() ? (double) request.nodes() / inspection.nodes().size() : 0);
    boolean isNext =
        snapshot.waits().soonest().containsKey(job.id()) && inspection.jobsAhead() == 0;
    Optional<Job> passer = isNext ? Optional.empty() : passer(part >= LARGE);
    if (passer.isPresent()) {
      return unexpected(
          (snapshot.accounts().areEnforced()
                  ? "It is under its target, yet job %s, which is over its own, has been put before it."
                  : "It has waited longer than jobs here usually do at most, and job %s, which came later, has been put before it.")
              .formatted(passer.get().label()));
    }
    return expected(
        part >= LARGE
            ? String.format(
                Locale.ROOT,
                "It is a large request, for %.0f%% of what it may use, and that takes time to free. Waiting will help.",
                100 * Math.min(1, part))
            : isNext
                ? "The cluster is busy, and it is next in line. Waiting will help."
                : "The cluster is busy. Waiting will help.");
  }

  /** Small jobs in the gaps before a large one have not passed it over. */
  private Optional<Job> passer(boolean large) {
    Stream<Job> started =
        large
            ? Stream.empty()
            : onNodes.stream()
                .filter(other -> other.presentRun().startMillis() > job.eligibleMillis())
                .filter(other -> job.spec().partitions().contains(other.presentRun().partition()))
                .filter(
                    other ->
                        other.spec().request().leastCpus() >= job.spec().request().leastCpus());
    boolean overdue = nowMillis - job.eligibleMillis() > snapshot.overtakingMillis();
    return Stream.concat(inspection.ahead().stream(), started)
        .filter(other -> Ranking.of(other.spec().request()) == Ranking.of(job.spec().request()))
        .filter(
            other ->
                snapshot.accounts().areEnforced()
                    ? snapshot.shares().isOverTarget(other.spec())
                    : overdue
                        && other.eligibleMillis() > job.eligibleMillis()
                        && !snapshot.waits().plannedStarts().containsKey(job.id()))
        .findFirst();
  }

  private double part(String resource, long wanted) {
    return (double) wanted
        / Math.max(
            1, inspection.nodes().stream().mapToLong(node -> node.capacity().get(resource)).sum());
  }

  private static Outlook expected(String reason) {
    return new Outlook(Outlook.Kind.EXPECTED, reason);
  }

  private static Outlook unexpected(String reason) {
    return new Outlook(Outlook.Kind.UNEXPECTED, reason);
  }

  private static Outlook never(String reason) {
    return new Outlook(Outlook.Kind.NEVER, reason);
  }
}
