package dev.allot.engine.explain.estimates;

import static java.util.Objects.requireNonNull;

import dev.allot.engine.Engine;
import dev.allot.engine.Snapshot;
import dev.allot.engine.SnapshotCutoff;
import dev.allot.engine.events.Decisions;
import dev.allot.engine.events.EngineSettings;
import dev.allot.engine.events.Event;
import dev.allot.engine.model.jobs.IndexSet;
import dev.allot.engine.model.jobs.Job;
import dev.allot.engine.model.jobs.JobSpec;
import dev.allot.engine.model.jobs.JobState;
import dev.allot.engine.queue.planning.Preemption;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Runs a copy of the engine into the future, with no new jobs, until the jobs asked about have
 * started.
 */
public final class QueueSimulation {
  /** How long a run will last in all, given how long it has lasted. */
  @FunctionalInterface
  public interface Lengths {
    Lengths LIMITS = (job, _) -> JobSpec.plannedMillis(job.presentRun().limitSeconds());

    long millis(Job job, long ranMillis);
  }

  /** How a rollout ended, and when. */
  public record Result(End end, long millis) {
    public boolean started() {
      return end == End.STARTED;
    }
  }

  /** Why a rollout ended. */
  public enum End {
    STARTED,
    /** Nothing more would happen, or the job would end without starting. */
    NO_START,
    /** It reached the end of its time, or of its work. */
    CUT_SHORT
  }

  /** Hears of each change of a job in a rollout. */
  @FunctionalInterface
  interface Watcher {
    /** Returns how the rollout ends with this, or null for it to go on. */
    @Nullable End see(Job job, long millis);
  }

  private record Due(long millis, boolean byItself, long jobId, int attempt) {}

  /** What one step costs besides its passes, in the engine's units of work. */
  private static final long STEP_WORK = 300;

  private static final long NO_CHARGES = Long.MAX_VALUE / 2;

  private final EngineSettings settings;
  private long workLeft;

  /** All its copies together do so much work, and a little more. */
  public QueueSimulation(EngineSettings settings, long work) {
    this.settings = new EngineSettings(NO_CHARGES, settings.maxActiveJobs(), settings.nodeOrder());
    this.workLeft = work;
  }

  public boolean isSpent() {
    return workLeft <= 0;
  }

  long workLeft() {
    return workLeft;
  }

  public Engine copy(Snapshot snapshot, long nowMillis) {
    return Engine.copyOf(settings, snapshot, nowMillis);
  }

  /** Counts the work of a copy that will not be run. */
  public void discard(Engine copy) {
    workLeft -= copy.work();
  }

  /** Two years on, by when even a job with no limit is taken to have ended. */
  public static long farthest(long nowMillis) {
    return nowMillis + 2 * JobSpec.HORIZON_SECONDS * 1000;
  }

  public Result run(Snapshot snapshot, long jobId, Lengths lengths, long nowMillis) {
    return run(snapshot, requireNonNull(snapshot.jobs().get(jobId)), lengths, nowMillis);
  }

  public Result run(Snapshot snapshot, Job job, Lengths lengths, long nowMillis) {
    return run(copy(snapshot, nowMillis), job, lengths, nowMillis, farthest(nowMillis));
  }

  /**
   * Spoils the copy. For an array, the start is that of the next of its waiting tasks, and for a
   * stand-in that of its own task.
   *
   * @param untilMillis the last moment that matters; now, to ask only whether it starts at once
   */
  public Result run(Engine copy, Job job, Lengths lengths, long nowMillis, long untilMillis) {
    return run(copy, until(job, copy.snapshot().lastJobId()), lengths, nowMillis, untilMillis);
  }

  /** Ends a rollout when the job starts or ends. Jobs after the last id are tasks that waited. */
  static Watcher until(Job asked, long lastJobId) {
    int index = asked.isStandIn() ? requireNonNull(asked.task()).index() : IndexSet.NONE;
    return (job, _) -> {
      boolean isItsTask =
          job.id() > lastJobId
              && job.arrayId() == asked.id()
              && (index == IndexSet.NONE || requireNonNull(job.task()).index() == index);
      if (isItsTask || job.id() == asked.id()) {
        boolean dropped =
            index != IndexSet.NONE && job.array() != null && job.array().dropped().contains(index);
        return job.state().holdsNodes()
            ? End.STARTED
            : job.state().hasEnded() || dropped ? End.NO_START : null;
      }
      return null;
    };
  }

