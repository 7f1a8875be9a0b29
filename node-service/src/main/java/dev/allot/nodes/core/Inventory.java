package dev.allot.nodes.core;

import dev.allot.api.v1.Topology;
import dev.allot.nodes.spi.Backend;
import dev.allot.nodes.spi.Machine;
import dev.allot.platform.errors.ApiErrors;
import java.util.Collection;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * The nodes by name, and their network topology. Each change is stored before it shows in memory.
 */
final class Inventory {
  private final NavigableMap<String, NodeEntry> nodes = new TreeMap<>();
  private final NodeStore store;
  private final LeaderClock clock;
  private Topology topology;
  private Topology discovered = Topology.getDefaultInstance();

  Inventory(NodeStore store, LeaderClock clock) {
    this.store = store;
    this.clock = clock;
    this.topology = store.loadTopology();
    for (StoredNode node : store.load()) {
      nodes.put(node.machine().name(), new NodeEntry(node, true));
    }
  }

  Topology topology() {
    return topology.getKindCase() == Topology.KindCase.KIND_NOT_SET ? discovered : topology;
  }

  /** Takes a driver's topology, and says whether the one in force has changed. */
  boolean discover(Topology found) {
    Topology before = topology();
    discovered = found;
    return !topology().equals(before);
  }

  void setTopology(Topology changed) {
    store.saveTopology(changed);
    topology = changed;
  }

  Collection<NodeEntry> all() {
    return nodes.values();
  }

  Stream<NodeEntry> listedAfter(String name) {
    return nodes.tailMap(name, false).values().stream().filter(node -> node.listed);
  }

  NodeEntry listed(String name) {
    NodeEntry node = nodes.get(name);
    if (node == null || !node.listed) {
      throw ApiErrors.notFound(
          "There is no node %s. \"allot nodes\" lists them.".formatted(ApiErrors.quote(name)));
    }
    return node;
  }

  Optional<NodeEntry> find(String name) {
    return Optional.ofNullable(nodes.get(name)).filter(node -> node.listed);
  }

  /** The node of that name, made unlisted and silent if there is none. */
  NodeEntry named(String name) {
    return nodes.computeIfAbsent(name, this::unlisted);
  }

  void list(NodeEntry node, StoredNode changed) {
    if (!node.listed || !changed.equals(node.stored)) {
      store.save(changed);
    }
    node.stored = changed;
    node.listed = true;
  }

  void update(NodeEntry node, StoredNode changed) {
    if (node.listed) {
      list(node, changed);
    } else {
      node.stored = changed;
    }
  }

  void delete(NodeEntry node) {
    store.delete(node.name);
    nodes.remove(node.name);
  }

  void forgetIfUnused(NodeEntry node) {
    if (!node.listed && node.runs.isEmpty()) {
      nodes.remove(node.name);
    }
  }

  private NodeEntry unlisted(String name) {
    Machine unknown = new Machine(name, Backend.absent(""), "", 0, 0);
    NodeEntry node =
        new NodeEntry(
            new StoredNode(unknown, null, SilenceVerdict.NONE, StoredNode.Description.NONE), false);
    node.silentSince = clock.served();
    node.countedSince = clock.served();
    return node;
  }
}
