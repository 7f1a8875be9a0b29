package dev.allot.nodes;

import dev.allot.api.v1.Finding;
import dev.allot.api.v1.NodeState;
import dev.allot.nodes.leader.NodeLeader;
import dev.allot.platform.doctor.HealthChecks;
import dev.allot.platform.lease.LeaderRoute;
import io.grpc.StatusRuntimeException;
import java.util.ArrayList;
import java.util.List;

/** Whether a node service leads, and whether its nodes answer. */
record NodeChecks(NodeLeader leader, LeaderRoute route) implements HealthChecks {

  @Override
  public List<Finding> run() {
    long silent;
    try {

      silent =
          leader.call(
              term ->
                  term.operations().count(NodeState.NODE_STATE_NOT_RESPONDING)
                      + term.operations().count(NodeState.NODE_STATE_DOWN));
    } catch (StatusRuntimeException _) {
      return List.of(
          HealthChecks.failed(
              "leader",
              "No node service leads.",
              "Wait ten seconds; then check the database, and read the node services' logs."));
    }
    List<Finding> findings = new ArrayList<>();
    findings.add(HealthChecks.ok("leader", route.ownAddress() + " leads."));
    findings.add(
        silent == 0
            ? HealthChecks.ok("nodes", "None is silent.")
            : HealthChecks.warning(
                "nodes", "Silent or down: " + silent + ".", "Run allot nodes to see which."));
    return findings;
  }
}
