package dev.allot.engine.placement;

import dev.allot.engine.cluster.Node;
import dev.allot.engine.resources.Request;
import dev.allot.engine.resources.Resources;
import dev.allot.engine.resources.Share;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** A request as what it takes from one node. */
final class Demand {
  private final Request request;
  private final String gpuName;

  Demand(Request request) {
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
    return Resources.of((long) tasks * request.cpusForEachTask(), memory(node, tasks))
        .plus(gpuName, gpus(tasks));
  }

  /** How many tasks fit into what a node offers; 0 if the node is of no use. */
  int room(Node node, Resources offered) {
    long tasks = offered.get(Resources.CPU) / request.cpusForEachTask();
    if (request.memory().per() == Request.Memory.Per.CPU && request.memory().mib() > 0) {
      tasks = Math.min(tasks, offered.get(Resources.MEMORY) / memory(node, 1));
    }
    if (request.gpus().per() == Request.Gpus.Scope.TASK && request.gpus().count() > 0) {
      tasks = Math.min(tasks, offered.get(gpuName) / request.gpus().count());
    }
    if (request.tasks() == 0 || request.tasksPerNode() > 0) {
      tasks = Math.min(tasks, Math.max(1, request.tasksPerNode()));
    }
    boolean usable =
        tasks >= leastTasks()
            && offered.get(Resources.RUNS) >= runs(node)
            && offered.get(Resources.MEMORY) >= memory(node, 1)
            && offered.get(gpuName) >= gpus(1);
    return usable ? (int) tasks : 0;
  }

  /**
   * What the job takes from a node for these tasks and this many of its pooled GPUs.
   *
   * @param starting whether it starts now, and so needs GPUs that no run has at present
   */
  Share share(Offer offer, int tasks, int pooled, boolean starting) {
    Node node = offer.slot().node();
    if (request.exclusive()) {
      List<Integer> all = IntStream.range(0, node.gpuTypes().size()).boxed().toList();
      return new Share(node.name(), tasks, node.capacity(), all);
    }
    long wanted = Math.max(pooled, gpus(tasks));
    String wantedType = request.gpus().type();
    Resources held = Resources.of((long) tasks * request.cpusForEachTask(), memory(node, tasks));
    held = held.plus(Resources.RUNS, runs(node));
    List<Integer> indices = new ArrayList<>();
    for (int i = 0; i < node.gpuTypes().size() && indices.size() < wanted; i++) {
      String type = node.gpuTypes().get(i);
      if ((!starting || offer.slot().isGpuFree(i))
          && (wantedType.isEmpty() || wantedType.equals(type))
          && ofType(offer.free().minus(held), type) > 0) {
        indices.add(i);
        held = held.plus(Resources.GPU, 1).plus(Resources.gpu(type), type.isEmpty() ? 0 : 1);
      }
    }
    return new Share(node.name(), tasks, held, indices);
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

  private long memory(Node node, int tasks) {
    Request.Memory memory = request.memory();
    if (memory.per() != Request.Memory.Per.NOTHING && memory.mib() == 0) {
      return node.capacity().get(Resources.MEMORY);
    }
    if (memory.per() != Request.Memory.Per.CPU) {
      return memory.mib();
    }
    // The cast saturates, so an absurd request is too large and not negative.
    return (long) ((double) memory.mib() * request.cpusForEachTask() * tasks);
  }

  private long gpus(int tasks) {
    return switch (request.gpus().per()) {
      case NODE -> request.gpus().count();
      case TASK -> (long) request.gpus().count() * tasks;
      case JOB -> Math.min(1, request.gpus().count());
    };
  }
}
