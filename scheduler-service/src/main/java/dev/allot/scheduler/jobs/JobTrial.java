package dev.allot.scheduler.jobs;

import static java.util.Objects.requireNonNull;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.allot.engine.Engine;
import dev.allot.engine.Event;
import dev.allot.engine.Forecast;
import dev.allot.engine.Outcome;
import dev.allot.engine.Snapshot;
import dev.allot.engine.jobs.Job;
import dev.allot.platform.errors.ApiErrors;
import dev.allot.scheduler.SchedulerSettings;
import dev.allot.scheduler.commit.Recalls;
import dev.allot.scheduler.history.History;
import dev.allot.scheduler.leader.Leader;
import dev.allot.scheduler.leader.Refusals;
import dev.allot.scheduler.messages.JobMessages;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import org.springframework.stereotype.Component;

/** Says what would become of a submission. Each trial copies the queue, so few run at once. */
@Component
class JobTrial {
  private static final int CONCURRENT_TRIALS = 2;
  private static final Duration LONGEST_WAIT = Duration.ofSeconds(10);

  private final Leader leader;
  private final History history;
  private final Engine.Settings settings;
  private final InstantSource clock;
  private final Semaphore trials = new Semaphore(CONCURRENT_TRIALS, true);

  JobTrial(Leader leader, History history, SchedulerSettings settings, InstantSource clock) {
    this.leader = leader;
    this.history = history;
    this.settings = settings.engine();
    this.clock = clock;
  }

  dev.allot.api.v1.Job test(Submission submission) {
    if (!Uninterruptibles.tryAcquireUninterruptibly(trials, LONGEST_WAIT)) {
      throw ApiErrors.exhausted("Too many tests of jobs are waiting. Try again shortly.");
    }
    try {
      Snapshot snapshot = leader.snapshot();
      return view(submission.job().submission(), snapshot)
          .addAllWarnings(submission.warningsOn(snapshot.topology()))
          .build();
    } finally {
      trials.release();
    }
  }

  private dev.allot.api.v1.Job.Builder view(Event.Submission submission, Snapshot snapshot) {
    long nowMillis = clock.millis();
    List<Job> recalled =
        Recalls.of(
            new Event.Submit(List.of(submission)).mentions(), snapshot.jobs(), history::jobs);
    Forecast forecast = Forecast.of(settings, snapshot, recalled, submission, nowMillis);
    if (forecast.outcome() instanceof Outcome.Refused refusal) {
      throw Refusals.error(refusal, "");
    }
    dev.allot.api.v1.Job.Builder view =
        JobMessages.view(requireNonNull(forecast.job()), snapshot, nowMillis)
            .setReason(forecast.reason().word())
            .setMessage(forecast.reason().message());
    Optional.ofNullable(forecast.start())
        .map(JobMessages::plannedStart)
        .ifPresent(view::setPlannedStart);
    return view;
  }
}
