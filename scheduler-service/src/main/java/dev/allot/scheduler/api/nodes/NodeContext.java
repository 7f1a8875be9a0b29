package dev.allot.scheduler.api.nodes;

import dev.allot.api.v1.Node;
import dev.allot.engine.Snapshot;
import dev.allot.engine.model.policy.Partition;
import dev.allot.engine.model.policy.Reservation;
import dev.allot.engine.model.resources.Backend;
import dev.allot.engine.model.resources.NodeAllocation;
import dev.allot.scheduler.mapping.BackendMessages;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** What only the scheduler knows of nodes at one moment. */
final class NodeContext {
  private final List<Partition> partitions;
  private final List<Reservation> underWay;
  private final Set<String> planned;

  NodeContext(Snapshot snapshot, long nowMillis) {
    partitions = List.copyOf(snapshot.policy().partitions());
    underWay =
        snapshot.policy().reservations().stream()
            .filter(
                one ->
                    one.endingAfter(nowMillis)
                        .filter(span -> span.fromMillis() <= nowMillis)
                        .isPresent())
            .sorted(Comparator.comparing(one -> !one.maintenance()))
            .toList();
    planned =
        snapshot.waits().plannedStarts().values().stream()
            .flatMap(start -> start.parts().stream())
            .map(NodeAllocation::node)
            .collect(Collectors.toSet());
  }

  Node addTo(Node node) {
    Backend backend = BackendMessages.backend(node.getBackend());
    Node.Builder whole = node.toBuilder().setPlanned(planned.contains(node.getName()));
    partitions.stream()
        .filter(partition -> partition.contains(node.getName(), backend))
        .map(Partition::name)
        .forEach(whole::addPartitions);
    underWay.stream()
        .filter(one -> one.contains(node.getName()))
        .findFirst()
        .ifPresent(one -> whole.setReservation(one.name()).setMaintenance(one.maintenance()));
    return whole.build();
  }
}
