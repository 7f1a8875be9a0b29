package dev.allot.engine.model.resources;

import java.util.List;

/**
 * The size of a job. Rules, limits and prices all take it from here, so that they cannot disagree.
 *
 * @param total over all its nodes
 * @param memoryPerNodeMib on the node where it has most
 */
public record JobSize(long nodes, Resources total, long memoryPerNodeMib) {
  /** Of a run, or of a placement that is being considered. */
  public static JobSize of(List<NodeAllocation> parts) {
    Resources total = Resources.NONE;
    long most = 0;
    for (NodeAllocation allocation : parts) {
      total = total.plus(allocation.held());
      most = Math.max(most, allocation.held().get(Resources.MEMORY));
    }
    return new JobSize(parts.size(), total, most);
  }

  /** What the request takes at least, whatever the nodes are like. */
  public static JobSize least(Request request) {
    long nodes = request.leastNodes();
    long units =
        switch (request.memory().per()) {
          case CPU -> request.leastCpus();
          case GPU -> request.leastGpus();
          case NODE, NOTHING, UNBOOKED -> nodes;
        };
    // The cast saturates, so an absurd request is too large and not negative.
    long mib = (long) ((double) request.memory().mib() * units);
    String type = request.gpus().type();
    Resources total =
        Resources.of(request.leastCpus(), mib)
            .plus(Resources.GPU, request.leastGpus())
            .plus(Resources.gpu(type), type.isEmpty() ? 0 : request.leastGpus());
    for (String name : request.onEachNode().names()) {
      total = total.plus(name, (long) ((double) request.onEachNode().get(name) * nodes));
    }
    return new JobSize(nodes, total, Math.ceilDiv(mib, nodes));
  }

  public long cpus() {
    return total.get(Resources.CPU);
  }

  public long gpus() {
    return total.get(Resources.GPU);
  }

  public long memoryPerCpuMib() {
    return Math.ceilDiv(total.get(Resources.MEMORY), Math.max(1, cpus()));
  }
}
