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
import dev.allot.engine.model.policy.Policy;
import dev.allot.engine.model.resources.NodeAllocation;
import dev.allot.simulator.machine.Machine;
import dev.allot.simulator.workload.LoggedJob;
import dev.allot.slurm.values.HostList;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.function.IntConsumer;
import java.util.stream.LongStream;

/**
 * Tells the service's own engine of each submission and each end, and notes what it starts. The
 * engine sees a job's limit, and learns its run time only when it ends.
 *
 * <p>All that happens in the same second is one batch, as it would be in the service.
 */
public final class Replay {
  /** A log's time 0 is put a day into the engine's, for which 0 means "not set". */
  private static final long ORIGIN_SECONDS = 86_400;

  private static final long NO_CHARGES = Long.MAX_VALUE / 2;
  private static final int JOBS_PER_PROGRESS = 1000;

  private static final EngineSettings SETTINGS =
      new EngineSettings(NO_CHARGES, Integer.MAX_VALUE, HostList.ORDER);

  private record Ending(long second, long jobId, JobSpec spec) {}

  private final Machine machine;
  private final Accounts accounts;
  private final EstimateScorer estimates;
  private final Engine engine;
  private final List<LoggedJob> admitted = new ArrayList<>();
  private final List<Standing> standings = new ArrayList<>();
  private final Map<Long, ReplayedJob> starts = new HashMap<>();
  private final Queue<Ending> endings =
      new PriorityQueue<>(
          Comparator.comparingLong(Ending::second).thenComparingLong(Ending::jobId));

  private Replay(Machine machine, Policy policy, Accounts accounts, EstimateScorer estimates) {
    this.accounts = accounts;
    this.estimates = estimates;
    this.machine = machine;
    this.engine = new Engine(SETTINGS, policy, List.of(), 0);
    engine.apply(new Event.Inventory(machine.nodes(), machine.topology()), millis(0));
    engine.apply(new Event.SetAccounts(accounts), millis(0));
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
    Replay replay = new Replay(machine, policy, accounts, estimates);
    long wake = Decisions.NEVER;
    for (int next = 0;
        next < jobs.size()
            || !replay.endings.isEmpty()
            || replay.starts.size() < replay.admitted.size(); ) {
      long second =
          Math.min(next < jobs.size() ? jobs.get(next).submit() : Long.MAX_VALUE, replay.nextEnd());
      second = Math.min(second, Math.ceilDiv(wake, 1000) - ORIGIN_SECONDS);
      if (second > NO_CHARGES / 2000) {
        throw new IllegalStateException("Jobs wait on an idle machine");
      }
      replay.endAt(second);
      int before = replay.admitted.size();
      for (; next < jobs.size() && jobs.get(next).submit() == second; next++) {
        replay.submit(jobs.get(next));
        if (next % JOBS_PER_PROGRESS == 0) {
          progress.accept(next);
        }
      }
      replay.judgeArrivals();
      wake = replay.decide(second);
      for (long id = before + 1L; id <= replay.admitted.size(); id++) {
        if (!replay.starts.containsKey(id)) {
          estimates.submitted(SETTINGS, replay.engine, id, millis(second));
        }
      }
    }
    return LongStream.rangeClosed(1, replay.admitted.size())
        .mapToObj(id -> requireNonNull(replay.starts.get(id)))
        .toList();
  }

  private long nextEnd() {
    return endings.isEmpty() ? Long.MAX_VALUE : endings.element().second();
  }

  private void endAt(long second) {
    Event.End end = new Event.End(millis(second), Event.Cause.EXITED, 0, null, "");
    while (nextEnd() == second) {
      Ending ending = endings.remove();
      engine.apply(new Event.Report(ending.jobId(), 1, null, end), millis(second));
      estimates.ended(ending.spec(), admitted.get((int) ending.jobId() - 1).run() * 1000);
    }
  }

  private void submit(LoggedJob job) {
    JobSpec spec =
        JobSpec.of(job.owner(), machine.request(job.processors()))
            .withAccount(accounts.areEnforced() ? job.account() : "")
            .withLimitSeconds(job.limit());
    Event submit = new Event.Submit(List.of(new Event.Submission(spec, false)));
    if (engine.apply(submit, millis(job.submit())) instanceof Outcome.Accepted) {
      admitted.add(job);
    }
  }

  /** Before the pass, because a job's own start would count against its account. */
  private void judgeArrivals() {
    Snapshot snapshot =
        accounts.areEnforced() && standings.size() < admitted.size() ? engine.snapshot() : null;
    while (standings.size() < admitted.size()) {
      standings.add(
          snapshot == null
              ? Standing.NEITHER
              : Standing.of(
                  snapshot.shares(),
                  requireNonNull(snapshot.jobs().get(standings.size() + 1L)).spec()));
    }
  }

  private long decide(long second) {
    Decisions decisions = engine.decide(millis(second));
    for (Decisions.Order order : decisions.orders()) {
      if (order instanceof Decisions.Put(Job job)) {
        List<NodeAllocation> parts = job.presentRun().parts();
        ReplayedJob start =
            new ReplayedJob(
                admitted.get((int) job.id() - 1),
                second,
                parts.size(),
                machine.spread(parts),
                standings.get((int) job.id() - 1));
        starts.put(job.id(), start);
        endings.add(new Ending(start.end(), job.id(), job.spec()));
        estimates.started(job.id(), millis(second));
      }
    }
    return decisions.wakeMillis();
  }

  private static long millis(long second) {
    return (ORIGIN_SECONDS + second) * 1000;
  }
}
