package dev.allot.simulator.replay;

import static java.util.Objects.requireNonNull;

import dev.allot.engine.Engine;
import dev.allot.engine.Snapshot;
import dev.allot.engine.events.Decisions;
import dev.allot.engine.events.EngineSettings;
import dev.allot.engine.events.Event;
import dev.allot.engine.events.Outcome;
import dev.allot.engine.model.accounts.Accounts;
import dev.allot.engine.model.jobs.Job;
import dev.allot.engine.model.jobs.JobSpec;
import dev.allot.engine.model.jobs.JobState;
import dev.allot.engine.model.policy.Policy;
import dev.allot.engine.model.resources.NodeAllocation;
import dev.allot.engine.priority.fairshare.FairShareRankings;
import dev.allot.simulator.machine.Machine;
import dev.allot.simulator.workload.JobDetails;
import dev.allot.simulator.workload.LoggedJob;
import dev.allot.slurm.values.HostList;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.function.IntConsumer;

/**
 * Tells the service's own engine of each submission and each end, and notes what it starts. The
 * engine sees a job's limit, and learns its run time only when it ends.
 *
 * <p>All that happens in the same second is one batch, as it would be in the service.
 */
public final class Replay {
  /**
   * What came of a scenario.
   *
   * @param starts the jobs that ran to their ends, in the order of the log
   * @param shares the ranks at the end
   */
  public record Result(
      List<ReplayedJob> starts, UnrunJobs unrun, long preemptions, FairShareRankings shares) {}

  /** An idle machine has then been through all that a weekly reservation can bring. */
  private static final long IDLE_SECONDS = 15 * 86_400;

  private static final long NO_CHARGES = Long.MAX_VALUE / 2;
  private static final int JOBS_PER_PROGRESS = 1000;

  private static final EngineSettings SETTINGS =
      new EngineSettings(NO_CHARGES, Integer.MAX_VALUE, HostList.ORDER);

  /** A run's own end, or the moment at which it has been stopped to make way for another. */
  private record Ending(long second, long jobId, JobSpec spec, boolean isStop) {}

  private final Scenario scenario;
  private final EstimateScorer estimates;
  private final Engine engine;
  private final List<JobProgress> admitted = new ArrayList<>();
  private final UnrunJobs unrun = new UnrunJobs();
  private final Queue<Ending> endings =
      new PriorityQueue<>(
          Comparator.comparingLong(Ending::second).thenComparingLong(Ending::jobId));
  private int finished;
  private long preemptions;

  private Replay(Scenario scenario, EstimateScorer estimates) {
    this.scenario = scenario;
    this.estimates = estimates;
    this.engine = new Engine(SETTINGS, scenario.policy(), List.of(), 0);
    Machine machine = scenario.machine();
    engine.apply(new Event.Inventory(machine.nodes(), machine.topology()), millis(0));
    engine.apply(new Event.SetAccounts(scenario.accounts()), millis(0));
  }

  /** With no accounts and no estimates. */
  public static List<ReplayedJob> run(
      List<LoggedJob> jobs, Machine machine, Policy policy, IntConsumer progress) {
    return run(jobs, machine, policy, Accounts.NONE, new EstimateScorer(0), progress);
  }

  /**
   * The starts, in the order of the jobs. A job is left out if no connected nodes could hold it.
   *
   * @param progress is told now and then how many jobs have been submitted
   */
  public static List<ReplayedJob> run(
      List<LoggedJob> jobs,
      Machine machine,
      Policy policy,
      Accounts accounts,
      EstimateScorer estimates,
      IntConsumer progress) {
    Result result =
        run(
            new Scenario(jobs, machine, policy, accounts, Scenario.ANY_ORIGIN),
            estimates,
            progress);
    if (result.unrun().anyStuck()) {
      throw new IllegalStateException("Jobs wait on an idle machine");
    }
    return result.starts();
  }

  /** Goes on until every job has ended, or those that are left can never start. */
  public static Result run(Scenario scenario, EstimateScorer estimates, IntConsumer progress) {
    Replay replay = new Replay(scenario, estimates);
    replay.play(progress);
    return replay.result();
  }

  private void play(IntConsumer progress) {
    List<LoggedJob> jobs = scenario.jobs();
    long wake = Decisions.NEVER;
    long lastEvent =
        scenario.policy().reservations().stream()
            .mapToLong(one -> one.startMillis() / 1000 + one.seconds() - scenario.originSeconds())
            .max()
            .orElse(0);
    for (int next = 0; next < jobs.size() || finished < admitted.size(); ) {
      long event =
          Math.min(next < jobs.size() ? jobs.get(next).submit() : Long.MAX_VALUE, nextEnd());
      long second = Math.min(event, Math.ceilDiv(wake, 1000) - scenario.originSeconds());
      if (event < Long.MAX_VALUE) {
        lastEvent = Math.max(lastEvent, event);
      } else if (second > lastEvent + IDLE_SECONDS) {
        return;
      }
      endAt(second);
      int before = admitted.size();
      for (; next < jobs.size() && jobs.get(next).submit() == second; next++) {
        submit(jobs.get(next));
        if (next % JOBS_PER_PROGRESS == 0) {
          progress.accept(next);
        }
      }
      judgeArrivals(before);
      wake = decide(second);
      for (long id = before + 1L; id <= admitted.size(); id++) {
        if (progressOf(id).attempt == 0) {
          estimates.submitted(SETTINGS, engine, id, millis(second));
        }
      }
    }
  }

