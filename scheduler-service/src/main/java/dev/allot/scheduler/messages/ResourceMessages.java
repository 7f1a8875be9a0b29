package dev.allot.scheduler.messages;

import com.google.common.primitives.Ints;
import dev.allot.api.v1.GpuRequest;
import dev.allot.api.v1.GpuScope;
import dev.allot.api.v1.NodeShare;
import dev.allot.api.v1.Quantities;
import dev.allot.api.v1.ResourceRequest;
import dev.allot.engine.resources.Request;
import dev.allot.engine.resources.Resources;
import dev.allot.engine.resources.Share;
import java.util.Map;
import java.util.function.IntConsumer;

/** Converts amounts, shares and requests. */
public final class ResourceMessages {
  private ResourceMessages() {}

  public static Quantities message(Resources resources) {
    Quantities.Builder message = Quantities.newBuilder();
    resources.forEach(
        (name, amount) -> {
          switch (name) {
            case Resources.CPU -> message.setCpus(Ints.saturatedCast(amount));
            case Resources.MEMORY -> message.setMemoryMib(amount);
            case Resources.GPU -> message.setGpus(Ints.saturatedCast(amount));
            default -> message.putOthers(name, amount);
          }
        });
    return message.build();
  }

  public static Resources resources(Quantities message) {
    Resources resources =
        Resources.of(message.getCpus(), message.getMemoryMib())
            .plus(Resources.GPU, message.getGpus());
    for (Map.Entry<String, Long> other : message.getOthersMap().entrySet()) {
      resources = resources.plus(other.getKey(), other.getValue());
    }
    return resources;
  }

  public static NodeShare message(Share share) {
    return NodeShare.newBuilder()
        .setNode(share.node())
        .setTasks(share.tasks())
        .setResources(message(share.held()))
        .addAllGpuIndices(share.gpuIndices())
        .build();
  }

  public static Share share(NodeShare message) {
    return new Share(
        message.getNode(),
        message.getTasks(),
        resources(message.getResources()),
        message.getGpuIndicesList());
  }

  public static ResourceRequest message(Request request) {
    ResourceRequest.Builder message = ResourceRequest.newBuilder();
    ifGiven(request.nodes(), message::setNodes);
    ifGiven(request.tasks(), message::setTasks);
    ifGiven(request.tasksPerNode(), message::setTasksPerNode);
    ifGiven(request.cpusPerTask(), message::setCpusPerTask);
    switch (request.memory().per()) {
      case NODE -> message.setMemoryPerNodeMib(request.memory().mib());
      case CPU -> message.setMemoryPerCpuMib(request.memory().mib());
      case NOTHING -> {}
    }
    Request.Gpus gpus = request.gpus();
    if (gpus.count() > 0) {
      GpuScope scope =
          switch (gpus.per()) {
            case NODE -> GpuScope.GPU_SCOPE_NODE;
            case TASK -> GpuScope.GPU_SCOPE_TASK;
            case JOB -> GpuScope.GPU_SCOPE_JOB;
          };
      message.setGpus(
          GpuRequest.newBuilder().setCount(gpus.count()).setType(gpus.type()).setPer(scope));
    }
    if (request.exclusive()) {
      message.setExclusive(true);
    }
    return message.build();
  }

  /** Converts without checking. */
  public static Request request(ResourceRequest message) {
    Request.Memory memory =
        switch (message.getMemoryCase()) {
          case MEMORY_PER_NODE_MIB ->
              new Request.Memory(Request.Memory.Per.NODE, message.getMemoryPerNodeMib());
          case MEMORY_PER_CPU_MIB ->
              new Request.Memory(Request.Memory.Per.CPU, message.getMemoryPerCpuMib());
          case MEMORY_NOT_SET -> Request.Memory.UNSTATED;
        };
    GpuRequest gpus = message.getGpus();
    Request.Gpus.Scope scope =
        switch (gpus.getPer()) {
          case GPU_SCOPE_TASK -> Request.Gpus.Scope.TASK;
          case GPU_SCOPE_JOB -> Request.Gpus.Scope.JOB;
          case GPU_SCOPE_NODE, GPU_SCOPE_UNSPECIFIED, UNRECOGNIZED -> Request.Gpus.Scope.NODE;
        };
    return new Request(
        message.getNodes(),
        message.getTasks(),
        message.getTasksPerNode(),
        message.getCpusPerTask(),
        memory,
        gpus.getCount() == 0
            ? Request.Gpus.NONE
            : new Request.Gpus(scope, gpus.getCount(), gpus.getType()),
        message.getExclusive());
  }

  private static void ifGiven(int count, IntConsumer setter) {
    if (count > 0) {
      setter.accept(count);
    }
  }
}
