package dev.allot.nodes;

import dev.allot.api.v1.NodeState;
import dev.allot.api.v1.Quantities;
import dev.allot.nodes.core.NodeOperations;
import dev.allot.nodes.leader.NodeLeader;
import io.grpc.StatusRuntimeException;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToLongFunction;

/**
 * Counts nodes by state, and their resources. A standby counts none, so that a sum over replicas is
 * right.
 */
record NodeGauges(NodeLeader leader) implements MeterBinder {

  @Override
  public void bindTo(MeterRegistry meters) {
    Gauge.builder("allot.nodes.leading", () -> ofTerm(_ -> 1L))
        .description("1 on the leader")
        .register(meters);
    Gauge.builder("allot.nodes.cut.off", () -> ofTerm(NodeOperations::countCutOff))
        .description("Nodes that fell silent together, and whose jobs are kept")
        .register(meters);
    Map<String, ToLongFunction<Quantities>> parts =
        Map.of(
            "cpus",
            Quantities::getCpus,
            "memory_mib",
            Quantities::getMemoryMib,
            "gpus",
            Quantities::getGpus);
    parts.forEach(
        (name, part) -> {
          Gauge.builder("allot.capacity", () -> ofTerm(nodes -> nodes.sum(false, part)))
              .description("What the nodes have for jobs")
              .tag("resource", name)
              .register(meters);
          Gauge.builder("allot.allocated", () -> ofTerm(nodes -> nodes.sum(true, part)))
              .description("What jobs hold")
              .tag("resource", name)
              .register(meters);
        });
    for (NodeState state : NodeState.values()) {
      if (state != NodeState.NODE_STATE_UNSPECIFIED && state != NodeState.UNRECOGNIZED) {
        Gauge.builder("allot.nodes", () -> ofTerm(nodes -> nodes.count(state)))
            .description("Nodes by state")
            .tag("state", state.name().substring("NODE_STATE_".length()).toLowerCase(Locale.ROOT))
            .register(meters);
      }
    }
  }

  private long ofTerm(Function<NodeOperations, Long> figure) {
    try {
      return leader.call(term -> figure.apply(term.operations()));
    } catch (StatusRuntimeException _) {
      return 0;
    }
  }
}
