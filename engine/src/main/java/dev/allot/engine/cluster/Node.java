package dev.allot.engine.cluster;

import dev.allot.engine.resources.Resources;
import java.util.List;

/**
 * A node as the node service describes it.
 *
 * @param gpuTypes the type of each GPU by index; the capacity counts them too
 * @param available whether it takes new work
 */
public record Node(String name, Resources capacity, List<String> gpuTypes, boolean available) {
  public Node {
    gpuTypes = List.copyOf(gpuTypes);
  }
}
