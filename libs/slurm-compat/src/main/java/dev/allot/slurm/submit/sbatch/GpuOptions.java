package dev.allot.slurm.submit.sbatch;

import dev.allot.api.v1.GpuRequest;
import dev.allot.api.v1.GpuScope;
import dev.allot.api.v1.ResourceRequest;
import dev.allot.slurm.RefusalException;
import dev.allot.slurm.options.GivenOption;
import dev.allot.slurm.values.Counts;
import dev.allot.slurm.values.GenericResources;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Turns --gres and the --gpus options into one request for GPUs. */
public final class GpuOptions {
  private GpuOptions() {}

  /** The GPUs in one of the options. Where they are of several types, it lists those. */
  public static GpuRequest parse(GivenOption option) {
    Map<String, Long> all = amounts(option);
    GpuRequest.Builder request =
        GpuRequest.newBuilder()
            .setPer(
                switch (option.name()) {
                  case "gpus" -> GpuScope.GPU_SCOPE_JOB;
                  case "gpus-per-task" -> GpuScope.GPU_SCOPE_TASK;
                  default -> GpuScope.GPU_SCOPE_NODE;
                });
    all.forEach(
        (key, amount) -> {
          if (GenericResources.isGpu(key)) {
            request.setCount(Counts.parse(Long.toString(request.getCount() + amount), 0));
            if (key.contains(":")) {
              request.putTypes(key.substring(key.indexOf(':') + 1), amount.intValue());
            }
          }
        });
    if (request.getTypesCount() == 1 && request.getTypesMap().containsValue(request.getCount())) {
      request.setType(request.getTypesMap().keySet().iterator().next()).clearTypes();
    }
    return request.build();
  }

  static void check(GivenOption option) {
    parse(option);
    generic(option);
  }

  /** All else that --gres or --tres-per-task names. */
  public static Map<String, Long> generic(GivenOption option) {
    Map<String, Long> amounts = amounts(option);
    amounts.keySet().removeIf(GenericResources::isGpu);
    return GenericResources.checked(amounts);
  }

  private static Map<String, Long> amounts(GivenOption option) {
    String list = option.value();
    if (option.name().startsWith("gpus")) {
      list =
          Stream.of(list.split(",", -1))
              .map(item -> "gpu:" + item.replaceFirst("^(gres[:/])?gpu:", ""))
              .collect(Collectors.joining(","));
    }
    Map<String, Long> amounts = GenericResources.parse(list);
    amounts.values().removeIf(amount -> amount == 0);
    return amounts;
  }

  /**
   * Sets the one request that does what all of these say, with the count of nodes or tasks that
   * follows from them. False if they contradict each other.
   */
  public static boolean combine(Collection<GpuRequest> requests, ResourceRequest.Builder size) {
    long[] counts = new long[GpuScope.GPU_SCOPE_JOB_VALUE + 1];
    String type = "";
    List<GpuRequest> mixed =
        requests.stream().filter(request -> request.getTypesCount() > 0).toList();
    if (!mixed.isEmpty()) {
      size.setGpus(onEachNode(mixed.getFirst(), size));
      return requests.stream().filter(request -> request.getCount() > 0).count() == 1;
    }
    for (GpuRequest request : requests) {
      if (!type.isEmpty() && !request.getType().isEmpty() && !type.equals(request.getType())) {
        return false;
      }
      type = type.isEmpty() ? request.getType() : type;
      counts[request.getPerValue()] = Math.max(counts[request.getPerValue()], request.getCount());
    }
    long perNode = counts[GpuScope.GPU_SCOPE_NODE_VALUE];
    long perTask = counts[GpuScope.GPU_SCOPE_TASK_VALUE];
    long total = counts[GpuScope.GPU_SCOPE_JOB_VALUE];
    if (total > 0 && perNode > 0) {
      if (total % perNode != 0
          || (size.hasNodes()
              && (total / perNode < size.getNodes()
                  || total / perNode > Math.max(size.getNodes(), size.getMaxNodes())))) {
        return false;
      }
      size.setNodes((int) (total / perNode)).clearMaxNodes();
    }
    if (total > 0 && perTask > 0) {
      if (total % perTask != 0 || (size.hasTasks() && size.getTasks() != total / perTask)) {
        return false;
      }
      size.setTasks((int) (total / perTask));
    }
    if (perNode > 0 && perTask > 0) {
      if (perNode % perTask != 0
          || (size.hasTasksPerNode() && size.getTasksPerNode() != perNode / perTask)) {
        return false;
      }
      size.setTasksPerNode((int) (perNode / perTask));
    }
    GpuScope scope =
        perTask > 0
            ? GpuScope.GPU_SCOPE_TASK
            : perNode == 0 && total > 0 ? GpuScope.GPU_SCOPE_JOB : GpuScope.GPU_SCOPE_NODE;
    size.setGpus(
        GpuRequest.newBuilder()
            .setCount((int) counts[scope.getNumber()])
            .setType(type)
            .setPer(scope));
    return true;
  }

  /** The engine counts GPUs of several types only for each node. */
  private static GpuRequest onEachNode(GpuRequest request, ResourceRequest.Builder size) {
    int factor =
        switch (request.getPer()) {
          case GPU_SCOPE_TASK -> tasksOnEachNode(size);
          case GPU_SCOPE_JOB -> {
            if (Math.max(size.getNodes(), size.getMaxNodes()) > 1) {
              throw new RefusalException(
                  "GPUs of several types cannot be counted over several nodes; use --gpus-per-node",
                  RejectionWords.GRES);
            }
            size.setNodes(1);
            yield 1;
          }
          default -> 1;
        };
    GpuRequest.Builder each =
        request.toBuilder()
            .setPer(GpuScope.GPU_SCOPE_NODE)
            .setCount(SizeResolver.product(request.getCount(), factor));
    request
        .getTypesMap()
        .forEach((type, count) -> each.putTypes(type, SizeResolver.product(count, factor)));
    return each.build();
  }

  /** For what is asked for each task, and can be booked only for each node. */
  static int tasksOnEachNode(ResourceRequest.Builder size) {
    if (size.hasTasksPerNode() && size.getTasks() % size.getTasksPerNode() == 0) {
      return size.getTasksPerNode();
    }
    if (size.getTasks() <= 1) {
      return 1;
    }
    if (size.hasNodes()
        && !size.hasMaxNodes()
        && !size.hasTasksPerNode()
        && size.getTasks() % size.getNodes() == 0) {
      return size.setTasksPerNode(size.getTasks() / size.getNodes()).getTasksPerNode();
    }
    throw new RefusalException(
        "generic resources, or GPUs of several types, for each task need as many tasks on every node; give --ntasks-per-node",
        RejectionWords.GRES);
  }
}
