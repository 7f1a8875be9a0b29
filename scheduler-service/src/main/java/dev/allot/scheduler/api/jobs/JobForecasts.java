package dev.allot.scheduler.api.jobs;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.util.Timestamps;
import dev.allot.api.v1.Explanation;
import dev.allot.engine.Snapshot;
import dev.allot.engine.events.EngineSettings;
import dev.allot.engine.events.Event;
import dev.allot.engine.events.Outcome;
import dev.allot.engine.explain.Explainer;
import dev.allot.engine.explain.Trial;
import dev.allot.engine.model.jobs.Job;
import dev.allot.engine.model.jobs.JobState;
import dev.allot.engine.model.jobs.Reason;
import dev.allot.platform.errors.ApiErrors;
import dev.allot.platform.limits.ConcurrencyLimit;
import dev.allot.scheduler.commit.EndedJobLoader;
import dev.allot.scheduler.followers.runtimes.RunTimeLearner;
import dev.allot.scheduler.leader.Leader;
import dev.allot.scheduler.leader.RefusalErrors;
import dev.allot.scheduler.mapping.ExplanationMessages;
import dev.allot.scheduler.mapping.ForecastMessages;
import dev.allot.scheduler.mapping.JobMessages;
import dev.allot.scheduler.mapping.RuleNotes;
import dev.allot.scheduler.settings.SchedulerSettings;
import dev.allot.scheduler.store.history.History;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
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
          Trial trial = trial(asked.job().submission(), snapshot, explainer.nowMillis());
          Job job = requireNonNull(trial.job());
          Explanation.Builder answer = explained(explainer, trial.snapshot(), job).clearStory();
          if (job.state().holdsNodes()) {
            answer
                .setSummary("It would start now.")
                .setPlannedStartTime(Timestamps.fromMillis(explainer.nowMillis()));
          }
          answer
              .addAllRules(RuleNotes.effects(trial.notes()))
              .getJobBuilder()
              .addAllWarnings(asked.warningsFor(job.spec(), snapshot))
              .addAllWarnings(RuleNotes.warnings(trial.notes()));
          return answer.build();
        });
  }

  Explanation explain(JobName name) {
    return limited(
        snapshot -> {
          Job found =
              finder.find(Set.of(name), snapshot.jobs()).stream()
                  .findFirst()
                  .orElseThrow(name::unknown);
          if (!JobVisibility.current(snapshot).oversees(found.spec())) {
            throw ApiErrors.denied(
                "Job %s is not yours. Only its owner, a coordinator of its account or an administrator may ask why it waits."
                    .formatted(found.label()));
          }
          Job job =
              found.state() == JobState.PENDING && !found.isStandIn()
                  ? snapshot.jobs().get(found.id())
                  : found;
          if (job == null) {
            throw ApiErrors.unavailable("Job " + found.label() + " has just changed. Try again.");
          }
          return explained(explainer(snapshot), snapshot, job).build();
        });
  }

  private static Explanation.Builder explained(Explainer explainer, Snapshot snapshot, Job job) {
    dev.allot.engine.explain.Explanation why = explainer.explain(snapshot, job);
    long nowMillis = explainer.nowMillis();
    return ExplanationMessages.message(why)
        .setJob(
            new ForecastMessages(why.forecast(), false)
                .addTo(JobMessages.view(job, snapshot, nowMillis), job, nowMillis));
  }

  private <A> A limited(Function<Snapshot, A> trial) {
    return trials.pass(() -> trial.apply(leader.snapshot()));
  }

  private Explainer explainer(Snapshot snapshot) {
    JobVisibility visibility = JobVisibility.current(snapshot);
    return new Explainer(
        settings, learner.model(), visibility::mayKnowWhose, history::jobs, clock.millis());
  }

  private Trial trial(Event.Submission submission, Snapshot snapshot, long nowMillis) {
    List<Job> recalled =
        EndedJobLoader.of(
            new Event.Submit(List.of(submission)).mentions(), snapshot.jobs(), history::jobs);
    Trial trial = Trial.of(settings, snapshot, recalled, submission, nowMillis);
    if (trial.outcome() instanceof Outcome.Refused refusal) {
      throw RefusalErrors.error(refusal, "");
    }
    return trial;
  }

  private dev.allot.api.v1.Job.Builder view(Submission asked, Snapshot snapshot) {
    Event.Submission submission = asked.job().submission();
    long nowMillis = clock.millis();
    Trial trial = trial(submission, snapshot, nowMillis);
    Job job = requireNonNull(trial.admitted());
    Reason reason = trial.snapshot().reason(requireNonNull(trial.job()));
    dev.allot.api.v1.Job.Builder view =
        JobMessages.view(job, snapshot, nowMillis)
            .addAllWarnings(asked.warningsFor(job.spec(), snapshot))
            .addAllWarnings(RuleNotes.warnings(trial.notes()))
            .setReason(reason.word())
            .setMessage(reason.message());
    Event.Submission unconditional = Trial.unconditional(submission);
    (unconditional.equals(submission) ? trial : trial(unconditional, snapshot, nowMillis))
        .planned(settings, nowMillis)
        .map(
            planned ->
                ForecastMessages.message(planned.start()).setAtEarliest(planned.atEarliest()))
        .ifPresent(view::setPlannedStart);
    return view;
  }
}
