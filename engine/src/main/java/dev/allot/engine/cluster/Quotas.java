package dev.allot.engine.cluster;

import dev.allot.engine.model.jobs.Job;
import dev.allot.engine.model.jobs.JobIndex;
import dev.allot.engine.model.policy.Partition;
import dev.allot.engine.model.policy.Policy;
import dev.allot.engine.model.policy.Reservation;
import dev.allot.engine.model.resources.Resources;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What runs hold of the things that are not shared out simply by what is free: a partition's CPUs
 * on each node, and a reservation's CPUs and licences.
 */
public final class Quotas implements JobIndex {
  private record Key(String partition, String reservation, String node) {}

  private final Map<Key, Timeline> held = new HashMap<>();
  private Set<String> partitions = Set.of();

  /** What a job of this partition and reservation could have of a node on which nothing runs. */
  public static Resources whenIdle(
      BookedNode node, Partition partition, @Nullable Reservation own) {
    long most =
        partition.sizing().maxCpusPerNode() > 0
            ? partition.sizing().maxCpusPerNode()
            : Long.MAX_VALUE;
    Integer reserved = own == null ? null : own.cpus().get(node.node().name());
    return node.capacity()
        .plus(
            Resources.CPU,
            Math.min(0, Math.min(most, reserved == null ? most : reserved) - node.cpus()));
  }

  public void reset(Policy policy, List<Job> onNodes) {
    partitions =
        policy.partitions().stream()
            .filter(one -> one.sizing().countsOwnCpus())
            .map(Partition::name)
            .collect(Collectors.toSet());
    held.clear();
    onNodes.forEach(job -> change(null, job));
  }

  @Override
  public void change(@Nullable Job before, Job after) {
    if (before != null) {
      count(before, -1);
    }
    count(after, 1);
  }

  public long cpusOfPartition(String partition, String node, Window window) {
    return peak(new Key(partition, "", node), window).get(Resources.CPU);
  }

  public long cpusOfReservation(String reservation, String node, Window window) {
    return peak(new Key("", reservation, node), window).get(Resources.CPU);
  }

  public Resources licencesOfReservation(String reservation, Window window) {
    return peak(new Key("", reservation, ""), window);
  }

  private Resources peak(Key key, Window window) {
    Timeline timeline = held.get(key);
    return timeline == null ? Resources.NONE : timeline.peak(window);
  }

  private void count(Job job, int sign) {
    if (!job.state().holdsNodes()) {
      return;
    }
    String partition = job.presentRun().partition();
    String reservation = job.spec().reservation();
    if (partitions.contains(partition)) {
      Booking.of(job).forEach(booking -> countCpus(booking, partition, "", sign));
    }
    for (Booking booking : reservation.isEmpty() ? List.<Booking>of() : Booking.of(job)) {
      countCpus(booking, "", reservation, sign);
      add(new Key("", reservation, ""), booking.window(), booking.licences(), sign);
    }
  }

  private void countCpus(Booking booking, String partition, String reservation, int sign) {
    booking
        .parts()
        .forEach(
            part ->
                add(
                    new Key(partition, reservation, part.node()),
                    booking.window(),
                    Resources.of(part.held().get(Resources.CPU), 0),
                    sign));
  }

  private void add(Key key, Window window, Resources amounts, int sign) {
    Timeline timeline = held.computeIfAbsent(key, _ -> new Timeline());
    timeline.change(window, amounts, sign);
    if (timeline.isEmpty()) {
      held.remove(key);
    }
  }
}
