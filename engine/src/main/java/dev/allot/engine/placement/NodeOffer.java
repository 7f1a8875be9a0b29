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

  @Override
  public String node() {
    return bookedNode.node().name();
  }
}
