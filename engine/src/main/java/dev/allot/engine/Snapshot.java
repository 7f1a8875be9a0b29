package dev.allot.engine;

import dev.allot.engine.cluster.PartitionSizes;
import dev.allot.engine.cluster.topology.Topology;
import dev.allot.engine.lifecycle.dependencies.PendingJobGate;
import dev.allot.engine.model.accounts.Accounts;
import dev.allot.engine.model.accounts.Spending;
import dev.allot.engine.model.jobs.Job;
import dev.allot.engine.model.jobs.JobState;
import dev.allot.engine.model.jobs.JobTable;
import dev.allot.engine.model.jobs.Reason;
import dev.allot.engine.model.jobs.Run;
import dev.allot.engine.model.policy.Policy;
import dev.allot.engine.model.policy.Qos;
import dev.allot.engine.model.resources.Backend;
import dev.allot.engine.model.resources.Node;
import dev.allot.engine.priority.OvertakingLimit;
import dev.allot.engine.priority.Priorities;
import dev.allot.engine.priority.fairshare.FairShareRankings;
import dev.allot.engine.priority.fairshare.ShareWarnings;
import dev.allot.engine.queue.JobClass;
import dev.allot.engine.queue.ShareAllowance;
import dev.allot.engine.queue.StartDelays;
import dev.allot.engine.queue.WaitReasons;
import dev.allot.engine.queue.planning.PlannedStart;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * All that the engine knows at one moment. Any thread may read it.
 *
 * @param jobs those that have not ended
 * @param nodes empty while they are not known
 * @param memory what a copy of the engine needs besides
 */
@RecordBuilder
public record Snapshot(
    JobTable jobs,
    long lastJobId,
    int jobsOnNodes,
    Policy policy,
    Priorities priorities,
    WaitReasons waits,
    List<Node> nodes,
    List<Backend> backends,
    Topology topology,
    StartDelays.Log delays,
    Memory memory,
    SnapshotCutoff cutoff)
    implements SnapshotBuilder.With {
  /** What an engine has learnt that is not stored. */
  public record Memory(
      OvertakingLimit.Longest longestWait,
      long overtakingMillis,
      ShareAllowance.State allowance,
      Map<JobClass, Long> limitWaits,
      PartitionSizes partitionSizes,
      List<PlannedStart> plans,
      Map<String, Long> seatsLeft,
      Spending spending) {}

  public long overtakingMillis() {
    return memory.overtakingMillis();
  }

  public FairShareRankings shares() {
    return priorities.shares();
  }

  public Accounts accounts() {
    return shares().accounts();
  }

  /** Settings and awards that undermine fair share. */
  public List<String> shareWarnings(long nowMillis) {
    return ShareWarnings.of(policy, accounts(), nodes, nowMillis);
  }

  /** A job's place in the queue of one partition. */
  public record PartitionPriority(
      String partition, int partitionTier, int qosTier, List<Priorities.Factor> factors, int nice) {
    public double priority() {
      double points = -(double) nice;
      for (Priorities.Factor factor : factors) {
        points += factor.points();
      }
      return points;
    }
  }

  /** Why a job waits, is suspended, or failed. */
  public Reason reason(Job job) {
    if (job.ending() != null) {
      return job.ending().reason();
    }
    Job leader =
        job.spec().component().follows() ? jobs.get(job.spec().component().leaderId()) : null;
    if (job.state() == JobState.PENDING && leader != null) {
      return reason(leader);
    }
    if (job.state() == JobState.PENDING) {
      return job.isQueued() ? waits.reason(job) : PendingJobGate.reason(job);
    }
    Run.Eviction eviction = job.run() == null ? null : job.run().eviction();
    if (eviction == null) {
      return Reason.NONE;
    }
    if (eviction.forJob() == Run.Eviction.FOR_ADMINISTRATOR) {
      return new Reason("Suspended", "An administrator has suspended it.");
    }
    if (eviction.forJob() == Run.Eviction.FOR_NO_ONE) {
      return new Reason("Resources", "It has been resumed, and goes on once its CPUs are free.");
    }
    Job other = jobs.get(eviction.forJob());
    String label = other == null ? Long.toString(eviction.forJob()) : other.label();
    return new Reason(
        "Preempted",
        job.state() == JobState.RUNNING
            ? "It must make way for job %s at %s."
                .formatted(label, Reason.time(eviction.atMillis()))
            : "It has made way for job " + label + ".");
  }

  /** For a pending job, its priority in each of its partitions. */
  public List<PartitionPriority> priorities(Job job, long nowMillis) {
    Qos qos = policy.qos(job.spec().qos()).orElse(null);
    if (job.state() != JobState.PENDING || qos == null) {
      return List.of();
    }
    long heldUntil =
        memory.limitWaits().isEmpty()
            ? 0
            : Math.min(nowMillis, memory.limitWaits().getOrDefault(JobClass.of(job), 0L));
    long waited = job.isQueued() ? nowMillis - Math.max(job.eligibleMillis(), heldUntil) : 0;
    List<PartitionPriority> all = new ArrayList<>();
    for (String name : job.spec().partitions()) {
      policy
          .partition(name)
          .ifPresent(
              partition ->
                  all.add(
                      new PartitionPriority(
                          name,
                          partition.rank().tier(),
                          qos.rank().tier(),
                          priorities.factors(
                              job.spec(),
                              partition.rank(),
                              qos.rank(),
                              memory.partitionSizes().of(partition).capacity(),
                              waited,
                              nowMillis),
                          job.spec().nice())));
    }
    return all;
  }
}
