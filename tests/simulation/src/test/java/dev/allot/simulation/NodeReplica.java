package dev.allot.simulation;

import dev.allot.api.v1.Topology;
import dev.allot.nodes.core.NodeStore;
import dev.allot.nodes.core.StoredNode;
import dev.allot.nodes.core.Timeouts;
import dev.allot.nodes.drivers.agents.AgentDriver;
import dev.allot.nodes.leader.NodeTerm;
import dev.allot.nodes.spi.streams.StreamReceiver;
import dev.allot.nodes.spi.streams.StreamSender;
import dev.allot.platform.lease.TermListener;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.function.BiFunction;
import java.util.function.Consumer;

/** A node service: its lease and its core. */
final class NodeReplica extends Replica implements TermListener {
  private final Schema schema;
  private final SortedMap<String, StoredNode> table;

  private long epoch;
  private NodeTerm term;
  private final List<Wire<?, ?>> wires = new ArrayList<>();

  NodeReplica(World world, Schema schema, SortedMap<String, StoredNode> table) {
    super(world);
    this.schema = schema;
    this.table = table;
  }

  @Override
  protected void boot() {
    term = null;
    wires.clear();
    seekLead(schema, this);
    life.every(1000, () -> serve(() -> term.tick(750)));
  }

  @Override
  public void termBegan(long newEpoch) {
    epoch = newEpoch;
    NodeStore store =
        new NodeStore() {
          @Override
          public List<StoredNode> load() {
            return List.copyOf(table.values());
          }

          @Override
          public void save(StoredNode node) {
            schema.commit(newEpoch, () -> table.put(node.machine().name(), node));
          }

          @Override
          public Topology loadTopology() {
            return Topology.getDefaultInstance();
          }

          @Override
          public void saveTopology(Topology topology) {
            throw new UnsupportedOperationException("The simulated cluster is flat");
          }

          @Override
          public void delete(String name) {
            schema.commit(newEpoch, () -> table.remove(name));
          }
        };
    term =
        new NodeTerm(
            new Timeouts(Duration.ofMinutes(5), Duration.ofMinutes(10)), store, this::timeOfDay);
    term.add(new AgentDriver(newEpoch, term.driverEvents(), this::timeOfDay));
  }

  @Override
  public void termEnded() {
    term = null;
    wires.forEach(Wire::cut);
    wires.clear();
  }

  /** Opens a stream, which ends at once unless this replica believes that it leads. */
  <Q, A> Wire<Q, A> dial(
      World.Life client,
      BiFunction<NodeTerm, StreamSender<A>, StreamReceiver<Q>> open,
      Consumer<A> onAnswer,
      Runnable onEnd) {
    Wire<Q, A> wire = new Wire<>(world, client, life, onAnswer, onEnd);
    NodeTerm accepting = term;
    if (accepting == null || !life.alive) {
      wire.cut();
      return wire;
    }
    StreamReceiver<Q> inbox = open.apply(accepting, wire);
    wires.add(wire);
    wire.accept(
        new StreamReceiver<>() {
          @Override
          public void onMessage(Q message) {
            if (accepting.equals(term)) {
              serve(() -> inbox.onMessage(message));
            }
          }

          @Override
          public void onClosed() {
            if (accepting.equals(term)) {
              serve(inbox::onClosed);
            }
          }
        });
    return wire;
  }

  private void serve(Runnable step) {
    try {
      if (term != null) {
        step.run();
      }
    } catch (Schema.Outage _) {
      lease.resign(epoch);
    }
  }
}
