package dev.allot.nodes;

import dev.allot.api.v1.Finding;
import dev.allot.api.v1.NodeState;
import dev.allot.nodes.drivers.agents.AgentDriver;
import dev.allot.nodes.leader.NodeLeader;
import dev.allot.nodes.leader.NodeTerm;
import dev.allot.platform.doctor.HealthChecks;
import dev.allot.platform.doctor.SelfCheck;
import dev.allot.platform.lease.LeaderRoute;
import dev.allot.slurm.values.HostList;
import io.grpc.StatusRuntimeException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** Whether a node service leads, and what its agents said of their versions and clocks. */
final class NodeChecks implements HealthChecks {
  /** A hello may take some seconds to arrive. */
  private static final long MOST_SKEW_MILLIS = 10_000;

  private static final int NAMED = 50;

  private final NodeLeader leader;
  private final LeaderRoute route;

  NodeChecks(NodeLeader leader, LeaderRoute route) {
    this.leader = leader;
    this.route = route;
  }

  @Override
  public List<Finding> run() {
    Map<String, AgentDriver.Greeting> agents;
    long silent;
    try {
      agents = leader.call(NodeTerm::greetings);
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
    if (!agents.isEmpty()) {
      findings.add(
          agents(
              "agent versions",
              agents,
              agent -> !agent.version().equals(SelfCheck.version()),
              "Not " + SelfCheck.version(),
              "Upgrade their agents. Running jobs go on."));
      findings.add(
          agents(
              "agent clocks",
              agents,
              agent ->
                  agent.skewMillis() > MOST_SKEW_MILLIS || agent.skewMillis() < -MOST_SKEW_MILLIS,
              "Over 10 s off when they attached",
              "Run NTP on them: run times are charged by a node's clock."));
    }
    return findings;
  }

  private static Finding agents(
      String check,
      Map<String, AgentDriver.Greeting> agents,
      Predicate<AgentDriver.Greeting> isWrong,
      String problem,
      String advice) {
    List<String> wrong =
        agents.entrySet().stream()
            .filter(agent -> isWrong.test(agent.getValue()))
            .map(Map.Entry::getKey)
            .sorted(HostList.ORDER)
            .toList();
    return wrong.isEmpty()
        ? HealthChecks.ok(check, "All " + agents.size() + " agree with the service.")
        : HealthChecks.warning(
            check,
            "%s: %s%s."
                .formatted(
                    problem,
                    HostList.compress(wrong.stream().limit(NAMED).toList()),
                    wrong.size() > NAMED ? " and " + (wrong.size() - NAMED) + " more" : ""),
            advice);
  }
}
