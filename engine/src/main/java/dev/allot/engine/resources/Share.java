package dev.allot.engine.resources;

import java.util.List;

/** The part of one node that a run holds. */
public record Share(String node, int tasks, Resources held, List<Integer> gpuIndices) {
  public Share {
    gpuIndices = List.copyOf(gpuIndices);
  }
}
