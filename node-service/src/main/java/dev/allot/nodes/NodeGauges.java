package dev.allot.nodes;

import dev.allot.api.v1.NodeState;
import dev.allot.nodes.leader.NodeLeader;
import io.grpc.StatusRuntimeException;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.util.Locale;

/** Counts nodes by state. A standby counts none, so that a sum over replicas is right. */
final class NodeGauges implements MeterBinder {
  private final NodeLeader leader;

  NodeGauges(NodeLeader leader) {
    this.leader = leader;
  }

  @Override
  public void bindTo(MeterRegistry meters) {
    for (NodeState state : NodeState.values()) {
      if (state != NodeState.NODE_STATE_UNSPECIFIED && state != NodeState.UNRECOGNIZED) {
        Gauge.builder("allot.nodes", () -> count(state))
            .description("Nodes by state")
            .tag("state", state.name().substring("NODE_STATE_".length()).toLowerCase(Locale.ROOT))
            .register(meters);
      }
    }
  }

  private long count(NodeState state) {
    try {
      return leader.call(term -> term.operations().count(state));
    } catch (StatusRuntimeException _) {
      return 0;
    }
  }
}
