package dev.allot.engine.queue.eligibility;

import dev.allot.engine.cluster.NodeSubset;
import dev.allot.engine.cluster.PartitionSizes;
import dev.allot.engine.model.accounts.Association;
import dev.allot.engine.model.accounts.Ranking;
import dev.allot.engine.model.jobs.JobSpec;
import dev.allot.engine.model.policy.Partition;
import dev.allot.engine.model.policy.Policy;
import dev.allot.engine.model.policy.Qos;
import dev.allot.engine.model.resources.Resources;
import dev.allot.engine.placement.spread.SpreadOption;
import dev.allot.engine.priority.Priorities;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A partition in which the jobs of one class may run, with the nodes and limits that apply to them
 * there. It is compared by identity, and a new one is made whenever a node or the policy changes.
 */
public final class EligiblePartition {
  private final Partition partition;
  private final Qos qos;
  private final NodeSubset bookedNodes;
  private final int maxNodes;
  private final List<SpreadOption> shapes;
  private final String subqueue;
  private final Footprint least;
  private final JobLimits limits;
  private final long leastCpus;
  private final @Nullable Association member;
  private final Ranking ranking;
  private final long combinedTier;
  private final boolean limited;
  private final Priorities.Base base;
  private final PartitionSizes.Pool pool;

  EligiblePartition(
      JobSpec spec,
      Partition partition,
      Qos qos,
      NodeSubset bookedNodes,
      int maxNodes,
      List<SpreadOption> shapes,
      PartitionSizes.Pool pool,
      Priorities priorities,
      @Nullable Association member,
      JobLimits limits,
      Footprint least) {
    this.limits = limits;
    this.member = member;
    this.combinedTier = Policy.combinedTier(partition.rank(), qos.rank());
    this.limited = limits.dependOnPlacement();
    this.ranking = Ranking.of(spec.request());
    this.shapes = shapes;
    this.partition = partition;
    this.qos = qos;
    this.bookedNodes = bookedNodes;
    this.maxNodes = maxNodes;
    this.subqueue =
        spec.reservation().isEmpty()
            ? partition.name()
            : partition.name() + "/" + spec.reservation();
    this.least = least;
    this.leastCpus = least.get(Resources.CPU);
    this.base = priorities.base(spec, partition.rank(), qos.rank(), pool.capacity());
    this.pool = pool;
  }

  public Partition partition() {
    return partition;
  }

  public Qos qos() {
    return qos;
  }

  /** The nodes in service that the jobs may use, by name. */
  public NodeSubset bookedNodes() {
    return bookedNodes;
  }

  /** The most that the partition and the site's rules let a job have; 0 for any number. */
  public int maxNodes() {
    return maxNodes;
  }

  /** The ways in which their profile lets the jobs run here, the compact one first; or none. */
  public List<SpreadOption> shapes() {
    return shapes;
  }

  /**
   * The part of the queue in which the jobs compete. Each partition is one subqueue, and so is each
   * reservation in it. The backfill depth applies to each.
   */
  public String subqueue() {
    return subqueue;
  }

  /** The least that a run counts for against limits. */
  public Footprint least() {
    return least;
  }

  public long leastCpus() {
    return leastCpus;
  }

  /** All the nodes of the partition, whether or not the jobs may use them. */
  public PartitionSizes.Pool pool() {
    return pool;
  }

  public Priorities.Base base() {
    return base;
  }

  /** The owner's association in the jobs' account. */
  public @Nullable Association member() {
    return member;
  }

  public Ranking ranking() {
    return ranking;
  }

  /** The tiers of the partition and the QOS as one number, which counts before priority. */
  public long combinedTier() {
    return combinedTier;
  }

  public JobLimits limits() {
    return limits;
  }

  /** Whether the jobs are under any limit but one on their time. */
  public boolean hasLimits() {
    return limited;
  }
}
