package dev.allot.engine.venues;

import dev.allot.engine.cluster.Slot;
import dev.allot.engine.jobs.JobSpec;
import dev.allot.engine.policy.Partition;
import dev.allot.engine.policy.Policy;
import dev.allot.engine.policy.Qos;
import dev.allot.engine.priority.Priorities;
import dev.allot.engine.spread.Shape;
import java.util.List;

/**
 * One partition as jobs of one class see it. Two venues are equal only if they are the same, which
 * means that no node and no policy has changed between them.
 */
public final class Venue {
  private final Partition partition;
  private final Qos qos;
  private final List<Slot> slots;
  private final List<Shape> shapes;
  private final String lane;
  private final long leastCpus;
  private final Priorities.Base base;

  Venue(
      JobSpec spec,
      Partition partition,
      Qos qos,
      List<Slot> slots,
      List<Shape> shapes,
      Priorities priorities) {
    this.shapes = shapes;
    this.partition = partition;
    this.qos = qos;
    this.slots = slots;
    this.lane =
        spec.reservation().isEmpty()
            ? partition.name()
            : partition.name() + "/" + spec.reservation();
    this.leastCpus = spec.request().leastCpus();
    this.base = priorities.base(spec, partition.rank(), qos.rank());
  }

  public Partition partition() {
    return partition;
  }

  public Qos qos() {
    return qos;
  }

  /** The nodes in service that the jobs may use, by name. */
  public List<Slot> slots() {
    return slots;
  }

  /** The ways in which their profile lets the jobs run here, the compact one first; or none. */
  public List<Shape> shapes() {
    return shapes;
  }

  /** Promised starts are counted for each partition, and apart for each reservation in it. */
  public String lane() {
    return lane;
  }

  public long leastCpus() {
    return leastCpus;
  }

  /** With an even fair share. */
  public Priorities.Base base() {
    return base;
  }

  public long standing() {
    return Policy.standing(partition.rank(), qos.rank());
  }
}
