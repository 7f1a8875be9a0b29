package dev.allot.engine.placement;

import static java.util.Objects.requireNonNull;

import dev.allot.engine.cluster.BookedNode;
import dev.allot.engine.cluster.Window;
import dev.allot.engine.model.resources.Request;
import dev.allot.engine.model.resources.Resources;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Picks the few best candidates for a job that starts now and may fit on one node. It reads only
 * the {@code NodeIndex}, which is about fifty times as cheap as examining each node.
 */
public final class NodeShortlist {
  /** Partly used nodes that are equally good differ too little to look at more. */
  private static final int MOST_ALIKE = 32;

  private final List<BookedNode> bookedNodes = new ArrayList<>();
  private @Nullable BookedNode best;
  private int leastWeight = Integer.MAX_VALUE;

  public NodeShortlist(List<BookedNode> all, long cpus) {
    for (BookedNode bookedNode : all) {
      if (bookedNode.spareCpus() > 0) {
        leastWeight = Math.min(leastWeight, bookedNode.weight());
      }
      if (bookedNode.spareCpus() >= cpus
          && !bookedNode.hasPlannedStart()
          && (best == null
              || compare(bookedNode, bookedNode.spareGpus(), bookedNode.spareCpus(), best) < 0)) {
        best = bookedNode;
      }
    }
    int alike = 0;
    for (BookedNode bookedNode : all) {
      if (bookedNode.spareCpus() >= cpus
          && (bookedNode.hasPlannedStart()
              || (compare(
                          bookedNode,
                          bookedNode.spareGpus(),
                          bookedNode.spareCpus(),
                          requireNonNull(best))
                      == 0
                  && (alike++ < MOST_ALIKE || bookedNode.isIdle())))) {
        bookedNodes.add(bookedNode);
      }
    }
  }

  /** Whether one node would do, and is preferred to several. */
  public static boolean suits(Request request) {
    return request.nodes() <= 1
        && request.maxNodes() == 0
        && request.constraints().listed().isEmpty()
        && !request.constraints().features().alike();
  }

  public List<BookedNode> bookedNodes() {
    return bookedNodes;
  }

  /** Whether no node that was left out would have been preferred to this one. */
  public boolean settlesOn(BookedNode chosen, Window window) {
    Resources free = chosen.free(window);
    return chosen.weight() == leastWeight
        && (best == null
            || compare(chosen, free.get(Resources.GPU), free.get(Resources.CPU), best) <= 0);
  }

  /** As {@link NodeOffer#byPreference} does. */
  private static int compare(BookedNode bookedNode, long gpus, long cpus, BookedNode other) {
    int order = Integer.compare(bookedNode.weight(), other.weight());
    order = order != 0 ? order : Long.compare(gpus, other.spareGpus());
    return order != 0 ? order : Long.compare(cpus, other.spareCpus());
  }
}
