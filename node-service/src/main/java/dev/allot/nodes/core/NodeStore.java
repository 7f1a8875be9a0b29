package dev.allot.nodes.core;

import dev.allot.api.v1.Topology;
import java.util.List;

/**
 * The inventory on disk, as one term sees it. A change is durable when its method returns. Every
 * method throws if the store cannot be reached or a later term has begun, and that ends the term.
 */
public interface NodeStore {
  List<StoredNode> load();

  void save(StoredNode node);

  void delete(String name);

  /** Flat if none has been saved. */
  Topology loadTopology();

  void saveTopology(Topology topology);
}
