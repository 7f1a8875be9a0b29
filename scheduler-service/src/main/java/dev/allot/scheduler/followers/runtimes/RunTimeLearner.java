package dev.allot.scheduler.followers.runtimes;

import dev.allot.engine.Snapshot;
import dev.allot.engine.SnapshotCutoff;
import dev.allot.engine.events.EngineSettings;
import dev.allot.engine.explain.estimates.ModelTrainer;
import dev.allot.engine.explain.estimates.QueueForecast;
import dev.allot.engine.explain.estimates.QueueSimulation;
import dev.allot.engine.explain.estimates.RunTimeModel;
import dev.allot.engine.model.jobs.Job;
import dev.allot.engine.model.jobs.JobEnd;
import dev.allot.engine.model.jobs.Run;
import dev.allot.platform.background.TaskRunner;
import dev.allot.scheduler.commit.Committed;
import dev.allot.scheduler.leader.Leader;
import dev.allot.scheduler.settings.SchedulerSettings;
import dev.allot.scheduler.store.history.ChangeFeed;
import dev.allot.scheduler.store.history.History;
import dev.allot.scheduler.store.history.JobFilter;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.springframework.stereotype.Component;

/**
 * Learns how long jobs really run, for the estimates of their starts. It also makes estimates for a
 * sample of the waiting jobs, to learn how wrong they turn out to be, and spends at most a
 * twentieth of a core on that. A new leader reloads run times from recent jobs, but has to learn
 * the errors afresh.
 */
@Component
public class RunTimeLearner {

  private static final Duration NAP = Duration.ofSeconds(5);
  private static final int REST_PER_WORK = 20;

  /** It looks at no more jobs than this at a time, the latest. */
  private static final int JOBS = 1000;

  private static final int GUESSES = 5;

  private static final Set<String> RAN_THEIR_COURSE =
      Set.of("COMPLETED", "FAILED", "TIMEOUT", "CANCELLED");

  private final Leader leader;
  private final History history;
  private final ChangeFeed feed;
  private final EngineSettings settings;
  private final InstantSource clock;
  private ModelTrainer trainer = new ModelTrainer();
  private volatile RunTimeModel model = trainer.model();

  private long epoch;
  private long lastChange;

  RunTimeLearner(
      Leader leader,
      History history,
      SchedulerSettings settings,
      InstantSource clock,
      ChangeFeed feed,
      TaskRunner tasks) {
    this.feed = feed;
    this.leader = leader;
    this.history = history;
    this.settings = settings.engine();
    this.clock = clock;
    tasks.repeat(NAP, NAP, "Estimates of starts are not brought up to date", this::learnAndRest);
  }

  public RunTimeModel model() {
    return model;
  }

  private boolean learnAndRest() throws InterruptedException {
    long began = System.nanoTime();
    leader.epochIfLeading().ifPresent(this::learn);
    Thread.sleep(Duration.ofNanos(REST_PER_WORK * (System.nanoTime() - began)).minus(NAP));
    return false;
  }

  private void learn(long presentEpoch) {
    Committed committed = leader.committed();
    long nowMillis = clock.millis();
    if (epoch != presentEpoch) {
      trainer = new ModelTrainer();
      JobFilter ended =
          new JobFilter(
              Set.of(),
              Set.of(),
              RAN_THEIR_COURSE,
              Set.of(),
              Set.of(),
              Set.of(),
              Set.of(),
              Set.of(),
              Set.of(),
              0,
              Long.MAX_VALUE,
              null);
      history.jobs(ended, 0, Long.MAX_VALUE, true, 5 * JOBS).reversed().forEach(this::noteRun);
      epoch = presentEpoch;
    } else if (lastChange < committed.lastChange()) {
      long after = Math.max(lastChange, committed.lastChange() - JOBS);
      follow(
          feed.read(after, committed.lastChange(), ChangeFeed.Filter.ALL, JOBS).jobIds(),
          committed.snapshot(),
          nowMillis);
    } else {
      return;
    }
    lastChange = committed.lastChange();
    model = trainer.model();
  }

  private void follow(List<Long> ids, Snapshot snapshot, long nowMillis) {
    List<Job> waiting = new ArrayList<>();
    List<Job> jobs =
        new ArrayList<>(
            history.jobs(ids.stream().filter(id -> snapshot.jobs().get(id) == null).toList()));
    ids.stream().map(snapshot.jobs()::get).filter(Objects::nonNull).forEach(jobs::add);
    for (Job job : jobs) {
      if (job.run() != null) {
        trainer.noteStart(job.id(), job.run().startMillis());
        noteRun(job);
      } else if (job.isQueued() && job.array() == null) {
        waiting.add(job);
      } else {
        trainer.forget(job.id());
      }
    }
    Collections.shuffle(waiting);
    // An owner with a very long queue would have it copied for each guess, and none would come of
    // it.
    Snapshot near = SnapshotCutoff.around(snapshot, "", List.of());
    waiting.removeIf(job -> near.jobs().get(job.id()) == null);
    QueueSimulation simulation = new QueueSimulation(settings, 2 * QueueForecast.work(near));
    for (Job job : waiting.subList(0, Math.min(GUESSES, waiting.size()))) {
      if (!simulation.isSpent()) {
        model
            .guess(simulation, near, job, nowMillis)
            .ifPresent(guess -> trainer.noteGuess(job.id(), guess));
      }
    }
  }

  private void noteRun(Job job) {
    JobEnd ending = job.ending();
    Run run = job.run();
    if (ending != null
        && run != null
        && run.isConfirmed()
        && RAN_THEIR_COURSE.contains(job.state().slurmName())) {
      trainer.noteRun(job.spec(), run.runMillis(ending.millis()));
    }
  }
}
