package dev.allot.nodes.drivers.agents;

import dev.allot.api.v1.Finding;
import dev.allot.nodes.leader.NodeLeader;
import dev.allot.platform.doctor.HealthChecks;
import dev.allot.platform.doctor.SelfCheck;
import dev.allot.slurm.values.HostList;
import io.grpc.StatusRuntimeException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.springframework.stereotype.Component;

/** Whether the agents had this service's version and time when they attached. */
@Component
record AgentChecks(NodeLeader leader) implements HealthChecks {
  /** A hello may take some seconds to arrive. */
  private static final long MOST_SKEW_MILLIS = 10_000;

  private static final int NAMED = 50;

  @Override
  public List<Finding> run() {
    Map<String, AgentDriver.Greeting> agents;
    try {
      agents = leader.call(term -> term.driver(AgentDriver.class).greetings());
    } catch (StatusRuntimeException _) {
      // Another check says that no node service leads.
      return List.of();
    }
    List<Finding> findings = new ArrayList<>();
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
