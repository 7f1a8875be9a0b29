package dev.allot.engine.cluster.topology;

/** A node that a job could use, as the search of the topology sees it. */
public interface OfferedNode {
  String node();

  /** Whether the job must have it. */
  boolean required();

  /** Whether nothing else is on it. */
  boolean idle();

  /** The node's place among those that the layout was made for, or -1 if only its name is known. */
  default int rank() {
    return -1;
  }
}
