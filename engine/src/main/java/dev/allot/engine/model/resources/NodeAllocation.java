package dev.allot.engine.model.resources;

import java.util.List;

/** One node's part of a run's allocation. The engine calls a list of these a run's parts. */
public record NodeAllocation(String node, int tasks, Resources held, List<Integer> gpuIndices) {
  public NodeAllocation {
    gpuIndices = List.copyOf(gpuIndices);
  }
}
