package dev.allot.engine.placement;

import dev.allot.engine.cluster.BookedNode;
import dev.allot.engine.cluster.Cluster;
import dev.allot.engine.cluster.NodeIndex;
import dev.allot.engine.cluster.NodeSubset;
import dev.allot.engine.cluster.Window;
import dev.allot.engine.cluster.topology.Topology;
import dev.allot.engine.model.resources.NodeAllocation;
import dev.allot.engine.model.resources.Request;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToLongFunction;

/**
 * Finds the nodes that have CPUs free during a period. A large cluster may have thousands of free
 * nodes that are alike. Unless it matters how close a job's nodes are, only the first few of each
 * kind are returned.
 */
public final class FreeNodes {
  /** Among no more nodes than this, all are looked at. */
  private static final int LARGE = 1024;

  private static final int SAMPLED = 128;

  private final Cluster cluster;
  private final List<BookedNode> bookedNodes = new ArrayList<>();
  private long cpus;
  private int leastWeight = Integer.MAX_VALUE;
  private long mostCpus = 1;
  private boolean sampled;

  /** It takes no more wholly free nodes of a kind than is said for that kind. */
  private FreeNodes(
      Cluster cluster, NodeSubset all, Window window, ToLongFunction<NodeIndex.Kind> most) {
    this.cluster = cluster;
    NodeIndex nodeIndex = cluster.nodeIndex();
    long[] wanted = nodeIndex.kinds().stream().mapToLong(most).toArray();
    long[] found = new long[wanted.length];

    for (int index = 0; index < all.size(); index++) {
      int kind = nodeIndex.of(all, index, window);
      if (kind == NodeIndex.UNCLEAR) {
        kind = lookAt(all.get(index), window);
      }
      if (kind >= 0 && found[kind]++ < wanted[kind]) {
        bookedNodes.add(all.get(index));
      }
    }
    for (int kind = 0; kind < found.length; kind++) {
      if (found[kind] > 0) {
        cpus += found[kind] * nodeIndex.kinds().get(kind).cpus();
        leastWeight = Math.min(leastWeight, nodeIndex.kinds().get(kind).weight());
        mostCpus = Math.max(mostCpus, nodeIndex.kinds().get(kind).cpus());
        sampled |= found[kind] > wanted[kind];
      }
    }
  }

  /** With none left out. */
  public static FreeNodes all(Cluster cluster, NodeSubset bookedNodes, Window window) {
    return new FreeNodes(cluster, bookedNodes, window, _ -> Long.MAX_VALUE);
  }

  /** With only a sample of the wholly free nodes, if that is likely to do for the request. */
  public static FreeNodes enough(
      Cluster cluster, NodeSubset bookedNodes, Window window, Request request) {
    if (bookedNodes.size() <= LARGE
        || !request.constraints().listed().isEmpty()
        || request.constraints().features().alike()) {
      return all(cluster, bookedNodes, window);
    }
    long cpus = request.leastCpus();
    long nodes = Math.max(request.nodes(), request.maxNodes());
    return new FreeNodes(
        cluster,
        bookedNodes,
        window,
        kind ->
            isFlat(cluster) || (NodeShortlist.suits(request) && cpus <= kind.cpus())
                ? SAMPLED + 2 * Math.max(nodes, cpus / Math.max(1, kind.cpus()))
                : Long.MAX_VALUE);
  }

  /**
   * The nodes from which to word what a job lacks. Of a large cluster's full ones, some will do.
   */
  public static List<BookedNode> telling(Cluster cluster, NodeSubset bookedNodes, Window window) {
    if (bookedNodes.size() <= LARGE) {
      return bookedNodes;
    }
    List<BookedNode> telling = new ArrayList<>();
    for (int index = 0; index < bookedNodes.size(); index++) {
      if (index % (bookedNodes.size() / SAMPLED) == 0
          || cluster.nodeIndex().of(bookedNodes, index, window) != NodeIndex.FULL) {
        telling.add(bookedNodes.get(index));
      }
    }
    return telling;
  }

  public List<BookedNode> bookedNodes() {
    return bookedNodes;
  }

  /** On all the nodes, whether they were left out or not. */
  public long cpus() {
    return cpus;
  }

  /** Whether a placement among these needs no second look at the nodes that were left out. */
  public boolean suffice(Request request, List<NodeAllocation> parts) {
    return !sampled
        || (parts.size() == (isFlat(cluster) ? bestWidth(request) : 1)
            && parts.stream()
                .allMatch(part -> cluster.find(part.node()).orElseThrow().weight() == leastWeight));
  }

  /** Any other count may be for want of something, such as memory, that the nodes left out have. */
  private long bestWidth(Request request) {
    if (request.nodes() > 0) {
      return Math.max(request.nodes(), request.maxNodes());
    }
    return Math.max(
        Math.ceilDiv(request.leastCpus(), mostCpus),
        request.tasksPerNode() > 0 ? Math.ceilDiv(request.tasks(), request.tasksPerNode()) : 1);
  }

  /** Takes a node that is partly free. Of one that is wholly free, it returns the kind. */
  private int lookAt(BookedNode bookedNode, Window window) {
    long free = bookedNode.freeCpus(window);
    if (free == bookedNode.cpus()) {
      return bookedNode.kind();
    }
    if (free > 0) {
      cpus += free;
      leastWeight = Math.min(leastWeight, bookedNode.weight());
      bookedNodes.add(bookedNode);
    }
    return NodeIndex.UNCLEAR;
  }

  private static boolean isFlat(Cluster cluster) {
    return cluster.topology().equals(Topology.FLAT);
  }
}
