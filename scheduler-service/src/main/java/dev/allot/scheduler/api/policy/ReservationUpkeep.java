package dev.allot.scheduler.api.policy;

import dev.allot.api.v1.Reservation;
import dev.allot.engine.Snapshot;
import dev.allot.engine.model.resources.Node;
import dev.allot.mapping.policy.PolicyMessages;
import dev.allot.platform.background.TaskRunner;
import dev.allot.scheduler.commit.Committed;
import dev.allot.scheduler.leader.Leader;
import dev.allot.slurm.values.HostList;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/** While this replica leads, replaces the chosen nodes of reservations that go out of service. */
@Component
class ReservationUpkeep {
  private static final Logger LOG = LoggerFactory.getLogger(ReservationUpkeep.class);

  private final Leader leader;
  private final PolicyEditor editor;
  private final InstantSource clock;

  ReservationUpkeep(Leader leader, PolicyEditor editor, InstantSource clock, TaskRunner tasks) {
    this.leader = leader;
    this.editor = editor;
    this.clock = clock;
    tasks.every(
        Duration.ofSeconds(2),
        "Reservations keep nodes that are out of service",
        () -> leader.committedIfLeading().map(Committed::snapshot).ifPresent(this::replaceNodes));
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
