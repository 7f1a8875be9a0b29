package dev.allot.nodes.core;

/**
 * What has been concluded about a silent node. The verdict is lifted when the node attaches again.
 */
public enum SilenceVerdict {
  NONE,
  /** Silent for the node timeout. Its runs may still be alive. */
  TIMED_OUT,
  /** An operator has stated that it is dead. */
  FENCED
}
