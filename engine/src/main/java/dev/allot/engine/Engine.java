package dev.allot.engine;

import dev.allot.engine.accounts.Accounts;
import dev.allot.engine.cluster.Cluster;
import dev.allot.engine.jobs.ArrayProgress;
import dev.allot.engine.jobs.Job;
import dev.allot.engine.jobs.JobSpec;
import dev.allot.engine.jobs.Reason;
import dev.allot.engine.policy.Backfill;
import dev.allot.engine.policy.Policy;
import dev.allot.engine.priority.Patience;
import dev.allot.engine.queue.Inspection;
import dev.allot.engine.queue.JobQueue;
import dev.allot.engine.queue.Pass;
import dev.allot.engine.queue.Promises;
import dev.allot.engine.queue.Rescues;
import dev.allot.engine.queue.Slips;
import dev.allot.engine.queue.Sweep;
import dev.allot.engine.queue.Waits;
import dev.allot.engine.shares.FairShare;
import dev.allot.engine.venues.Caps;
import dev.allot.engine.venues.Quotas;
import dev.allot.engine.venues.Venues;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * Makes every decision about jobs. It has no clock, threads or I/O, and the same events at the same
 * times always give the same decisions.
 *
 * <p>One thread applies any number of events and then calls {@link #decide}. If the decisions
 * cannot be stored, the engine is ahead of the truth: discard it, and build another from storage.
 */
public final class Engine {
  /**
   * What is fixed when the service starts.
   *
   * @param chargeIntervalMillis how often running jobs are charged
   * @param maxActiveJobs how many jobs may be pending or running at once, an array counting as one
   * @param maxActiveJobsPerUser how many of those may be one owner's
   * @param nodeOrder the order of node names, in which equal nodes are taken
   */
  public record Settings(
      long chargeIntervalMillis,
      int maxActiveJobs,
      int maxActiveJobsPerUser,
      Comparator<String> nodeOrder) {
    /** With no limit for each user. */
    public Settings(long chargeIntervalMillis, int maxActiveJobs, Comparator<String> nodeOrder) {
      this(chargeIntervalMillis, maxActiveJobs, maxActiveJobs, nodeOrder);
    }
  }

  private static final Outcome DONE = new Outcome.Accepted(List.of());

  /** How many jobs of each partition a forecast plans ahead of its own. */
  private static final int FORECAST_DEPTH = 500;

  /** Taking in a job costs about as much as looking at so many nodes. */
  private static final long JOB_WORK = 30;

  private final Settings settings;
  private final Cluster cluster;
  private final JobQueue queue = new JobQueue();
  private final Quotas quotas = new Quotas();
  private final Caps caps = new Caps();
  private final Slips slips = new Slips();
  private final Patience patience = new Patience();
  private final Waiters waiters = new Waiters();
  private final Sweep sweep = new Sweep();
  private final Promises promises;
  private final FairShare fairShare;
  private final JobBook book;
  private final DependencyRules rules;

  private Venues venues;
  private Rescues rescues = new Rescues(Map.of());
  private Horizon horizon = Horizon.NONE;
  private long work;
  private long patienceMillis;
  private long nextChargeMillis;
  private long nextPassMillis;
  private long decidedMillis;
  private boolean nodesKnown;
  private boolean nodesCurrent;
  private boolean policyChanged;
  private Waits waits = Waits.NODES_UNKNOWN;

  /** An engine with what storage holds: the policy, and the jobs that have not ended. */
  public Engine(Settings settings, Policy policy, List<Job> jobs, long lastJobId) {
    this.settings = settings;
    this.cluster = new Cluster(settings.nodeOrder());
    this.venues = new Venues(policy, Accounts.NONE, cluster);
    this.fairShare = new FairShare(policy, cluster);
    this.promises = new Promises(cluster);
    this.book =
        new JobBook(
            lastJobId,
            List.of(queue, cluster, quotas, caps, patience, waiters, fairShare, slips),
            fairShare::price);
    this.rules = new DependencyRules(book, waiters);
    jobs.forEach(book::restore);
  }

  /**
   * An engine that will decide as the snapshot's would. It takes time in proportion to the jobs.
   */
  public static Engine copyOf(Settings settings, Snapshot snapshot, long nowMillis) {
    List<Job> jobs = new ArrayList<>();
    snapshot.jobs().visit(0, Long.MAX_VALUE, false, jobs::add);
    Engine copy = new Engine(settings, snapshot.policy(), jobs, snapshot.lastJobId());
    if (!snapshot.nodes().isEmpty()) {
      copy.apply(new Event.Inventory(snapshot.nodes(), snapshot.topology()), nowMillis);
    }
    copy.cluster.setSeatsLeft(snapshot.memory().seatsLeft());
    copy.useSeatsOf(snapshot.accounts());
    for (Horizon.Missing missing : snapshot.horizon().missing()) {
      copy.quotas.addWaiting(missing.like(), missing.jobs());
      copy.caps.addWaiting(missing.like(), missing.jobs());
    }
    copy.fairShare.adopt(snapshot.shares(), copy.jobsOnNodes());
    copy.patience.adopt(snapshot.memory().longestWait());
    copy.patienceMillis = snapshot.patienceMillis();
    copy.horizon = snapshot.horizon();
    copy.rescues = new Rescues(snapshot.memory().rescues());
    copy.promises.inherit(
        snapshot.memory().plans().stream()
            .filter(plan -> snapshot.jobs().get(plan.job().id()) != null)
            .toList());
    copy.work = JOB_WORK * jobs.size() + snapshot.accounts().seats().size();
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
          ended.forEach(waiters::hurry);
          dispatcher(nowMillis).settle();
          new JobControls(
                  book,
                  admission(nowMillis),
                  rules,
                  control,
                  fairShare.accounts(),
                  settings,
                  nowMillis)
              .apply();
          // Nor may an array stay queued for a task that has been set back.
          ended.forEach(waiters::hurry);
          return new Outcome.Accepted(List.of(control.jobId()));
        }
        case Event.Recall recall -> book.restore(recall.job());
        case Event.Report report -> new RunReports(book).apply(report, nowMillis);
        case Event.Inventory inventory -> {
          cluster.replaceNodes(inventory.nodes());
          cluster.setTopology(inventory.topology());
          nodesKnown = true;
          nodesCurrent = true;
        }
        case Event.InventoryLost _ -> {
          nodesCurrent = false;
          waits = Waits.NODES_UNKNOWN;
        }
        case Event.TopologyChanged changed -> cluster.setTopology(changed.topology());
        case Event.NodeChanged changed -> cluster.putNode(changed.node());
        case Event.NodeRemoved removed -> cluster.removeNode(removed.name());
        case Event.Licences report -> new OtherManagers(book, cluster, nowMillis).count(report);
        case Event.StartedElsewhere started ->
            new OtherManagers(book, cluster, nowMillis).start(started);
        case Event.Extend wish ->
            new OtherManagers(book, cluster, nowMillis)
                .extend(wish, venues.policy(), promises.remembered());
        case Event.SetPolicy set -> {
          PolicyChange.check(venues.policy(), set.policy(), book.active());
          venues = new Venues(set.policy(), fairShare.accounts(), cluster);
          fairShare.setPolicy(set.policy(), book.onNodes());
          policyChanged = true;
        }
        case Event.SetDisabled set -> book.setDisabled(set.users(), nowMillis);
        case Event.SetAccounts(Accounts accounts) -> {
          useSeatsOf(accounts);
          fairShare.setAccounts(accounts, book.onNodes());
        }
      }
      nextPassMillis = Long.MIN_VALUE;
      return DONE;
    } catch (Refusal refusal) {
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
      nextPassMillis = Long.MIN_VALUE;
      nextChargeMillis = nowMillis;
    }
    decidedMillis = nowMillis;
    fairShare.advance(nowMillis);
    Dispatcher dispatcher = dispatcher(nowMillis);
    dispatcher.settle();
    if (book.hasChanges()) {
      nextPassMillis = Long.MIN_VALUE;
    }
    if (nextPassMillis == Long.MIN_VALUE) {
      sweep.disturb();
      queue.disturb();
    }
    // A start can free what was promised, or a job that waited for it, so passes go on until one
    // changes nothing.
    for (int changes = 0;
        mayPass && nodesCurrent && nextPassMillis <= nowMillis && changes < Pass.MAX_CHANGES; ) {
      Backfill backfill = venues.policy().backfill();
      patienceMillis = patience.millis(backfill, nowMillis);
      Pass.Result result =
          Pass.run(inputs(backfill, startsPerRanking(changes)), dispatcher, nowMillis);
      work += result.work() + fairShare.accounts().seats().size();
      dispatcher.settle();
      waits = result.waits();
      changes += result.changes();
      nextPassMillis =
          result.changes() > 0
              ? nowMillis
              : Math.min(result.wakeMillis(), fairShare.accounts().edgeAfter(nowMillis));
      if (result.changes() == 0 && !result.spent()) {
        slips.note(waits, venues, book::find, nowMillis);
      }
      if (result.spent()) {
        // What it has done is stored, and waiting events are heard, before another as long.
        break;
      }
    }
    if (nowMillis >= nextChargeMillis) {
      chargeRunningJobs(nowMillis);
    }
    long wakeMillis =
        Math.min(
            waiters.nextAlarmMillis(),
            book.countOnNodes() > 0 ? nextChargeMillis : Decisions.NEVER);
    wakeMillis = Math.min(wakeMillis, waiters.renew(nowMillis));
    Policy policy = policyChanged ? venues.policy() : null;
    policyChanged = false;
    return book.close(
        policy,
        nodesCurrent ? Math.min(wakeMillis, nextPassMillis) : wakeMillis,
        waiters.dependents()::isAwaited);
  }

  /**
   * The ended jobs of which others had yet to hear when storage was last written. They must be
   * recalled before the first decisions.
   */
  public List<Long> missingParents() {
    return waiters.dependents().awaited().stream()
        .filter(id -> book.find(id) == null)
        .sorted()
        .toList();
  }

  public Snapshot snapshot() {
    return new Snapshot(
        book.active(),
        book.lastId(),
        book.countOnNodes(),
        venues.policy(),
        venues.priorities().under(fairShare.latest(), patienceMillis),
        waits,
        nodesCurrent ? cluster.nodes() : List.of(),
        cluster.topology(),
        slips.log(),
        new Snapshot.Memory(
            patience.longest(),
            patienceMillis,
            rescues.lanes(),
            promises.remembered(),
            cluster.seatsLeft()),
        horizon);
  }

  /** How much it has done, counted in classes, nodes and runs looked at. */
  public long work() {
    return work;
  }

  /**
   * How a pending job stands at present. It changes nothing, but only a copy should be asked: it is
   * slow.
   */
  public Inspection inspect(long jobId, long nowMillis) {
    return Inspection.of(
        inputs(venues.policy().backfill(), Integer.MAX_VALUE), book.get(jobId), nowMillis);
  }

  /** The jobs whose runs should exist, by id. */
  public List<Job> jobsOnNodes() {
    return book.onNodes();
  }

  /** Spoils this engine, which must be a copy, to learn when a job just admitted would start. */
  Forecast forecast(Outcome.Accepted admitted, long nowMillis) {
    long id = admitted.jobIds().getFirst();
    Job asAdmitted = book.get(id);

    Dispatcher dispatcher = dispatcher(nowMillis);
    dispatcher.settle();
    Backfill real = venues.policy().backfill();
    waits = Pass.run(inputs(real, Integer.MAX_VALUE), dispatcher, nowMillis).waits();
    Job job = book.get(book.activeTasks(id).values().stream().findFirst().orElse(id));
    if (job.run() != null) {
      return new Forecast(
          admitted,
          asAdmitted,
          new Waits.Promise(nowMillis, job.run().partition(), job.run().shares()),
          Reason.NONE);
    }
    Reason reason = snapshot().reason(job);
    Backfill deep =
        new Backfill(
            Math.max(real.depth(), FORECAST_DEPTH),
            0,
            real.guardOldest(),
            real.patienceShare(),
            real.minPatienceSeconds(),
            real.maxPatienceSeconds(),
            real.shareTolerance());
    Optional<Waits.Promise> start =
        Pass.forecast(inputs(deep, Integer.MAX_VALUE), dispatcher, id, nowMillis)
            .map(
                plan ->
                    new Waits.Promise(
                        plan.startMillis(),
                        plan.venue().partition().name(),
                        plan.booking().shares()));
    return new Forecast(admitted, asAdmitted, start.orElse(null), reason);
  }

  /** The ended job that a control requeues, and its array. */
  private List<Long> endsUndoneBy(Event.Control control) {
    Job job = book.find(control.jobId());
    return job != null
            && job.state().hasEnded()
            && control.action().equals(Event.Verb.REQUEUE)
            && control.actor().controls(job, control.action(), fairShare.accounts())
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
    book.checkRoom(submissions.stream().map(one -> one.spec().owner()).toList(), settings);
    Admission admission = admission(nowMillis);
    List<Job> jobs = new ArrayList<>();
    for (Event.Submission submission : submissions) {
      try {
        jobs.add(admit(admission, submission, book.lastId() + jobs.size() + 1, nowMillis));
      } catch (Refusal refusal) {
        return refusal.refused().atItem(jobs.size());
      }
    }
    Gate gate = new Gate(book, waiters, rules);
    jobs.forEach(job -> gate.review(job, nowMillis));
    return new Outcome.Accepted(jobs.stream().map(Job::id).toList());
  }

  private Job admit(Admission admission, Event.Submission submission, long id, long nowMillis) {
    JobSpec spec = admission.admit(submission.spec());
    Admission.checkNice(spec.nice(), 0, submission.byAdministrator());
    ArrayProgress array = submission.array();
    admission.count(spec, array == null ? 1 : array.all().size());
    Job.Draft draft =
        Job.submitted(id, spec, submission.held() ? Job.Hold.USER : Job.Hold.NONE, nowMillis)
            .edit()
            .dependencies(submission.dependencies());
    Job job = (array == null ? draft : draft.array(array)).done();
    rules.check(job);
    return job;
  }

  private Dispatcher dispatcher(long nowMillis) {
    venues = venues.current();
    return new Dispatcher(
        book,
        waiters,
        job -> !nodesKnown || !venues.options(job.spec()).venues().isEmpty(),
        nowMillis);
  }

  private Admission admission(long nowMillis) {
    venues = venues.current();
    return new Admission(
        venues, fairShare.accounts(), cluster, quotas, caps, nodesKnown, nowMillis);
  }

  /** New usage alone leaves every venue, and so every promise, as it is. */
  private void useSeatsOf(Accounts next) {
    if (!next.hasSeatsOf(fairShare.accounts())) {
      venues = new Venues(venues.policy(), next, cluster);
      caps.reset(next, book.active());
    }
  }

  /**
   * One start, unless ranking again would cost more than the starts between, as in a burst of them.
   */
  private int startsPerRanking(int changesSoFar) {
    Accounts accounts = fairShare.accounts();
    return accounts.areEnforced()
        ? 1
            + changesSoFar / 32
            + queue.size() / 256
            + Math.max(0, queue.size() - 4096) / 32
            + accounts.seats().size() / 16_384
        : Integer.MAX_VALUE;
  }

  private Pass.Inputs inputs(Backfill backfill, int startsPerRanking) {
    venues = venues.current();
    return new Pass.Inputs(
        queue,
        cluster,
        venues,
        quotas,
        caps,
        promises,
        sweep,
        rescues,
        backfill,
        patienceMillis,
        venues.priorities().under(fairShare.current(), patienceMillis),
        startsPerRanking);
  }

  /** All runs are charged at the same moments, so that charging costs one commit an interval. */
  private void chargeRunningJobs(long nowMillis) {
    for (Job job : book.onNodes()) {
      if (job.presentRun().chargedUntilMillis() < nowMillis) {
        book.save(book.charge(job, nowMillis), nowMillis);
      }
    }
    nextChargeMillis = nowMillis + settings.chargeIntervalMillis();
  }
}