  private Result result() {
    Snapshot last = engine.snapshot();
    List<ReplayedJob> starts = new ArrayList<>();
    for (long id = 1; id <= admitted.size(); id++) {
      Job waiting = last.jobs().get(id);
      if (waiting != null) {
        unrun.stuck(progressOf(id).job, last.reason(waiting));
      }
      progressOf(id).result().ifPresent(starts::add);
    }
    return new Result(starts, unrun, preemptions, last.shares());
  }

  private long nextEnd() {
    return endings.isEmpty() ? Long.MAX_VALUE : endings.element().second();
  }

  private void endAt(long second) {
    Event.End end = new Event.End(millis(second), Event.Cause.EXITED, 0, null, "");
    while (nextEnd() == second) {
      Ending ending = endings.remove();
      JobProgress progress = progressOf(ending.jobId());
      engine.apply(new Event.Report(ending.jobId(), progress.attempt, null, end), millis(second));
      if (!ending.isStop()) {
        finished++;
        estimates.ended(ending.spec(), progress.job.run() * 1000);
      }
    }
  }

  private void submit(LoggedJob job) {
    JobDetails details = job.details();
    JobSpec spec =
        JobSpec.of(job.owner(), scenario.machine().request(job).withLicences(details.licences()))
            .with()
            .account(scenario.accounts().areEnforced() ? job.account() : "")
            .partitions(details.partitions())
            .qos(details.qos())
            .reservation(details.reservation())
            .limitSeconds(job.limit())
            .build();
    Event submit = new Event.Submit(List.of(new Event.Submission(spec, false)));
    switch (engine.apply(submit, millis(job.submit()))) {
      case Outcome.Accepted _ -> admitted.add(new JobProgress(job));
      case Outcome.Refused refusal -> unrun.refused(job, refusal);
    }
  }

  /** Before the pass, because a job's own start would count against its account. */
  private void judgeArrivals(int before) {
    if (scenario.accounts().areEnforced() && before < admitted.size()) {
      Snapshot snapshot = engine.snapshot();
      for (long id = before + 1L; id <= admitted.size(); id++) {
        progressOf(id).standing =
            Standing.of(snapshot.shares(), requireNonNull(snapshot.jobs().get(id)).spec());
      }
    }
  }

  private long decide(long second) {
    Decisions decisions = engine.decide(millis(second));
    for (Decisions.Order order : decisions.orders()) {
      if (order instanceof Decisions.Put(Job job)) {
        if (job.state() == JobState.RUNNING) {
          run(job, second);
        } else {
          preempt(job, second);
        }
      }
    }
    return decisions.wakeMillis();
  }

  private void run(Job job, long second) {
    JobProgress progress = progressOf(job.id());
    if (progress.attempt == 0) {
      estimates.started(job.id(), millis(second));
    }
    if (progress.attempt != job.attempt()) {
      List<NodeAllocation> parts = job.presentRun().parts();
      progress.begin(job.attempt(), second, parts.size(), scenario.machine().spread(parts));
      confirm(job, second);
    }
    endings.add(new Ending(progress.runFrom(second), job.id(), job.spec(), false));
  }

  /**
   * The engine times a suspension only for a run that its node has confirmed. That takes time, and
   * is left out where all jobs are of one rank, so that none can preempt another.
   */
  private void confirm(Job job, long second) {
    if (scenario.policy().partitions().size() > 1 || scenario.policy().qos().size() > 1) {
      Event.Start start = new Event.Start(millis(second), JobSpec.Payload.NONE.paths());
      engine.apply(new Event.Report(job.id(), job.attempt(), start, null), millis(second));
    }
  }

  /** A job that is told to stop does so at once. */
  private void preempt(Job job, long second) {
    JobProgress progress = progressOf(job.id());
    if (progress.interrupt(second)) {
      preemptions++;
      endings.removeIf(ending -> ending.jobId() == job.id());
    }
    if (job.state().isStopping()) {
      endings.add(new Ending(second, job.id(), job.spec(), true));
    }
    if (job.state() == JobState.PREEMPTING) {
      finished++;
      unrun.cancelled(progress.job);
    }
  }

  private JobProgress progressOf(long jobId) {
    return admitted.get((int) jobId - 1);
  }

  private long millis(long second) {
    return (scenario.originSeconds() + second) * 1000;
  }
}
