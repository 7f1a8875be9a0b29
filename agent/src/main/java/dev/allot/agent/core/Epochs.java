package dev.allot.agent.core;

/** The highest epochs of the node service and of the scheduler that an agent has obeyed. */
public record Epochs(long node, long scheduler) {
  public static final Epochs NONE = new Epochs(0, 0);
}
