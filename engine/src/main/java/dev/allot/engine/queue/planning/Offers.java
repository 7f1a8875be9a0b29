package dev.allot.engine.queue.planning;

import dev.allot.engine.cluster.BookedNode;
import dev.allot.engine.cluster.Cluster;
import dev.allot.engine.cluster.Quotas;
import dev.allot.engine.cluster.Window;
import dev.allot.engine.model.policy.Partition;
import dev.allot.engine.model.policy.Reservation;
import dev.allot.engine.model.policy.Sizing;
import dev.allot.engine.model.resources.Resources;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What nodes and licences offer one job during a window: what is free, less what reservations set
 * aside, and within the quotas of its partition and its own reservation.
 *
 * @param inTheWay the other reservations that are in force at some time in the window
 */
record Offers(
    Cluster cluster,
    Partition partition,
    @Nullable Reservation own,
    List<Reservation> inTheWay,
    Window window,
    boolean wholeNodes) {
  Resources of(BookedNode node) {
    Resources free = node.free(window);
    if (inTheWay.isEmpty() && own == null && !partition.sizing().countsOwnCpus()) {
      return free;
    }
    String name = node.node().name();
    long cpus = free.get(Resources.CPU);
    for (Reservation other : inTheWay) {
      Integer reserved = other.cpus().get(name);
      if (reserved == null && other.contains(name)) {
        return Resources.NONE;
      } else if (reserved != null) {
        cpus -=
            Math.max(0, reserved - cluster.quotas().cpusOfReservation(other.name(), name, last()));
      }
    }
    cpus = ofPartition(node, cpus);
    if (own != null && own.cpus().containsKey(name)) {
      cpus =
          Math.min(
              cpus,
              own.cpus().get(name) - cluster.quotas().cpusOfReservation(own.name(), name, window));
    }
    return free.plus(Resources.CPU, Math.max(0, cpus) - free.get(Resources.CPU));
  }

  /**
   * Whether a node that offers any CPUs offers just those that are free, as the shortcuts to a
   * placement assume.
   */
  boolean goByFreeCpus() {
    return !partition.sizing().countsOwnCpus()
        && (own == null || own.cpus().isEmpty())
        && inTheWay.stream().allMatch(other -> other.cpus().isEmpty());
  }

  /** What a node would offer if nothing ran on it. */
  Resources whenIdle(BookedNode node) {
    Resources all = Quotas.whenIdle(node, partition, own);
    long left = node.cpus();
    for (Reservation other : inTheWay) {
      if (other.contains(node.node().name())) {
        left -= other.cpus().getOrDefault(node.node().name(), Integer.MAX_VALUE);
      }
    }
    return left <= 0
        ? Resources.NONE
        : all.plus(Resources.CPU, Math.min(0, left - all.get(Resources.CPU)));
  }

  /** The licences that the job may have, out of those that no run has. */
  Resources licences(Resources free) {
    Resources left = free;
    for (Reservation other : inTheWay) {
      Resources used = cluster.quotas().licencesOfReservation(other.name(), last());
      for (String name : other.licences().names()) {
        left = left.plus(name, -Math.max(0, other.licences().get(name) - used.get(name)));
      }
    }
    if (own != null) {
      Resources unused =
          own.licences().minus(cluster.quotas().licencesOfReservation(own.name(), window));
      for (String name : own.licences().names()) {
        left = left.plus(name, Math.min(free.get(name), unused.get(name)) - left.get(name));
      }
    }
    return left;
  }

  /**
   * Only what a reservation's runs hold until the window's end is taken off what it keeps from
   * others.
   */
  private Window last() {
    return new Window(window.toMillis() - 1, window.toMillis());
  }

  /**
   * CPUs are shared only among the partition's own jobs, and only where that can delay no planned
   * start and no reservation's job.
   */
  private long ofPartition(BookedNode node, long free) {
    Sizing sizing = partition.sizing();
    if (!sizing.countsOwnCpus()) {
      return free;
    }
    long held = cluster.quotas().cpusOfPartition(partition.name(), node.node().name(), window);
    long usable =
        Math.min(
            free + held, sizing.maxCpusPerNode() > 0 ? sizing.maxCpusPerNode() : Long.MAX_VALUE);
    boolean shares =
        sizing.oversubscribes()
            && !wholeNodes
            && window.beginsNow()
            && !node.hasPlannedStart()
            && inTheWay.stream().noneMatch(other -> other.contains(node.node().name()));
    return Math.min(usable, (shares ? sizing.jobsPerCpu() : 1) * usable - held);
  }
}
