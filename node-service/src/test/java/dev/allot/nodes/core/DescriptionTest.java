package dev.allot.nodes.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.FieldMask;
import dev.allot.api.internal.v1.ControlResponse;
import dev.allot.api.internal.v1.NodeStatus;
import dev.allot.api.v1.Grid;
import dev.allot.api.v1.Node;
import dev.allot.api.v1.Topology;
import dev.allot.nodes.Messages;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** What operators say of nodes and the network reaches the scheduler, and stays. */
class DescriptionTest extends TermFixture {
  private static final Topology GRID =
      Topology.newBuilder()
          .setGrid(Grid.newBuilder().addSizes(1).addSizes(2).setNodes("n[1-2]"))
          .build();

  @Test
  void featuresAndWeightOutlastTheAgentAndTheLeader() {
    busyNodes(1);
    update(Node.newBuilder().addFeatures("old").setWeight(7));
    update(Node.newBuilder().addFeatures("ib"));
    assertThat(scheduler.take().getLast().getNode().getFeaturesList()).containsExactly("ib");

    beginTerm();
    attach("n1");
    sync(2);

    NodeStatus status = scheduler.take().getFirst().getNode();
    assertThat(status.getFeaturesList()).containsExactly("ib");
    assertThat(status.getWeight()).isEqualTo(7);
  }

  @Test
  void aFeatureThatNoConstraintCouldNameIsRefused() {
    busyNodes(1);

    assertThatThrownBy(() -> update(Node.newBuilder().addFeatures("a|b")))
        .hasMessageContaining("node.features");
  }

  @Test
  void theTopologyIsSentOnEachChangeAndBeforeSynced() {
    sync(1);
    term.operations().setTopology(GRID);
    assertThat(scheduler.take().getLast().getTopology()).isEqualTo(GRID);

    beginTerm();
    sync(2);

    assertThat(scheduler.take())
        .extracting(ControlResponse::getEventCase)
        .containsExactly(ControlResponse.EventCase.TOPOLOGY, ControlResponse.EventCase.SYNCED);
  }

  @Test
  void warningsNameTheNodesOnEitherSide() {
    assertThat(TopologyWarnings.added(GRID, Set.of("n1", "n3", "n4")).getWarningsList())
        .containsExactly(
            "The topology names nodes that the cluster lacks: n2",
            "The cluster has nodes that the topology leaves out: n[3-4]");
  }

  @Test
  void aSuspendedRunHoldsNoCpus() {
    busyNodes(1);

    scheduler.say(Messages.put(1, Messages.run(1, "n1").toBuilder().setSuspended(true).build()));

    assertThat(term.operations().get("n1").getAllocated().getCpus()).isZero();
  }

  private void update(Node.Builder node) {
    term.operations().update(node.setName("n1").build(), FieldMask.getDefaultInstance());
  }
}
