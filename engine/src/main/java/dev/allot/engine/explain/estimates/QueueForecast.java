package dev.allot.engine.explain.estimates;

import static java.util.Objects.requireNonNull;

import dev.allot.engine.Engine;
import dev.allot.engine.Snapshot;
import dev.allot.engine.SnapshotCutoff;
import dev.allot.engine.events.EngineSettings;
import dev.allot.engine.model.jobs.ArrayProgress;
import dev.allot.engine.model.jobs.Dependencies;
import dev.allot.engine.model.jobs.Job;
import dev.allot.engine.model.jobs.JobState;
import dev.allot.engine.model.jobs.JobTable;
import dev.allot.engine.model.jobs.Run;
import dev.allot.engine.queue.WaitReasons;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.Set;

/**
 * When and where the waiting jobs start if every job runs to its time limit and no other comes. It
 * is one run of a copy of the engine, so its starts agree with each other and with what the
 * scheduler would do. Every planned start that a user is shown comes from here.
 *
 * <p>Its work is bounded, so it may not reach the end of a long queue. Where it stops, it adds the
 * starts for which the copy then keeps nodes. It is immutable once made.
 */
public final class QueueForecast {
  /** In the engine's units. */
  public static final long WORK = 10_000_000;

  /** Of each array, the forecast of the whole queue follows so many tasks. */
  public static final int TASKS = 100;

  private final JobTable jobs;
  private final long millis;
  private final Map<Long, WaitReasons.Start> starts = new HashMap<>();
  private final Map<Long, SequencedMap<Integer, WaitReasons.Start>> taskStarts = new HashMap<>();
  private final Set<Long> atEarliest = new HashSet<>();
  private QueueSimulation.Result end;
  private long work;

  private QueueForecast(JobTable jobs, long millis) {
    this.jobs = jobs;
    this.millis = millis;
    this.end = new QueueSimulation.Result(QueueSimulation.End.NO_START, millis);
  }

  /** One that plans no start. */
  public static QueueForecast none(long nowMillis) {
    return new QueueForecast(JobTable.EMPTY, nowMillis);
  }

  /** Of every job within reach. */
  public static QueueForecast of(EngineSettings settings, Snapshot whole, long nowMillis) {
    Snapshot snapshot = SnapshotCutoff.around(whole, "", List.of());
    Map<Long, Integer> awaited = new HashMap<>();
    snapshot
        .jobs()
        .visit(
            0,
            Long.MAX_VALUE,
            false,
            job -> {
              if (mayStart(job)) {
                ArrayProgress array = job.array();
                awaited.put(job.id(), array == null ? 1 : Math.min(TASKS, array.waiting().size()));
              }
              return true;
            });
    if (awaited.isEmpty()) {
      return none(nowMillis);
    }
    return run(
        settings,
        snapshot,
        (job, _) -> {
          if (job.id() > snapshot.lastJobId()) {
            if (job.state() == JobState.RUNNING && !job.presentRun().isConfirmed()) {
              awaited.computeIfPresent(job.arrayId(), (_, left) -> left > 1 ? left - 1 : null);
            }
          } else if (job.state() != JobState.PENDING) {
            awaited.remove(job.id());
          }
          return awaited.isEmpty() ? QueueSimulation.End.STARTED : null;
        },
        nowMillis,
        nowMillis);
  }

  /** The same, only as far as the start of one job, whose own cutoff the snapshot has. */
  public static QueueForecast upTo(
      EngineSettings settings, Snapshot snapshot, Job job, long nowMillis) {
    return mayStart(job)
        ? run(
            settings,
            snapshot,
            QueueSimulation.until(job, snapshot.lastJobId()),
            nowMillis,
            Math.max(nowMillis, job.spec().timing().beginMillis()))
        : none(nowMillis);
  }

  /** Behind a queue too long to see the end of, more work would not find a start either. */
  public static long work(Snapshot snapshot) {
    return snapshot.cutoff().cutsShort() ? WORK / 16 : WORK;
  }

