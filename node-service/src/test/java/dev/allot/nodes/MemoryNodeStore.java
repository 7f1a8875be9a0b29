package dev.allot.nodes;

import dev.allot.api.v1.Topology;
import dev.allot.nodes.core.NodeStore;
import dev.allot.nodes.core.StoredNode;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicInteger;

/** An inventory that counts its writes, and can be made to fail. */
public final class MemoryNodeStore implements NodeStore {
  private final Map<String, StoredNode> nodes = new ConcurrentSkipListMap<>();
  public final AtomicInteger writes = new AtomicInteger();
  public volatile boolean broken;
  private volatile Topology topology = Topology.getDefaultInstance();

  @Override
  public List<StoredNode> load() {
    return List.copyOf(nodes.values());
  }

  @Override
  public void save(StoredNode node) {
    write();
    nodes.put(node.machine().name(), node);
  }

  @Override
  public void delete(String name) {
    write();
    nodes.remove(name);
  }

  @Override
  public Topology loadTopology() {
    return topology;
  }

  @Override
  public void saveTopology(Topology changed) {
    write();
    topology = changed;
  }

  private void write() {
    if (broken) {
      throw new IllegalStateException("The test has broken the store");
    }
    writes.incrementAndGet();
  }
}
