package dev.allot.engine.model.resources;

import java.util.List;

/** The part of one node that a run holds. */
public record NodeAllocation(String node, int tasks, Resources held, List<Integer> gpuIndices) {
  public NodeAllocation {
    gpuIndices = List.copyOf(gpuIndices);
  }
}
