package dev.allot.engine.placement;

import dev.allot.engine.cluster.BookedNode;
import dev.allot.engine.cluster.topology.OfferedNode;
import dev.allot.engine.model.resources.Resources;

/**
 * A node with room for some of a job's tasks.
 *
 * @param position among the nodes by name
 * @param gpus those that the job could use
 */
record NodeOffer(
    BookedNode bookedNode,
    Resources free,
    int position,
    int rank,
    int weight,
    int tasks,
    long gpus,
    long cpus,
    long allGpus,
    boolean required,
    boolean idle)
    implements OfferedNode {

  /**
   * The order of preference: by weight, and then the fullest, so that empty nodes stay free for
   * wide jobs. A node with GPUs to spare comes late, to keep them reachable.
   */
  static int byPreference(NodeOffer one, NodeOffer other) {
    int order = Integer.compare(one.weight(), other.weight());
    order = order != 0 ? order : Long.compare(one.allGpus, other.allGpus);
    return order != 0 ? order : Long.compare(one.cpus, other.cpus);
  }

  /** The same, as one that the job must have. */
  NodeOffer asRequired() {
    return new NodeOffer(
        bookedNode, free, position, rank, weight, tasks, gpus, cpus, allGpus, true, idle);
  }

  /**
   * Those that the job must have come first, then those with the most room for it, and then by
   * preference.
   */
  static int byRoom(NodeOffer one, NodeOffer other) {
    int order = Boolean.compare(other.required, one.required);
    order = order != 0 ? order : Integer.compare(other.tasks, one.tasks);
    order = order != 0 ? order : Long.compare(other.gpus, one.gpus);
    return order != 0 ? order : byPreference(one, other);
  }

  @Override
  public String node() {
    return bookedNode.node().name();
  }
}
