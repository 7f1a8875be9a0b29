package dev.allot.engine.venues;

import dev.allot.engine.accounts.Ranking;
import dev.allot.engine.accounts.Seat;
import dev.allot.engine.cluster.Slots;
import dev.allot.engine.jobs.JobSpec;
import dev.allot.engine.policy.Partition;
import dev.allot.engine.policy.Policy;
import dev.allot.engine.policy.Qos;
import dev.allot.engine.priority.Priorities;
import dev.allot.engine.resources.Resources;
import dev.allot.engine.spread.Shape;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One partition as jobs of one class see it. Two venues are equal only if they are the same, which
 * means that no node and no policy has changed between them.
 */
public final class Venue {
  private final Partition partition;
  private final Qos qos;
  private final Slots slots;
  private final int maxNodes;
  private final List<Shape> shapes;
  private final String lane;
  private final Resources least;
  private final long leastCpus;
  private final @Nullable Seat member;
  private final Ranking ranking;
  private final long standing;
  private final boolean limited;
  private final Priorities.Base base;

  Venue(
      JobSpec spec,
      Partition partition,
      Qos qos,
      Slots slots,
      int maxNodes,
      List<Shape> shapes,
      Priorities priorities,
      @Nullable Seat member) {
    this.member = member;
    this.standing = Policy.standing(partition.rank(), qos.rank());
    this.limited = qos.hasLimits();
    this.ranking = Ranking.of(spec.request());
    this.shapes = shapes;
    this.partition = partition;
    this.qos = qos;
    this.slots = slots;
    this.maxNodes = maxNodes;
    this.lane =
        spec.reservation().isEmpty()
            ? partition.name()
            : partition.name() + "/" + spec.reservation();
    this.least = Quotas.footprint(spec.request());
    this.leastCpus = least.get(Resources.CPU);
    this.base = priorities.base(spec, partition.rank(), qos.rank());
  }

  public Partition partition() {
    return partition;
  }

  public Qos qos() {
    return qos;
  }

  /** The nodes in service that the jobs may use, by name. */
  public Slots slots() {
    return slots;
  }

  /** The most that the partition and the site's rules let a job have; 0 for any number. */
  public int maxNodes() {
    return maxNodes;
  }

  /** The ways in which their profile lets the jobs run here, the compact one first; or none. */
  public List<Shape> shapes() {
    return shapes;
  }

  /** Promised starts are counted for each partition, and apart for each reservation in it. */
  public String lane() {
    return lane;
  }

  /** The least that a run counts for against limits. */
  public Resources least() {
    return least;
  }

  public long leastCpus() {
    return leastCpus;
  }

  /** With an even fair share. */
  public Priorities.Base base() {
    return base;
  }

  /** The owner's seat in the jobs' account. */
  public @Nullable Seat member() {
    return member;
  }

  public Ranking ranking() {
    return ranking;
  }

  public long standing() {
    return standing;
  }

  public boolean hasQosLimits() {
    return limited;
  }
}
