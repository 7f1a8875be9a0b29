package dev.allot.agent.core;

/**
 * The highest epochs of the node service and of the scheduler that an agent has obeyed.
 *
 * @param schedulerStream the highest control stream of that scheduler
 */
public record Epochs(long node, long scheduler, long schedulerStream) {
  public static final Epochs NONE = new Epochs(0, 0, 0);

  boolean isBehind(Epochs known) {
    return node < known.node
        || scheduler < known.scheduler
        || (scheduler == known.scheduler && schedulerStream < known.schedulerStream);
  }
}
