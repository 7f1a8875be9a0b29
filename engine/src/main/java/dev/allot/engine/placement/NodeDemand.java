package dev.allot.engine.placement;

import dev.allot.engine.model.resources.Node;
import dev.allot.engine.model.resources.NodeAllocation;
import dev.allot.engine.model.resources.Request;
import dev.allot.engine.model.resources.Resources;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Works out how much of one node a request takes for a given number of tasks. */
final class NodeDemand {
  private final Request request;
  private final String gpuName;

  NodeDemand(Request request) {
    this.request = request;
    this.gpuName = Resources.gpu(request.gpus().type());
  }

  String gpuName() {
    return gpuName;
  }

  /** The fewest tasks that any of the job's nodes gets. */
  int leastTasks() {
    return request.tasks() == 0 ? Math.max(1, request.tasksPerNode()) : 1;
  }

  /** GPUs that the job's nodes must have between them, beyond what each needs by itself. */
  int pooledGpus() {
    return request.gpus().per() == Request.Gpus.Scope.JOB ? request.gpus().count() : 0;
  }

  /** The least that a node must have for this many tasks. */
  Resources least(Node node, int tasks) {
    return held(node, tasks, gpus(tasks)).plus(gpuName, gpus(tasks)).plus(request.onEachNode());
  }

  /** How many tasks fit into what a node offers; 0 if the node is of no use. */
  int room(Node node, Resources offered) {
    long cpus = usableCpus(node, offered);
    long gpus = gpus(1) == 0 ? 0 : usableGpus(node, offered);
    long tasks = cpus / request.cpusForEachTask();
    if (request.cpus().overcommit() && tasks > 0) {
      tasks =
          request.tasksPerNode() > 0
              ? request.tasksPerNode()
              : Math.ceilDiv(request.leastTasks(), Math.max(1, request.nodes()));
    }
    if (request.gpus().per() == Request.Gpus.Scope.TASK && request.gpus().count() > 0) {
      tasks = Math.min(tasks, gpus / request.gpus().count());
    }
    if (request.tasks() == 0 || request.tasksPerNode() > 0) {
      tasks = Math.min(tasks, Math.max(1, request.tasksPerNode()));
    }
    boolean usable =
        tasks >= leastTasks()
            && cpus >= request.cpus().perNode()
            && offered.get(Resources.RUNS) >= runs(node)
            && offered.get(Resources.MEMORY) >= memory(node, cpus(1, gpus(1)), gpus(1))
            && gpus >= gpus(1)
            && offered.covers(request.onEachNode());
    return usable ? (int) tasks : 0;
  }

  /**
   * The offered GPUs of the job's type for which the CPUs and memory that go with them are there.
   */
  long usableGpus(Node node, Resources offered) {
    long gpus = offered.get(gpuName);
    if (request.cpus().perGpu() > 0) {
      gpus = Math.min(gpus, usableCpus(node, offered) / request.cpus().perGpu());
    }
    return Math.min(gpus, backedByMemory(offered, Request.Memory.Per.GPU));
  }

  private long usableCpus(Node node, Resources offered) {
    long memory = node.capacity().get(Resources.MEMORY);
    // The most CPUs whose share, which is rounded down, is still offered.
    long backed =
        request.memory().per() == Request.Memory.Per.NOTHING && memory > 0
            ? ((offered.get(Resources.MEMORY) + 1) * node.capacity().get(Resources.CPU) - 1)
                / memory
            : backedByMemory(offered, Request.Memory.Per.CPU);
    return Math.min(offered.get(Resources.CPU), backed);
  }

  private long backedByMemory(Resources offered, Request.Memory.Per unit) {
    Request.Memory memory = request.memory();
    return memory.per() == unit && memory.mib() > 0
        ? offered.get(Resources.MEMORY) / memory.mib()
        : Long.MAX_VALUE;
  }

