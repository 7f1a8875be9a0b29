package dev.allot.engine.model.resources;

import java.util.List;

/** The resources that a run holds on one node. */
public record NodeAllocation(String node, int tasks, Resources held, List<Integer> gpuIndices) {
  public NodeAllocation {
    gpuIndices = List.copyOf(gpuIndices);
  }
}
