package dev.allot.engine.model.resources;

import java.util.List;
import java.util.Set;

/**
 * A node as the node service describes it.
 *
 * @param gpuTypes the type of each GPU by index; the capacity counts them too
 * @param weight nodes of a lower weight are used first
 * @param available whether it takes new work
 */
public record Node(
    String name,
    Resources capacity,
    List<String> gpuTypes,
    Set<String> features,
    int weight,
    boolean available,
    Backend backend) {
  /** A simulated node. */
  public Node(
      String name,
      Resources capacity,
      List<String> gpuTypes,
      Set<String> features,
      int weight,
      boolean available) {
    this(name, capacity, gpuTypes, features, weight, available, Backend.SIMULATED);
  }

  public Node {
    gpuTypes = List.copyOf(gpuTypes);
    features = Set.copyOf(features);
  }
}