  /**
   * What the job takes from a node for these tasks and this many of its pooled GPUs.
   *
   * @param starting whether it starts now, and so needs GPUs that no run has at present
   */
  NodeAllocation part(NodeOffer offer, int tasks, int pooled, boolean starting) {
    Node node = offer.bookedNode().node();
    if (request.exclusive()) {
      List<Integer> all = IntStream.range(0, node.gpuTypes().size()).boxed().toList();
      return new NodeAllocation(node.name(), tasks, node.capacity(), all);
    }
    long wanted = Math.max(pooled, gpus(tasks));
    Resources held =
        held(node, tasks, wanted)
            .plus(Resources.RUNS, runs(node))
            .plus(request.onEachNode().only(Resources.GENERIC));
    List<Integer> indices = new ArrayList<>();
    // The types that it names are served first, so that a GPU of any type takes none of theirs.
    for (String name : request.onEachNode().only(Resources.GPU).names()) {
      held = takeGpus(offer, name, request.onEachNode().get(name), starting, held, indices);
    }
    held = takeGpus(offer, gpuName, wanted - indices.size(), starting, held, indices);
    indices.sort(null);
    return new NodeAllocation(node.name(), tasks, held, indices);
  }

  /** Adds so many GPUs that count under this name to the indices, and returns what is then held. */
  private static Resources takeGpus(
      NodeOffer offer,
      String name,
      long count,
      boolean starting,
      Resources before,
      List<Integer> indices) {
    List<String> types = offer.bookedNode().node().gpuTypes();
    Resources held = before;
    for (int i = 0, taken = 0; i < types.size() && taken < count; i++) {
      String type = types.get(i);
      if ((!starting || offer.bookedNode().isGpuFree(i))
          && (name.equals(Resources.GPU) || name.equals(Resources.gpu(type)))
          && !indices.contains(i)
          && ofType(offer.free().minus(held), type) > 0) {
        indices.add(i);
        taken++;
        held = held.plus(Resources.GPU, 1).plus(Resources.gpu(type), type.isEmpty() ? 0 : 1);
      }
    }
    return held;
  }

  /** GPUs of just this type, where the empty one stands for those that have none. */
  private static long ofType(Resources resources, String type) {
    if (!type.isEmpty()) {
      return resources.get(Resources.gpu(type));
    }
    return resources.get(Resources.GPU) - resources.sumOf(Resources.GPU + ":");
  }

  private static long runs(Node node) {
    return Math.min(1, node.capacity().get(Resources.RUNS));
  }

  private Resources held(Node node, int tasks, long gpus) {
    long cpus = cpus(tasks, gpus);
    return Resources.of(cpus, memory(node, cpus, gpus));
  }

  private long cpus(int tasks, long gpus) {
    Request.Cpus cpus = request.cpus();
    long ofTasks = (long) (cpus.overcommit() ? 1 : tasks) * request.cpusForEachTask();
    return Math.max(
        ofTasks, Math.max(cpus.perNode(), Math.min(gpus, Integer.MAX_VALUE) * cpus.perGpu()));
  }

  private long memory(Node node, long cpus, long gpus) {
    Request.Memory memory = request.memory();
    long all = node.capacity().get(Resources.MEMORY);
    long nodeCpus = Math.max(1, node.capacity().get(Resources.CPU));
    // The cast saturates, so an absurd request is too large and not negative.
    return switch (memory.per()) {
      case UNBOOKED -> 0;
      case NOTHING -> all * Math.min(cpus, nodeCpus) / nodeCpus;
      case NODE -> memory.mib() == 0 ? all : memory.mib();
      case CPU -> memory.mib() == 0 ? all : (long) ((double) memory.mib() * cpus);
      case GPU -> memory.mib() == 0 ? all : (long) ((double) memory.mib() * gpus);
    };
  }

  private long gpus(int tasks) {
    return switch (request.gpus().per()) {
      case NODE -> request.gpus().count();
      case TASK -> (long) request.gpus().count() * tasks;
      case JOB -> Math.min(1, request.gpus().count());
    };
  }
}