  /** When it was made. */
  public long millis() {
    return millis;
  }

  /** How much work it took. */
  public long work() {
    return work;
  }

  /** The start of the job that it was made for or, if it has none, how the rollout ended. */
  public QueueSimulation.Result resultOf(Job job) {
    return startOf(job)
        .map(
            start ->
                new QueueSimulation.Result(
                    isAtEarliest(job) ? QueueSimulation.End.CUT_SHORT : QueueSimulation.End.STARTED,
                    start.startMillis()))
        .orElse(end);
  }

  /** For an array, that of its next task. A job that has changed since the forecast has none. */
  public Optional<WaitReasons.Start> startOf(Job job) {
    if (job.state() != JobState.PENDING) {
      return Optional.empty();
    } else if (job.isStandIn()) {
      return Optional.ofNullable(jobs.get(job.id()))
          .map(array -> array.asTask(job.id(), requireNonNull(job.task()).index()))
          .filter(then -> then.spec().equals(job.spec()) && then.hold() == job.hold())
          .map(then -> tasksOf(job.id()).get(requireNonNull(then.task()).index()));
    }
    return job.equals(jobs.get(job.id()))
        ? Optional.ofNullable(starts.get(job.id()))
        : Optional.empty();
  }

  /** Whether its start lies beyond where the rollout stopped, so that it may well be later. */
  public boolean isAtEarliest(Job job) {
    return atEarliest.contains(job.id());
  }

  /** The starts of an array's waiting tasks by index, the earliest first. */
  public SequencedMap<Integer, WaitReasons.Start> tasksOf(long arrayId) {
    return Collections.unmodifiableSequencedMap(
        taskStarts.getOrDefault(arrayId, new LinkedHashMap<>()));
  }

  private static boolean mayStart(Job job) {
    return job.state() == JobState.PENDING
        && job.hold() == Job.Hold.NONE
        && job.dependencies().verdict(Dependencies.Term::verdict).status()
            != Dependencies.Status.NEVER;
  }

  /** How far it looks ahead counts from {@code fromMillis}. */
  private static QueueForecast run(
      EngineSettings settings,
      Snapshot snapshot,
      QueueSimulation.Watcher until,
      long nowMillis,
      long fromMillis) {
    QueueForecast forecast = new QueueForecast(snapshot.jobs(), nowMillis);
    QueueSimulation simulation = new QueueSimulation(settings, work(snapshot));
    Engine copy = simulation.copy(snapshot, nowMillis);
    forecast.end =
        simulation.run(
            copy,
            (job, millis) -> {
              if (job.state().holdsNodes()) {
                forecast.note(job, job.id() > snapshot.lastJobId(), millis);
              }
              return until.see(job, millis);
            },
            QueueSimulation.Lengths.LIMITS,
            nowMillis,
            QueueSimulation.farthest(fromMillis));
    if (forecast.end.end() == QueueSimulation.End.CUT_SHORT) {
      forecast.noteKept(copy.snapshot().waits());
    }
    forecast.work = work(snapshot) - simulation.workLeft();
    return forecast;
  }

  /** A start that is kept only as a guarantee says nothing of how soon the job may start. */
  private void noteKept(WaitReasons waits) {
    waits
        .plannedStarts()
        .forEach(
            (id, start) -> {
              boolean isSoonest = Objects.equals(waits.soonest().get(id), start.startMillis());
              if (isSoonest && starts.putIfAbsent(id, start) == null) {
                atEarliest.add(id);
              }
            });
  }

  /** Only a job's first start counts. */
  private void note(Job job, boolean isNewTask, long startMillis) {
    Run run = job.presentRun();
    WaitReasons.Start start = new WaitReasons.Start(startMillis, run.partition(), run.parts());
    starts.putIfAbsent(isNewTask ? job.arrayId() : job.id(), start);
    if (isNewTask) {
      taskStarts
          .computeIfAbsent(job.arrayId(), _ -> new LinkedHashMap<>())
          .putIfAbsent(requireNonNull(job.task()).index(), start);
    }
  }
}
