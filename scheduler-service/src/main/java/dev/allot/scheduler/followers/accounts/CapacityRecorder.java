package dev.allot.scheduler.followers.accounts;

import com.google.common.collect.EvictingQueue;
import com.google.protobuf.util.Timestamps;
import dev.allot.api.internal.v1.CapacityRecord;
import dev.allot.api.internal.v1.LedgerServiceGrpc;
import dev.allot.api.internal.v1.RecordCapacityRequest;
import dev.allot.engine.Snapshot;
import dev.allot.engine.model.policy.Reservation;
import dev.allot.engine.model.resources.Node;
import dev.allot.engine.model.resources.NodeAllocation;
import dev.allot.engine.model.resources.Resources;
import dev.allot.platform.background.TaskRunner;
import dev.allot.scheduler.commit.Committed;
import dev.allot.scheduler.leader.Leader;
import dev.allot.scheduler.links.ServiceChannels;
import java.time.Duration;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/**
 * While this replica leads, tells the accounting service what the cluster has, and how much of that
 * is down or reserved.
 */
@Component
class CapacityRecorder {
  private static final Duration PAUSE = Duration.ofSeconds(2);

  /**
   * What is down or reserved and unused changes as jobs come and go, and is looked at only this
   * often.
   */
  private static final long REFRESH_MILLIS = 60_000;

  /**
   * More than a week's changes. Beyond that, the last record that accounting has stands for longer.
   */
  private static final int MAX_UNSENT = 20_000;

  private record Seen(List<Node> nodes, List<Reservation> inForce, long millis) {}

  private final Leader leader;
  private final ServiceChannels peers;
  private final InstantSource clock;
  private final Queue<CapacityRecord> unsent = EvictingQueue.create(MAX_UNSENT);
  private @Nullable Seen seen;
  private @Nullable CapacityRecord last;

  CapacityRecorder(Leader leader, ServiceChannels peers, InstantSource clock, TaskRunner tasks) {
    this.leader = leader;
    this.peers = peers;
    this.clock = clock;
    tasks.every(PAUSE, "Changes of the cluster's capacity wait to be recorded", this::record);
  }

  private void record() {
    Optional<Committed> committed = leader.committedIfLeading();
    if (committed.isEmpty()) {
      seen = null;
      last = null;
    }
    committed
        .map(Committed::snapshot)
        .filter(snapshot -> !snapshot.nodes().isEmpty())
        .ifPresent(this::look);
    if (!unsent.isEmpty()) {
      RecordCapacityRequest request =
          RecordCapacityRequest.newBuilder().addAllRecords(unsent).build();
      peers
          .accounting()
          .call(
              LedgerServiceGrpc::newBlockingStub,
              peers.identity(),
              stub -> stub.recordCapacity(request));
      unsent.clear();
    }
  }

  private void look(Snapshot snapshot) {
    long nowMillis = clock.millis();
    List<Reservation> inForce =
        snapshot.policy().reservations().stream().filter(one -> one.isInForce(nowMillis)).toList();
    if (seen != null
        && seen.nodes.equals(snapshot.nodes())
        && seen.inForce.equals(inForce)
        && Math.abs(nowMillis - seen.millis) < REFRESH_MILLIS) {
      return;
    }
    seen = new Seen(snapshot.nodes(), inForce, nowMillis);
    CapacityRecord present = measure(snapshot, inForce);
    if (!present.equals(last)) {
      last = present;
      unsent.add(present.toBuilder().setTime(Timestamps.fromMillis(nowMillis)).build());
    }
  }

  private static CapacityRecord measure(Snapshot snapshot, List<Reservation> inForce) {
    Map<String, Resources> held = new HashMap<>();
    Map<String, Resources> heldInReservations = new HashMap<>();
    if (!inForce.isEmpty() || !snapshot.nodes().stream().allMatch(Node::available)) {
      snapshot
          .jobs()
          .visit(
              0,
              Long.MAX_VALUE,
              false,
              job -> {
                for (NodeAllocation part :
                    job.state().holdsNodes() && !job.presentRun().suspended()
                        ? job.presentRun().parts()
                        : List.<NodeAllocation>of()) {
                  held.merge(part.node(), part.held(), Resources::plus);
                  heldInReservations.merge(
                      part.node(),
                      job.spec().reservation().isEmpty() ? Resources.NONE : part.held(),
                      Resources::plus);
                }
                return true;
              });
    }
    CapacityRecord.Builder sums = CapacityRecord.newBuilder();
    for (Node node : snapshot.nodes()) {
      Resources free = node.capacity().minus(held.getOrDefault(node.name(), Resources.NONE));
      long cpus = Math.max(0, free.get(Resources.CPU));
      long gpus = Math.max(0, free.get(Resources.GPU));
      long reserved =
          inForce.stream()
              .filter(one -> one.contains(node.name()))
              .mapToLong(one -> one.cpus().getOrDefault(node.name(), Integer.MAX_VALUE))
              .sum();
      sums.setCpus(sums.getCpus() + node.capacity().get(Resources.CPU))
          .setGpus(sums.getGpus() + node.capacity().get(Resources.GPU));
      if (!node.available()) {
        sums.setDownCpus(sums.getDownCpus() + cpus).setDownGpus(sums.getDownGpus() + gpus);
      } else {
        sums.setReservedCpus(
                sums.getReservedCpus()
                    + Math.clamp(
                        reserved
                            - heldInReservations
                                .getOrDefault(node.name(), Resources.NONE)
                                .get(Resources.CPU),
                        0,
                        cpus))
            .setReservedGpus(sums.getReservedGpus() + (reserved >= Integer.MAX_VALUE ? gpus : 0));
      }
    }
    return sums.build();
  }
}
