package dev.allot.engine;

import dev.allot.engine.cluster.Cluster;
import dev.allot.engine.events.Decisions;
import dev.allot.engine.events.EngineSettings;
import dev.allot.engine.events.Event;
import dev.allot.engine.events.Outcome;
import dev.allot.engine.events.RefusedException;
import dev.allot.engine.lifecycle.JobRegistry;
import dev.allot.engine.lifecycle.admission.Admission;
import dev.allot.engine.lifecycle.admission.PolicyChangeChecks;
import dev.allot.engine.lifecycle.controls.JobControls;
import dev.allot.engine.lifecycle.dependencies.DependencyRules;
import dev.allot.engine.lifecycle.dependencies.PendingJobGate;
import dev.allot.engine.lifecycle.dependencies.RecheckQueue;
import dev.allot.engine.lifecycle.runs.Dispatcher;
import dev.allot.engine.lifecycle.runs.ExternalReports;
import dev.allot.engine.lifecycle.runs.RunReports;
import dev.allot.engine.model.accounts.Accounts;
import dev.allot.engine.model.accounts.Spending;
import dev.allot.engine.model.jobs.ArrayProgress;
import dev.allot.engine.model.jobs.Job;
import dev.allot.engine.model.jobs.JobSpec;
import dev.allot.engine.model.policy.Partition;
import dev.allot.engine.model.policy.Policy;
import dev.allot.engine.priority.GuessKeeper;
import dev.allot.engine.priority.OvertakingLimit;
import dev.allot.engine.priority.fairshare.FairShare;
import dev.allot.engine.queue.JobQueue;
import dev.allot.engine.queue.LimitWaits;
import dev.allot.engine.queue.PlannedStarts;
import dev.allot.engine.queue.QueueInspection;
import dev.allot.engine.queue.ScanPosition;
import dev.allot.engine.queue.SchedulingPass;
import dev.allot.engine.queue.ShareAllowance;
import dev.allot.engine.queue.StartDelays;
import dev.allot.engine.queue.WaitReasons;
import dev.allot.engine.queue.eligibility.Eligibility;
import dev.allot.engine.queue.eligibility.LimitCounts;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Makes every decision about jobs. It has no clock, threads or I/O, and the same events at the same
 * times always give the same decisions.
 *
 * <p>One thread applies any number of events and then calls {@link #decide}. If the decisions
 * cannot be stored, the engine is ahead of the truth: discard it, and build another from storage.
 */
public final class Engine {

  private static final Outcome DONE = new Outcome.Accepted(List.of());

  /** As the time of the next pass, it says that something has changed, so that one is due now. */
  private static final long AT_ONCE = Long.MIN_VALUE;

  /** Taking in a job costs about as much as looking at so many nodes. */
  private static final long JOB_WORK = 30;

  private final EngineSettings settings;
  private final Cluster cluster;
  private final JobQueue queue = new JobQueue();
  private final LimitCounts limits;
  private final LimitWaits limitWaits = new LimitWaits();
  private final StartDelays startDelays = new StartDelays();
  private final OvertakingLimit overtakingLimit = new OvertakingLimit();
  private final RecheckQueue recheckQueue = new RecheckQueue();
  private final ScanPosition scanPosition = new ScanPosition();
  private final PlannedStarts plannedStarts;
  private final FairShare fairShare;
  private final GuessKeeper guesses;
  private final ShareAllowance allowance;
  private final JobRegistry registry;
  private final DependencyRules rules;

  private Eligibility eligibility;
  private SnapshotCutoff cutoff = SnapshotCutoff.NONE;
  private long work;
  private long overtakingMillis;
  private long nextChargeMillis;
  private long nextPassMillis;
  private long decidedMillis;
  private boolean nodesKnown;
  private boolean nodesCurrent;
  private boolean policyChanged;
  private WaitReasons waits = WaitReasons.NODES_UNKNOWN;

  /** An engine with what storage holds: the policy, and the jobs that have not ended. */
  public Engine(EngineSettings settings, Policy policy, List<Job> jobs, long lastJobId) {
    this.settings = settings;
    this.cluster = new Cluster(settings.nodeOrder());
    this.eligibility = new Eligibility(policy, Accounts.NONE, cluster);
    this.fairShare = new FairShare(policy, cluster);
    this.guesses = new GuessKeeper(fairShare::nowMillis);
    this.allowance = new ShareAllowance(fairShare);
    this.plannedStarts = new PlannedStarts(cluster);
    this.limits = new LimitCounts(policy, Accounts.NONE);
    cluster.quotas().reset(policy, List.of());
    this.registry =
        new JobRegistry(
            lastJobId,
            List.of(
                queue,
                cluster,
                limits,
                overtakingLimit,
                recheckQueue,
                fairShare,
                guesses,
                startDelays),
            this::charge);
    this.rules = new DependencyRules(registry, recheckQueue);
    jobs.forEach(registry::restore);
  }

  /**
   * An engine that will decide as the snapshot's would. It takes time in proportion to the jobs.
   */
  public static Engine copyOf(EngineSettings settings, Snapshot snapshot, long nowMillis) {
    List<Job> jobs = new ArrayList<>();
    snapshot.jobs().visit(0, Long.MAX_VALUE, false, jobs::add);
    Engine copy = new Engine(settings, snapshot.policy(), jobs, snapshot.lastJobId());
    if (!snapshot.nodes().isEmpty()) {
      copy.apply(new Event.Inventory(snapshot.nodes(), snapshot.topology()), nowMillis);
    }
    copy.cluster.setSeatsLeft(snapshot.memory().seatsLeft());
    copy.useAssociationsOf(snapshot.accounts());
    for (SnapshotCutoff.Missing missing : snapshot.cutoff().missing()) {
      copy.limits.addWaiting(missing.like(), missing.jobs());
    }
    copy.limits.report(snapshot.memory().spending(), 0);
    copy.fairShare.adopt(snapshot.shares(), copy.jobsOnNodes());
    copy.overtakingLimit.adopt(snapshot.memory().longestWait());
    copy.overtakingMillis = snapshot.overtakingMillis();
    copy.cutoff = snapshot.cutoff();
    copy.guesses.adopt(snapshot.priorities().guesses());
    copy.allowance.adopt(snapshot.memory().allowance());
    copy.plannedStarts.inherit(
        snapshot.memory().plans().stream()
            .filter(plan -> snapshot.jobs().get(plan.job().id()) != null)
            .toList());
    copy.plannedStarts.notePreemptors(copy.jobsOnNodes());
    copy.limitWaits.adopt(snapshot.memory().limitWaits());
    copy.work = JOB_WORK * jobs.size() + snapshot.accounts().associations().size();
    return copy;
  }

  public Outcome apply(Event event, long nowMillis) {
    fairShare.advance(nowMillis);
    try {
      switch (event) {
        case Event.Submit submit -> {
          return submit(submit.jobs(), nowMillis);
        }
        case Event.Control control -> {
          // A requeue must not hide an end from the jobs that wait for it.
          List<Long> ended = endsUndoneBy(control);
          ended.forEach(recheckQueue::hurry);
          dispatcher(nowMillis).recheckJobs();
          Admission admission = admission(nowMillis);
          new JobControls(
                  registry, admission, rules, control, fairShare.accounts(), settings, nowMillis)
              .apply();
          // Nor may an array stay queued for a task that has been set back.
          ended.forEach(recheckQueue::hurry);
          List<Outcome.RuleNote> notes = admission.takeNotes();
          return new Outcome.Accepted(
              List.of(control.jobId()),
              notes.isEmpty() ? Map.of() : Map.of(control.jobId(), notes));
        }
        case Event.Recall recall -> registry.restore(recall.job());
        case Event.Report report -> new RunReports(registry).apply(report, nowMillis);
        case Event.Inventory inventory -> {
          cluster.replaceNodes(inventory.nodes());
          cluster.setTopology(inventory.topology());
          nodesKnown = true;
          nodesCurrent = true;
        }
        case Event.InventoryLost _ -> {
          nodesCurrent = false;
          waits = WaitReasons.NODES_UNKNOWN;
        }
        case Event.TopologyChanged changed -> cluster.setTopology(changed.topology());
        case Event.NodeChanged changed -> cluster.putNode(changed.node());
        case Event.NodeRemoved removed -> cluster.removeNode(removed.name());
        case Event.Licences report ->
            new ExternalReports(registry, cluster, nowMillis).count(report);
        case Event.StartedElsewhere started ->
            new ExternalReports(registry, cluster, nowMillis).start(started);
        case Event.Extend extension ->
            new ExternalReports(registry, cluster, nowMillis)
                .extend(extension, eligibility.policy(), limits, plannedStarts.remembered());
        case Event.SetPolicy set -> {
          PolicyChangeChecks.check(
              eligibility.policy(),
              set.policy(),
              registry.active(),
              registry.onNodes(),
              cluster,
              nowMillis);
          limits.reset(set.policy(), fairShare.accounts(), registry.active());
          cluster.quotas().reset(set.policy(), registry.onNodes());
          eligibility = new Eligibility(set.policy(), fairShare.accounts(), cluster);
          fairShare.setPolicy(set.policy(), registry.onNodes());
          policyChanged = true;
        }
        case Event.SetDisabled set -> registry.setDisabled(set.users(), nowMillis);
        case Event.Import past -> registry.adopt(past);
        case Event.SetAccounts(Accounts accounts, Spending spending, long countedMillis) -> {
          limits.report(spending, countedMillis);
          useAssociationsOf(accounts);
          fairShare.setAccounts(accounts, registry.onNodes());
        }
      }
      nextPassMillis = AT_ONCE;
      return DONE;
    } catch (RefusedException refusal) {
      return refusal.refused();
    }
  }

  /** Starts what can start, charges what is due, and hands over all that has changed. */
  public Decisions decide(long nowMillis) {
    return decide(nowMillis, true);
  }

  /** The same, but a pass that is due may be left for a later call. */
  public Decisions decide(long nowMillis, boolean mayPass) {
    if (nowMillis < decidedMillis) {
      // The clock has been set back.
      nextPassMillis = AT_ONCE;
      nextChargeMillis = nowMillis;
    }
    decidedMillis = nowMillis;
    fairShare.advance(nowMillis);
    Dispatcher dispatcher = dispatcher(nowMillis);
    dispatcher.recheckJobs();
    if (registry.hasChanges()) {
      nextPassMillis = AT_ONCE;
    }
    if (nextPassMillis == AT_ONCE) {
      scanPosition.invalidate();
      queue.invalidate();
    }
    if (mayPass && nodesCurrent) {
      runPasses(dispatcher, nowMillis);
    }
    if (nowMillis >= nextChargeMillis) {
      chargeRunningJobs(nowMillis);
    }
    long wakeMillis =
        Math.min(
            recheckQueue.nextAlarmMillis(),
            registry.countOnNodes() > 0 ? nextChargeMillis : Decisions.NEVER);
    wakeMillis = Math.min(wakeMillis, recheckQueue.renew(nowMillis));
    Policy policy = policyChanged ? eligibility.policy() : null;
    policyChanged = false;
    return registry.close(
        policy,
        nodesCurrent ? Math.min(wakeMillis, nextPassMillis) : wakeMillis,
        recheckQueue.dependents()::isAwaited);
  }

  /**
   * The ended jobs of which others had yet to hear when storage was last written. They must be
   * recalled before the first decisions.
   */
  public List<Long> missingParents() {
    return recheckQueue.dependents().awaited().stream()
        .filter(id -> registry.find(id) == null)
        .sorted()
        .toList();
  }

  public Snapshot snapshot() {
    return new Snapshot(
        registry.active(),
        registry.lastId(),
        registry.countOnNodes(),
        eligibility.policy(),
        eligibility.priorities().under(fairShare.latest(), guesses.guesses(), overtakingMillis),
        waits,
        nodesCurrent ? cluster.nodes() : List.of(),
        cluster.backends(),
        cluster.topology(),
        startDelays.log(),
        new Snapshot.Memory(
            overtakingLimit.longest(),
            overtakingMillis,
            allowance.state(),
            limitWaits.known(),
            eligibility.partitionSizes(),
            plannedStarts.remembered(),
            cluster.seatsLeft(),
            limits.spending()),
        cutoff);
  }

  /** How much it has done, counted in classes, nodes and runs looked at. */
  public long work() {
    return work;
  }

  /**
   * How a pending job stands at present. It changes nothing, but only a copy should be asked: it is
   * slow.
   */
  public QueueInspection inspect(long jobId, long nowMillis) {
    return QueueInspection.of(inputs(Integer.MAX_VALUE), registry.get(jobId), nowMillis);
  }

  /** The jobs whose runs should exist, by id. */
  public List<Job> jobsOnNodes() {
    return registry.onNodes();
  }

  /**
   * A start can free the nodes of a planned start, or let in a job that waited for it. So passes go
   * on until one changes nothing.
   */
  private void runPasses(Dispatcher dispatcher, long nowMillis) {
    for (int changes = 0; nextPassMillis <= nowMillis && changes < SchedulingPass.MAX_CHANGES; ) {
      overtakingMillis = overtakingLimit.millis(eligibility.policy().backfill(), nowMillis);
      eligibility = eligibility.current();
      allowance.settle(eligibility, fairShare.current(), nowMillis);
      SchedulingPass.Result result =
          SchedulingPass.run(inputs(startsPerRanking(changes)), dispatcher, nowMillis);
      work += result.work() + fairShare.accounts().associations().size();
      dispatcher.recheckJobs();
      waits = result.waits();
      changes += result.changes();
      nextPassMillis =
          result.changes() > 0
              ? nowMillis
              : Math.min(result.wakeMillis(), fairShare.accounts().edgeAfter(nowMillis));
      if (result.changes() == 0 && !result.spent()) {
        startDelays.note(waits, eligibility, registry::find, nowMillis);
      }
      if (result.spent()) {
        // What it has done is stored, and waiting events are heard, before another as long.
        break;
      }
    }
  }

  /** The ended job that a control requeues, and its array. */
  private List<Long> endsUndoneBy(Event.Control control) {
    Job job = registry.find(control.jobId());
    return job != null
            && job.state().hasEnded()
            && control.action().requeues()
            && control.requester().controls(job, control.action(), fairShare.accounts())
        ? List.of(job.id(), job.arrayId())
        : List.of();
  }

  private Outcome submit(List<Event.Submission> submissions, long nowMillis) {
    submissions.stream()
        .collect(
            Collectors.groupingBy(
                one -> one.spec().owner(),
                TreeMap::new,
                Collectors.summingLong(one -> one.dependencies().terms().size())))
        .forEach(rules::checkRoom);
    registry.checkRoom(
        submissions.stream()
            .flatMap(
                one -> Collections.nCopies(1 + one.followers().size(), one.spec().owner()).stream())
            .toList(),
        settings);
    Admission admission = admission(nowMillis);
    List<Job> jobs = new ArrayList<>();
    List<Long> ids = new ArrayList<>();
    Map<Long, List<Outcome.RuleNote>> notes = new HashMap<>();
    for (Event.Submission submission : submissions) {
      try {
        long id = registry.lastId() + jobs.size() + 1;
        jobs.addAll(admit(admission, submission, id, nowMillis));
        ids.add(id);
        notes.put(id, admission.takeNotes());
      } catch (RefusedException refusal) {
        return refusal.refused().atItem(ids.size());
      }
    }
    PendingJobGate gate = new PendingJobGate(registry, recheckQueue, rules);
    // Whatever ends a leader at once must find its followers.
    jobs.stream()
        .filter(job -> job.spec().component().exists())
        .forEach(job -> registry.save(job, nowMillis));
    jobs.stream()
        .filter(job -> !job.spec().component().follows())
        .forEach(job -> gate.review(job, nowMillis));
    return new Outcome.Accepted(ids, notes);
  }

  /** The job, and after it any other components. */
  private List<Job> admit(
      Admission admission, Event.Submission submission, long id, long nowMillis) {
    List<JobSpec> specs =
        submission.followers().isEmpty()
            ? List.of(
                admission.admit(
                    submission.spec(),
                    submission.array() == null ? 0 : submission.array().all().size()))
            : admission.admit(
                Stream.concat(Stream.of(submission.spec()), submission.followers().stream())
                    .toList(),
                id);
    ArrayProgress array = submission.array();
    // What the site's rules set is not the owner's doing.
    Stream.concat(Stream.of(submission.spec()), submission.followers().stream())
        .forEach(asked -> Admission.checkNice(asked.nice(), 0, submission.byAdministrator()));
    List<Job> jobs = new ArrayList<>();
    for (JobSpec spec : specs) {

      admission.count(spec, array == null ? 1 : array.all().size());
      jobs.add(
          Job.submitted(
              id + jobs.size(),
              spec,
              submission.held() ? Job.Hold.USER : Job.Hold.NONE,
              nowMillis));
    }
    jobs.set(0, jobs.getFirst().withDependencies(submission.dependencies()).withArray(array));
    rules.check(jobs.getFirst());
    return jobs;
  }

  private Dispatcher dispatcher(long nowMillis) {
    eligibility = eligibility.current();
    return new Dispatcher(
        registry,
        recheckQueue,
        job -> !nodesKnown || !eligibility.options(job.spec()).partitions().isEmpty(),
        cluster,
        nowMillis);
  }

  private Admission admission(long nowMillis) {
    eligibility = eligibility.current();
    return new Admission(eligibility, fairShare.accounts(), cluster, limits, nodesKnown, nowMillis);
  }

  /** New usage alone leaves every eligible partition, and so every planned start, as it is. */
  private void useAssociationsOf(Accounts next) {
    if (!next.hasAssociationsOf(fairShare.accounts())) {
      eligibility = new Eligibility(eligibility.policy(), next, cluster);
      limits.reset(eligibility.policy(), next, registry.active());
    }
  }

  /**
   * How many jobs a pass may start before fair share is ranked again. That is one on a quiet
   * cluster. Ranking costs more with a long queue or many associations, and is done less often then
   * and during a burst of starts.
   */
  private int startsPerRanking(int changesSoFar) {
    Accounts accounts = fairShare.accounts();
    return accounts.areEnforced()
        ? 1
            + changesSoFar / 32
            + queue.size() / 256
            + Math.max(0, queue.size() - 4096) / 32
            + accounts.associations().size() / 16_384
        : Integer.MAX_VALUE;
  }

  private SchedulingPass.Inputs inputs(int startsPerRanking) {
    eligibility = eligibility.current();
    return new SchedulingPass.Inputs(
        queue,
        cluster,
        eligibility,
        limits,
        plannedStarts,
        scanPosition,
        limitWaits,
        allowance,
        guesses,
        eligibility.policy().backfill(),
        overtakingMillis,
        eligibility.priorities().under(fairShare.current(), guesses.guesses(), overtakingMillis),
        startsPerRanking);
  }

  /** All runs are charged at the same moments, so that charging costs one commit an interval. */
  private void chargeRunningJobs(long nowMillis) {
    for (Job job : registry.onNodes()) {
      if (job.presentRun().chargedUntilMillis() < nowMillis) {
        registry.save(registry.charge(job, nowMillis), nowMillis);
      }
    }
    nextChargeMillis = nowMillis + settings.chargeIntervalMillis();
    if (limits.takeEased()) {
      nextPassMillis = AT_ONCE;
    }
  }

  private Decisions.Charge charge(Job job, long fromMillis, long toMillis) {
    limits.spend(job, toMillis - fromMillis, fairShare.nowMillis());
    String partitionQos =
        eligibility.policy().partition(job.presentRun().partition()).map(Partition::qos).orElse("");
    return new Decisions.Charge(job, partitionQos, fairShare.price(job), fromMillis, toMillis);
  }
}