  Result run(Engine copy, Watcher watcher, Lengths lengths, long nowMillis, long untilMillis) {
    NavigableSet<Due> dues =
        new TreeSet<>(
            Comparator.comparingLong(Due::millis)
                .thenComparing(Due::byItself)
                .thenComparingLong(Due::jobId));
    Map<Long, Due> byJob = new HashMap<>();
    List<Job> changed = new ArrayList<>(copy.jobsOnNodes());
    boolean preempts = Preemption.lowestPreemptible(copy.snapshot().policy()) < Long.MAX_VALUE;
    SnapshotCutoff cutoff = copy.snapshot().cutoff();
    long counted = 0;
    // Only what the first pass starts has started at once.
    for (long now = nowMillis, soonest = nowMillis; ; soonest = nowMillis + 1) {
      Decisions decisions = copy.decide(now);
      workLeft -= STEP_WORK + copy.work() - counted;
      counted = copy.work();
      End end = null;
      boolean leavesTheKnown = false;
      for (Job job : decisions.jobs()) {
        End seen = watcher.see(job, Math.max(now, soonest));
        end = end == null ? seen : end;
        leavesTheKnown |= job.state() != JobState.PENDING && cutoff.lastKnown().contains(job.id());
      }
      if (end != null || leavesTheKnown) {
        return new Result(end == null ? End.CUT_SHORT : end, Math.max(now, soonest));
      }
      changed.addAll(decisions.jobs());
      for (Job job : changed) {
        Optional.ofNullable(byJob.remove(job.id())).ifPresent(dues::remove);
        if (job.state() == JobState.RUNNING || job.state().isStopping()) {
          Due due =
              new Due(end(job, lengths, now), !job.state().isStopping(), job.id(), job.attempt());
          dues.add(due);
          byJob.put(job.id(), due);
        }
      }
      List<Job> unconfirmed =
          preempts
              ? changed.stream()
                  .filter(job -> job.state().holdsNodes() && !job.presentRun().isConfirmed())
                  .toList()
              : List.of();
      changed.clear();
      if (!unconfirmed.isEmpty() && nowMillis < untilMillis) {
        confirm(copy, unconfirmed, now);
        continue;
      }
      long next =
          Math.max(
              now,
              Math.min(
                  decisions.wakeMillis(), dues.isEmpty() ? Long.MAX_VALUE : dues.first().millis()));
      // With nothing running, the end of some award years from now is no start to wait for.
      if (next >= NO_CHARGES
          || (dues.isEmpty() && next > Math.max(untilMillis, farthest(nowMillis)))) {
        return new Result(cutoff.cutsShort() ? End.CUT_SHORT : End.NO_START, now);
      } else if (Math.max(next, nowMillis + 1) > untilMillis || isSpent()) {
        return new Result(End.CUT_SHORT, next);
      }
      now = next;
      if (!dues.isEmpty() && dues.first().millis() <= now) {
        Due due = dues.removeFirst();
        copy.apply(
            new Event.Report(
                due.jobId(),
                due.attempt(),
                null,
                new Event.End(now, Event.Cause.EXITED, 0, null, "")),
            now);
      }
    }
  }

  /** Only preemption cares whether a node has confirmed a start. */
  private static void confirm(Engine copy, List<Job> jobs, long nowMillis) {
    for (Job job : jobs) {
      Event.Start start =
          new Event.Start(job.presentRun().startMillis(), JobSpec.Payload.NONE.paths());
      copy.apply(new Event.Report(job.id(), job.attempt(), start, null), nowMillis);
    }
  }

  /** A run that is overdue, or being stopped, ends now. */
  private static long end(Job job, Lengths lengths, long nowMillis) {
    long ran = job.presentRun().runMillis(nowMillis);
    return nowMillis + (job.state().isStopping() ? 0 : Math.max(0, lengths.millis(job, ran) - ran));
  }
}
