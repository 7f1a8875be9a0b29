package dev.allot.scheduler.api.doctor;

import dev.allot.api.v1.Finding;
import dev.allot.engine.Snapshot;
import dev.allot.engine.model.policy.Partition;
import dev.allot.engine.model.resources.Resources;
import dev.allot.platform.doctor.HealthChecks;
import dev.allot.scheduler.leader.Leader;
import java.util.List;
import org.springframework.stereotype.Component;

/** Whether any node can run a job. */
@Component
record CapacityChecks(Leader leader) implements HealthChecks {
  private static final String ADVICE =
      "Run allot nodes to see why. A node must be in service, be in a partition, and have a whole CPU that other pods have not requested.";

  @Override
  public List<Finding> run() {
    if (leader.epochIfLeading().isEmpty()) {
      return List.of();
    }
    Snapshot snapshot = leader.snapshot();
    List<Partition> served =
        snapshot.policy().partitions().stream()
            .filter(
                partition ->
                    snapshot.nodes().stream()
                        .anyMatch(
                            node ->
                                node.available()
                                    && node.capacity().get(Resources.CPU) > 0
                                    && partition.contains(node.name(), node.backend())))
            .toList();
    if (served.isEmpty()) {
      return List.of(HealthChecks.failed("capacity", "No node can run a job.", ADVICE));
    }
    return List.of(
        snapshot.policy().partitions().stream()
            .filter(partition -> partition.isDefault() && !served.contains(partition))
            .findFirst()
            .map(
                partition ->
                    HealthChecks.warning(
                        "capacity",
                        "No node can run a job of the default partition, " + partition.name() + ".",
                        ADVICE))
            .orElse(HealthChecks.ok("capacity", "There are nodes that can run jobs.")));
  }
}
