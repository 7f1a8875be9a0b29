package dev.allot.scheduler.api.jobs;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.util.Timestamps;
import dev.allot.api.v1.Explanation;
import dev.allot.engine.Forecast;
import dev.allot.engine.Snapshot;
import dev.allot.engine.events.EngineSettings;
import dev.allot.engine.events.Event;
import dev.allot.engine.events.Outcome;
import dev.allot.engine.explain.Explainer;
import dev.allot.engine.model.jobs.Job;
import dev.allot.engine.model.jobs.JobState;
import dev.allot.platform.errors.ApiErrors;
import dev.allot.platform.limits.ConcurrencyLimit;
import dev.allot.scheduler.commit.EndedJobLoader;
import dev.allot.scheduler.followers.runtimes.RunTimeLearner;
import dev.allot.scheduler.leader.Leader;
import dev.allot.scheduler.leader.RefusalErrors;
import dev.allot.scheduler.mapping.ExplanationMessages;
import dev.allot.scheduler.mapping.JobMessages;
import dev.allot.scheduler.settings.SchedulerSettings;
import dev.allot.scheduler.store.history.History;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.springframework.stereotype.Component;

/**
 * Answers {@code allot why}, {@code allot plan} and {@code sbatch --test-only}. Each answer works
 * on a copy of the queue, so only a few run at once.
 */
@Component
class JobForecasts {
  private static final int CONCURRENT_TRIALS = 3;
  private static final Duration LONGEST_WAIT = Duration.ofSeconds(10);

  private final Leader leader;
  private final History history;
  private final JobFinder finder;
  private final RunTimeLearner learner;
  private final EngineSettings settings;
  private final InstantSource clock;
  private final ConcurrencyLimit trials =
      new ConcurrencyLimit(
          CONCURRENT_TRIALS,
          1,
          LONGEST_WAIT,
          "Too many tests and explanations of jobs are waiting. Try again shortly.");

  JobForecasts(
      Leader leader,
      History history,
      JobFinder finder,
      RunTimeLearner learner,
      SchedulerSettings settings,
      InstantSource clock) {
    this.finder = finder;
    this.learner = learner;
    this.leader = leader;
    this.history = history;
    this.settings = settings.engine();
    this.clock = clock;
  }

  dev.allot.api.v1.Job test(Submission submission) {
    return limited(snapshot -> view(submission, snapshot).build());
  }

  Explanation plan(Submission asked) {
    return limited(
        snapshot -> {
          Explainer explainer = explainer(snapshot);
          Event.Submission submission = asked.job().submission();
          Explainer.Trial trial =
              explainer.submit(snapshot, recalled(submission, snapshot), submission);
          if (trial.outcome() instanceof Outcome.Refused refusal) {
            throw RefusalErrors.error(refusal, "");
          }
          Job job = requireNonNull(trial.job());
          Explanation.Builder answer =
              ExplanationMessages.message(explainer.explain(trial.snapshot(), job));
          if (job.state().holdsNodes()) {
            answer
                .setSummary("It would start now.")
                .setPlannedStartTime(Timestamps.fromMillis(explainer.nowMillis()));
          }
          return answer
              .setJob(
                  JobMessages.view(job, trial.snapshot(), explainer.nowMillis())
                      .addAllWarnings(asked.warningsFor(job.spec(), snapshot)))
              .build();
        });
  }

  Explanation explain(JobName name) {
    return limited(
        snapshot -> {
          Job found =
              finder.find(Set.of(name), snapshot.jobs()).stream()
                  .findFirst()
                  .orElseThrow(name::unknown);
          boolean waits = found.state() == JobState.PENDING;
          Job job = waits ? snapshot.jobs().get(found.id()) : found;
          if (!JobVisibility.current(snapshot).oversees(found.spec())) {
            throw ApiErrors.denied(
                "Job %s is not yours. Only its owner, a coordinator of its account or an administrator may ask why it waits."
                    .formatted(found.label()));
          }
          if (job == null) {
            throw ApiErrors.unavailable("Job " + found.label() + " has just changed. Try again.");
          }
          Explainer explainer = explainer(snapshot);
          return ExplanationMessages.message(
                  waits && JobFinder.isStandIn(found)
                      ? explainer.explainTask(snapshot, job, name.index())
                      : explainer.explain(snapshot, job))
              .setJob(JobMessages.view(found, snapshot, explainer.nowMillis()))
              .build();
        });
  }

  private <A> A limited(Function<Snapshot, A> trial) {
    return trials.pass(() -> trial.apply(leader.snapshot()));
  }

  private Explainer explainer(Snapshot snapshot) {
    JobVisibility visibility = JobVisibility.current(snapshot);
    return new Explainer(settings, learner.model(), visibility::mayKnowWhose, clock.millis());
  }

  private List<Job> recalled(Event.Submission submission, Snapshot snapshot) {
    return EndedJobLoader.of(
        new Event.Submit(List.of(submission)).mentions(), snapshot.jobs(), history::jobs);
  }

  private dev.allot.api.v1.Job.Builder view(Submission asked, Snapshot snapshot) {
    Event.Submission submission = asked.job().submission();
    long nowMillis = clock.millis();
    Forecast forecast =
        Forecast.of(settings, snapshot, recalled(submission, snapshot), submission, nowMillis);
    if (forecast.outcome() instanceof Outcome.Refused refusal) {
      throw RefusalErrors.error(refusal, "");
    }
    Job job = requireNonNull(forecast.job());
    dev.allot.api.v1.Job.Builder view =
        JobMessages.view(job, snapshot, nowMillis)
            .addAllWarnings(asked.warningsFor(job.spec(), snapshot))
            .setReason(forecast.reason().word())
            .setMessage(forecast.reason().message());
    Optional.ofNullable(forecast.start())
        .map(JobMessages::plannedStart)
        .ifPresent(view::setPlannedStart);
    return view;
  }
}
