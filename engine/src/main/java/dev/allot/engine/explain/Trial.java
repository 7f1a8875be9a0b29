package dev.allot.engine.explain;

import static java.util.Objects.requireNonNull;

import dev.allot.engine.Engine;
import dev.allot.engine.Snapshot;
import dev.allot.engine.SnapshotCutoff;
import dev.allot.engine.events.EngineSettings;
import dev.allot.engine.events.Event;
import dev.allot.engine.events.Outcome;
import dev.allot.engine.explain.estimates.QueueForecast;
import dev.allot.engine.explain.estimates.QueueSimulation;
import dev.allot.engine.model.jobs.Dependencies;
import dev.allot.engine.model.jobs.Job;
import dev.allot.engine.model.jobs.JobState;
import dev.allot.engine.model.jobs.JobTable;
import dev.allot.engine.model.jobs.Run;
import dev.allot.engine.queue.WaitReasons;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A submission that has been made to a copy of the engine, as {@code allot plan} and {@code sbatch
 * --test-only} do. It takes time in proportion to the jobs, and any thread may make one.
 *
 * @param outcome a refusal leaves the jobs null
 * @param snapshot the queue with the job in it
 * @param admitted the job before any decision
 * @param job the same after the first decisions or, of an array, the first task that they started
 */
public record Trial(Outcome outcome, Snapshot snapshot, @Nullable Job admitted, @Nullable Job job) {
  /**
   * When and where a job would start.
   *
   * @param atEarliest whether the queue ahead is too long to follow, so that it may well be later
   */
  public record Planned(WaitReasons.Start start, boolean atEarliest) {}

  /** {@code recalled} has the ended jobs that the submission mentions. */
  public static Trial of(
      EngineSettings settings,
      Snapshot snapshot,
      List<Job> recalled,
      Event.Submission submission,
      long nowMillis) {
    Engine copy = Engine.copyOf(settings, SnapshotCutoff.around(snapshot, submission), nowMillis);
    recalled.forEach(job -> copy.apply(new Event.Recall(job), nowMillis));
    Outcome outcome = copy.apply(new Event.Submit(List.of(submission)), nowMillis);
    if (!(outcome instanceof Outcome.Accepted(List<Long> ids, _))) {
      return new Trial(outcome, snapshot, null, null);
    }
    long id = ids.getFirst();
    Job admitted = copy.snapshot().jobs().get(id);
    Job job =
        copy.decide(nowMillis).jobs().stream()
            .filter(one -> one.id() == id || one.arrayId() == id)
            .max(
                Comparator.comparing((Job one) -> one.state().holdsNodes())
                    .thenComparing(Job::id, Comparator.reverseOrder()))
            .orElseThrow();
    return new Trial(outcome, copy.snapshot(), admitted == null ? job : admitted, job);
  }

  /** The same submission with neither a hold nor dependencies. */
  public static Event.Submission unconditional(Event.Submission asked) {
    return new Event.Submission(
        asked.spec(), false, Dependencies.NONE, asked.array(), asked.byAdministrator());
  }

  /** What the site's rules did to the job. */
  public List<Outcome.RuleNote> notes() {
    return outcome instanceof Outcome.Accepted accepted
        ? accepted.notes().values().stream().flatMap(List::stream).toList()
        : List.of();
  }

  /** Empty if no start can be planned, as while the job's nodes are drained. */
  public Optional<Planned> planned(EngineSettings settings, long nowMillis) {
    Job tried = requireNonNull(job);
    Run run = tried.run();
    if (run != null) {
      return Optional.of(
          new Planned(new WaitReasons.Start(nowMillis, run.partition(), run.parts()), false));
    }
    QueueForecast forecast = QueueForecast.upTo(settings, snapshot, tried, nowMillis);
    QueueSimulation.Result result = forecast.resultOf(tried);
    if (result.end() != QueueSimulation.End.CUT_SHORT || forecast.isAtEarliest(tried)) {
      return forecast.startOf(tried).map(start -> new Planned(start, forecast.isAtEarliest(tried)));
    }
    return QueueForecast.upTo(settings, withoutOthersWaiting(tried), tried, nowMillis)
        .startOf(tried)
        .map(
            alone ->
                new WaitReasons.Start(
                    Math.max(alone.startMillis(), result.millis()),
                    alone.partition(),
                    alone.parts()))
        .map(start -> new Planned(start, true));
  }

  /** An array stays, held, for the sake of its running tasks. */
  private Snapshot withoutOthersWaiting(Job tried) {
    List<Job> all = new ArrayList<>();
    snapshot.jobs().visit(0, Long.MAX_VALUE, false, all::add);
    JobTable kept = JobTable.EMPTY;
    for (Job other : all) {
      if (other.state() != JobState.PENDING || other.id() == tried.id()) {
        kept = kept.with(other);
      } else if (other.array() != null) {
        kept = kept.with(other.withHold(Job.Hold.USER));
      }
    }
    return snapshot.withJobs(kept).withCutoff(SnapshotCutoff.NONE);
  }
}
