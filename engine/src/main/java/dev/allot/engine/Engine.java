package dev.allot.engine;

import dev.allot.engine.cluster.Cluster;
import dev.allot.engine.cluster.Partition;
import dev.allot.engine.jobs.Job;
import dev.allot.engine.jobs.JobSpec;
import dev.allot.engine.jobs.Lifecycle;
import dev.allot.engine.jobs.Run;
import dev.allot.engine.queue.Pass;
import dev.allot.engine.queue.Waits;
import dev.allot.engine.resources.Share;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * Makes every decision about jobs. It has no clock, threads or I/O, and the same events at the same
 * times always give the same decisions.
 *
 * <p>One thread applies any number of events and then calls {@link #decide}. If the decisions
 * cannot be stored, the engine is ahead of the truth: discard it, and build another from storage.
 */
public final class Engine {
  /**
   * What a site may choose.
   *
   * @param chargeIntervalMillis how often running jobs are charged
   * @param maxActiveJobs how many jobs may be pending or running at once
   * @param nodeOrder the order of node names, in which equal nodes are taken
   */
  public record Settings(
      long chargeIntervalMillis, int maxActiveJobs, Comparator<String> nodeOrder) {}

  private static final int MAX_PARTITIONS = 1000;
  private static final Outcome DONE = new Outcome.Accepted(List.of());

  private final Settings settings;
  private final Cluster cluster;
  private final JobBook book;
  private final Admission admission;
  private final JobControls controls;
  private final RunReports reports;
  private long lastJobId;
  private long nextChargeMillis;
  private boolean inventoryCurrent;
  private boolean passDue;
  private boolean partitionsChanged;
  private Waits waits = Waits.NODES_UNKNOWN;

  /** An engine with what storage holds: all partitions, and the jobs that have not ended. */
  public Engine(Settings settings, List<Partition> partitions, List<Job> jobs, long lastJobId) {
    this.settings = settings;
    this.lastJobId = lastJobId;
    this.cluster = new Cluster(settings.nodeOrder());
    this.book = new JobBook(cluster);
    this.admission = new Admission(cluster);
    this.controls = new JobControls(book, admission);
    this.reports = new RunReports(book);
    partitions.forEach(cluster::putPartition);
    jobs.forEach(book::restore);
  }

  public Outcome apply(Event event, long nowMillis) {
    try {
      switch (event) {
        case Event.Submit submit -> {
          return submit(submit.jobs(), nowMillis);
        }
        case Event.Control control -> {
          controls.apply(control, nowMillis);
          return new Outcome.Accepted(List.of(control.jobId()));
        }
        case Event.Recall recall -> book.restore(recall.job());
        case Event.Report report -> reports.apply(report, nowMillis);
        case Event.Inventory inventory -> {
          cluster.replaceNodes(inventory.nodes());
          admission.inventoryArrived();
          inventoryCurrent = true;
        }
        case Event.InventoryLost _ -> {
          inventoryCurrent = false;
          waits = Waits.NODES_UNKNOWN;
        }
        case Event.NodeChanged changed -> cluster.putNode(changed.node());
        case Event.NodeRemoved removed -> cluster.removeNode(removed.name());
        case Event.PutPartition put -> putPartition(put.partition(), put.isNew());
        case Event.DeletePartition delete -> deletePartition(delete.name());
      }
      passDue = true;
      return DONE;
    } catch (Refusal refusal) {
      return refusal.refused();
    }
  }

  /** Starts what can start, charges what is due, and hands over all that has changed. */
  public Decisions decide(long nowMillis) {
    if (inventoryCurrent && (passDue || book.hasChanges())) {
      Pass.Result result =
          Pass.run(book.queue(), cluster, (id, shares) -> start(id, shares, nowMillis));
      waits = result.waits();
      passDue = result.unfinished();
    }
    if (nowMillis >= nextChargeMillis) {
      chargeRunningJobs(nowMillis);
    }
    long wakeMillis = book.countOnNodes() > 0 ? nextChargeMillis : Decisions.NEVER;
    List<Partition> partitions =
        partitionsChanged ? List.copyOf(cluster.partitions().values()) : null;
    partitionsChanged = false;
    return book.close(partitions, inventoryCurrent && passDue ? nowMillis : wakeMillis);
  }

  public Snapshot snapshot() {
    return new Snapshot(
        book.active(),
        cluster.partitions(),
        waits,
        book.countOnNodes(),
        inventoryCurrent ? cluster.size() : 0);
  }

  /** The jobs whose runs should exist, by id. */
  public List<Job> jobsOnNodes() {
    return book.onNodes();
  }

  private Outcome submit(List<Event.Submission> submissions, long nowMillis) {
    if (book.active().size() + submissions.size() > settings.maxActiveJobs()) {
      return new Outcome.Refused(
          Outcome.Kind.FULL,
          "The queue is full, with %d jobs. Try again when some have ended."
              .formatted(book.active().size()));
    }
    List<Job> jobs = new ArrayList<>();
    for (Event.Submission submission : submissions) {
      try {
        JobSpec spec = admission.admit(submission.spec());
        Job.Hold hold = submission.held() ? Job.Hold.USER : Job.Hold.NONE;
        jobs.add(Job.submitted(lastJobId + jobs.size() + 1, spec, hold, nowMillis));
      } catch (Refusal refusal) {
        return refusal.refused().atItem(jobs.size());
      }
    }
    lastJobId += jobs.size();
    jobs.forEach(job -> book.save(job, nowMillis));
    return new Outcome.Accepted(jobs.stream().map(Job::id).toList());
  }

  private void start(long jobId, List<Share> shares, long nowMillis) {
    Job placed = book.get(jobId).edit().nextAttempt(Run.placed(shares, nowMillis)).done();
    book.move(placed, Lifecycle.Trigger.START, nowMillis);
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

  private void putPartition(Partition partition, boolean isNew) {
    if (!isNew) {
      requirePartition(partition.name());
    } else if (cluster.partitions().containsKey(partition.name())) {
      throw new Refusal(
          Outcome.Kind.ALREADY_EXISTS,
          "Partition " + partition.name() + " exists already. Update it instead.");
    } else if (cluster.partitions().size() >= MAX_PARTITIONS) {
      throw new Refusal(
          Outcome.Kind.WRONG_STATE,
          "A cluster has at most " + MAX_PARTITIONS + " partitions. Delete one first.");
    }
    cluster.putPartition(partition);
    partitionsChanged = true;
  }

  private void deletePartition(String name) {
    requirePartition(name);
    book.active()
        .visit(
            0,
            Long.MAX_VALUE,
            false,
            job -> {
              if (job.spec().partition().equals(name)) {
                throw new Refusal(
                    Outcome.Kind.WRONG_STATE,
                    "Partition %s still has job %d. Move or cancel its jobs first."
                        .formatted(name, job.id()));
              }
              return true;
            });
    cluster.removePartition(name);
    partitionsChanged = true;
  }

  private void requirePartition(String name) {
    if (!cluster.partitions().containsKey(name)) {
      throw new Refusal(Outcome.Kind.NOT_FOUND, "There is no partition " + name + ".");
    }
  }
}
