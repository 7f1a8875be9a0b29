package dev.allot.engine.explain;

import dev.allot.engine.Engine;
import dev.allot.engine.Snapshot;
import dev.allot.engine.events.Event;
import dev.allot.engine.events.Outcome;
import dev.allot.engine.events.Requester;
import dev.allot.engine.explain.estimates.QueueSimulation;
import dev.allot.engine.model.jobs.Job;
import dev.allot.engine.model.jobs.JobSpec;
import dev.allot.engine.model.jobs.Rank;
import dev.allot.engine.model.jobs.Reason;
import dev.allot.engine.model.policy.Partition;
import dev.allot.engine.model.policy.Policy;
import dev.allot.engine.model.policy.Qos;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Finds the smallest changes to a job that would start it sooner. It tries each change on a copy of
 * the engine.
 */
record Advisor(QueueSimulation simulation, Snapshot snapshot, Job job, long nowMillis) {
  private static final int MOST = 3;

  /** A start that is not now must save a minute, and this part of the wait. */
  private static final double LEAST_SAVING = 0.1;

  private record Tried(Alternatives.Change change, long startMillis) {}

  /** Those that start it now come first. Once the work is spent, no more are tried. */
  List<Suggestion> suggest(QueueSimulation.Result planned, List<Job> onNodes) {
    // An array's new limit also applies to its running tasks, and would make room by killing them.
    boolean hasRunningTasks = onNodes.stream().anyMatch(other -> other.arrayId() == job.id());
    Alternatives alternatives = new Alternatives(job.spec());
    List<Alternatives.Change> later = new ArrayList<>(alternatives.choices(snapshot, nowMillis));
    List<Tried> found = new ArrayList<>();
    for (Alternatives.Dial dial : alternatives.dials(!hasRunningTasks)) {
      mostThatStartsNow(dial)
          .ifPresentOrElse(found::add, () -> later.add(dial.at().apply(dial.present() / 2)));
    }
    long wait =
        planned.end() == QueueSimulation.End.NO_START
            ? JobSpec.HORIZON_SECONDS * 1000
            : planned.millis() - nowMillis;
    long until = nowMillis + Math.max(0, wait - Math.max(60_000, Math.round(LEAST_SAVING * wait)));
    later.forEach(change -> attempt(change, until).ifPresent(found::add));
    return found.stream()
        .sorted(
            Comparator.comparing((Tried tried) -> tried.startMillis() > nowMillis)
                .thenComparingDouble(tried -> tried.change().size()))
        .limit(MOST)
        .map(this::worded)
        .toList();
  }

  private Optional<Tried> mostThatStartsNow(Alternatives.Dial dial) {
    Optional<Tried> best = attempt(dial.at().apply(1), nowMillis);
    long low = 1;
    for (long high = dial.present() - 1; best.isPresent() && low < high; ) {
      long middle = (low + high + 1) / 2;
      Optional<Tried> tried = attempt(dial.at().apply(middle), nowMillis);
      best = tried.isPresent() ? tried : best;
      low = tried.isPresent() ? middle : low;
      high = tried.isPresent() ? high : middle - 1;
    }
    long safe = dial.safe().applyAsLong(low);
    Optional<Tried> safer = safe == low ? best : attempt(dial.at().apply(safe), nowMillis);
    return safer.isPresent() ? safer : best;
  }

  private Optional<Tried> attempt(Alternatives.Change change, long untilMillis) {
    if (simulation.isSpent()) {
      return Optional.empty();
    }
    Engine copy = simulation.copy(snapshot, nowMillis);
    Outcome outcome =
        copy.apply(
            new Event.Control(job.id(), new Requester(job.spec().owner(), false), change.update()),
            nowMillis);
    if (outcome instanceof Outcome.Refused) {
      simulation.discard(copy);
      return Optional.empty();
    }
    QueueSimulation.Result result =
        simulation.run(copy, job, QueueSimulation.Lengths.LIMITS, nowMillis, untilMillis);
    return result.started() ? Optional.of(new Tried(change, result.millis())) : Optional.empty();
  }

  private Suggestion worded(Tried tried) {
    Alternatives.Change change = tried.change();
    boolean now = tried.startMillis() <= nowMillis;
    String message =
        change.words()
            + (now
                ? " it starts now."
                : " it is planned to start at " + Reason.time(tried.startMillis()) + ".")
            + (isPreemptible(change.values()) && !isPreemptible(job.spec())
                ? " It may then be preempted."
                : "");
    return new Suggestion(message, change.options(), change.update(), tried.startMillis(), now);
  }

  private boolean isPreemptible(JobSpec spec) {
    Policy policy = snapshot.policy();
    return Stream.concat(
            policy.qos(spec.qos()).map(Qos::rank).stream(),
            spec.partitions().stream()
                .flatMap(name -> policy.partition(name).stream())
                .map(Partition::rank))
        .anyMatch(rank -> rank.preemption() != Rank.Preemption.OFF);
  }
}
