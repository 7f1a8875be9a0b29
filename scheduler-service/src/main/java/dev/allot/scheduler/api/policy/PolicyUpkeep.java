package dev.allot.scheduler.api.policy;

import com.google.common.collect.Maps;
import dev.allot.api.internal.v1.GroupMembers;
import dev.allot.api.v1.Reservation;
import dev.allot.engine.Snapshot;
import dev.allot.engine.model.resources.Node;
import dev.allot.mapping.policy.PolicyMessages;
import dev.allot.platform.background.TaskRunner;
import dev.allot.scheduler.commit.Committed;
import dev.allot.scheduler.leader.Leader;
import dev.allot.scheduler.links.directory.DirectorySettings;
import dev.allot.slurm.values.HostList;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/**
 * While this replica leads, keeps the policy in step with what it refers to: the members of groups,
 * and the nodes that were chosen for reservations.
 */
@Component
class PolicyUpkeep {
  private static final Logger LOG = LoggerFactory.getLogger(PolicyUpkeep.class);

  private final Leader leader;
  private final PolicyEditor editor;
  private final InstantSource clock;

  PolicyUpkeep(
      Leader leader,
      PolicyEditor editor,
      DirectorySettings settings,
      InstantSource clock,
      TaskRunner tasks) {
    this.leader = leader;
    this.editor = editor;
    this.clock = clock;
    tasks.every(
        settings.interval(),
        "Access lists and rules go by the groups last read",
        () -> leader.epochIfLeading().ifPresent(_ -> refreshGroups()));
    tasks.every(
        Duration.ofSeconds(2),
        "Reservations keep nodes that are out of service",
        () -> leader.committedIfLeading().map(Committed::snapshot).ifPresent(this::replaceNodes));
  }

  /**
   * A group that has vanished or is empty keeps its members, since a fault of the directory looks
   * the same.
   */
  private void refreshGroups() {
    Map<String, GroupMembers> stored = PolicyMessages.stored(editor.present()).getGroupsMap();
    Map<String, GroupMembers> changed =
        Map.copyOf(
            Maps.filterEntries(
                editor.members(stored.keySet()),
                group ->
                    group.getValue().getUsersCount() > 0
                        && !group.getValue().equals(stored.get(group.getKey()))));
    if (!changed.isEmpty()) {
      editor.change(draft -> draft.putAllGroups(changed));
    }
  }

  private void replaceNodes(Snapshot snapshot) {
    if (snapshot.policy().reservations().isEmpty() || snapshot.nodes().isEmpty()) {
      return;
    }
    Set<String> inService =
        snapshot.nodes().stream()
            .filter(Node::available)
            .map(Node::name)
            .collect(Collectors.toSet());
    for (Reservation old : PolicyMessages.stored(snapshot.policy()).getReservationsList()) {
      if (old.hasChoice()
          && !old.getChoice().getKeepNodes()
          && !inService.containsAll(HostList.expand(old.getNodes()))) {
        ReservationNodes nodes = new ReservationNodes(leader.snapshot(), old, clock.millis());
        Reservation next = nodes.replaced();
        if (!next.equals(old)) {
          editor.change(
              draft ->
                  IntStream.range(0, draft.getReservationsCount())
                      .filter(index -> draft.getReservations(index).equals(old))
                      .forEach(index -> draft.setReservations(index, next)));
          LOG.info(
              "The reservation {} now has the nodes {} in place of {}",
              old.getName(),
              next.getNodes(),
              old.getNodes());
        }
      }
    }
  }
}
