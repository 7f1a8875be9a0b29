package dev.allot.mapping;

import com.google.common.collect.ImmutableSet;
import com.google.common.primitives.Ints;
import com.google.common.primitives.Longs;
import com.google.protobuf.util.Durations;
import dev.allot.api.v1.CachePoint;
import dev.allot.api.v1.Consumption;
import dev.allot.api.v1.GpuRequest;
import dev.allot.api.v1.GpuScope;
import dev.allot.api.v1.NodeShare;
import dev.allot.api.v1.Quantities;
import dev.allot.api.v1.ResourceRequest;
import dev.allot.engine.model.jobs.MeasuredUsage;
import dev.allot.engine.model.resources.Constraints;
import dev.allot.engine.model.resources.NodeAllocation;
import dev.allot.engine.model.resources.Request;
import dev.allot.engine.model.resources.Resources;
import dev.allot.slurm.values.FeatureSpec;
import dev.allot.slurm.values.GenericResources;
import dev.allot.slurm.values.HostList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.IntConsumer;

/** Converts amounts, shares and requests. */
public final class ResourceMessages {
  private static final long DEFAULT_SWITCH_WAIT_SECONDS = 300;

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

  public static Resources resources(Map<String, Long> amounts) {
    SortedMap<String, Long> sorted = new TreeMap<>(amounts);
    return amounts.isEmpty()
        ? Resources.NONE
        : Resources.of(sorted.keySet().toArray(String[]::new), Longs.toArray(sorted.values()));
  }

  public static MeasuredUsage consumption(Consumption message) {
    return new MeasuredUsage(
        Durations.toMicros(message.getUserCpuTime()),
        Durations.toMicros(message.getSystemCpuTime()),
        message.getPeakMemoryBytes(),
        message.getMemoryKills(),
        message.getCachePointsList().stream()
            .map(
                point ->
                    new MeasuredUsage.CachePoint(
                        point.getWays(),
                        point.getSpeed(),
                        point.getBandwidthMb(),
                        point.getSamples()))
            .toList(),
        message.hasGpuTime() ? Durations.toMillis(message.getGpuTime()) : null);
  }

  public static Consumption message(MeasuredUsage used) {
    Consumption.Builder message = Consumption.newBuilder();
    Optional.ofNullable(used.gpuMillis()).map(Durations::fromMillis).ifPresent(message::setGpuTime);
    return message
        .setUserCpuTime(Durations.fromMicros(used.userMicros()))
        .setSystemCpuTime(Durations.fromMicros(used.systemMicros()))
        .setPeakMemoryBytes(used.peakBytes())
        .setMemoryKills(used.memoryKills())
        .addAllCachePoints(
            used.cachePoints().stream()
                .map(
                    point ->
                        CachePoint.newBuilder()
                            .setWays(point.ways())
                            .setSpeed(point.speed())
                            .setBandwidthMb(point.bandwidthMb())
                            .setSamples(point.samples())
                            .build())
                .toList())
        .build();
  }

  public static List<NodeShare> messages(List<NodeAllocation> parts) {
    return parts.stream().map(ResourceMessages::message).toList();
  }

  public static NodeShare message(NodeAllocation part) {
    return NodeShare.newBuilder()
        .setNode(part.node())
        .setTasks(part.tasks())
        .setResources(message(part.held()))
        .addAllGpuIndices(part.gpuIndices())
        .build();
  }

  public static NodeAllocation part(NodeShare message) {
    return new NodeAllocation(
        message.getNode(),
        message.getTasks(),
        resources(message.getResources()),
        message.getGpuIndicesList());
  }

  public static ResourceRequest message(Request request) {
    ResourceRequest.Builder message = ResourceRequest.newBuilder();
    ifGiven(request.nodes(), message::setNodes);
    ifGiven(request.maxNodes(), message::setMaxNodes);
    ifGiven(request.tasks(), message::setTasks);
    ifGiven(request.tasksPerNode(), message::setTasksPerNode);
    ifGiven(request.cpusPerTask(), message::setCpusPerTask);
    switch (request.memory().per()) {
      case NODE -> message.setMemoryPerNodeMib(request.memory().mib());
      case CPU -> message.setMemoryPerCpuMib(request.memory().mib());
      case GPU -> message.setMemoryPerGpuMib(request.memory().mib());
      case NOTHING, UNBOOKED -> {}
    }
    ifGiven(request.cpus().perNode(), message::setMinCpusPerNode);
    ifGiven(request.cpus().perGpu(), message::setCpusPerGpu);
    if (request.cpus().overcommit()) {
      message.setOvercommit(true);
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
      request
          .onEachNode()
          .only(Resources.GPU)
          .forEach(
              (name, count) ->
                  message
                      .getGpusBuilder()
                      .putTypes(name.substring(name.indexOf(':') + 1), (int) count));
    }
    if (request.exclusive()) {
      message.setExclusive(true);
    }
    request.licences().forEach(message::putLicences);
    if (!request.onEachNode().isEmpty()) {
      message.putAllGenericResources(
          GenericResources.ofQuantities(message(request.onEachNode()).getOthersMap()));
    }
    if (request.fewestNodes()) {
      message.setFewestNodes(true);
    }
    ifGiven(request.constraints().segment(), message::setSegment);
    setConstraints(message, request.constraints());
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
          case MEMORY_PER_GPU_MIB ->
              new Request.Memory(Request.Memory.Per.GPU, message.getMemoryPerGpuMib());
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
        message.getMaxNodes(),
        message.getTasks(),
        message.getTasksPerNode(),
        message.getCpusPerTask(),
        memory,
        gpus.getCount() == 0
            ? Request.Gpus.NONE
            : new Request.Gpus(scope, gpus.getCount(), gpus.getType()),
        message.getExclusive(),
        resources(message.getLicencesMap()),
        constraints(message),
        cpus(message),
        onEachNode(message),
        message.getFewestNodes());
  }

  private static Resources onEachNode(ResourceRequest message) {
    Map<String, Long> amounts =
        new HashMap<>(GenericResources.quantities(message.getGenericResourcesMap()));
    message
        .getGpus()
        .getTypesMap()
        .forEach((type, count) -> amounts.put(Resources.gpu(type), (long) count));
    return resources(amounts);
  }

  private static Request.Cpus cpus(ResourceRequest message) {
    Request.Cpus cpus =
        new Request.Cpus(
            message.getMinCpusPerNode(), message.getCpusPerGpu(), message.getOvercommit());
    return cpus.equals(Request.Cpus.BY_TASKS) ? Request.Cpus.BY_TASKS : cpus;
  }

  private static void ifGiven(int count, IntConsumer setter) {
    if (count > 0) {
      setter.accept(count);
    }
  }

  private static void setConstraints(ResourceRequest.Builder message, Constraints constraints) {
    if (!constraints.features().text().isEmpty()) {
      message.setConstraint(constraints.features().text());
    }
    if (!constraints.listed().isEmpty()) {
      message.setNodeList(hostList(constraints.listed()));
    }
    if (!constraints.excluded().isEmpty()) {
      message.setExcludedNodes(hostList(constraints.excluded()));
    }
    if (constraints.switches() > 0) {
      message
          .setSwitches(constraints.switches())
          .setSwitchWait(Durations.fromSeconds(constraints.switchWaitSeconds()));
    }
  }

  private static Constraints constraints(ResourceRequest message) {
    FeatureSpec features = FeatureSpec.parse(message.getConstraint());
    long wait =
        message.hasSwitchWait()
            ? message.getSwitchWait().getSeconds()
            : DEFAULT_SWITCH_WAIT_SECONDS;
    Constraints constraints =
        new Constraints(
            features.anyOf().isEmpty()
                ? Constraints.Features.ANY
                : new Constraints.Features(
                    message.getConstraint(),
                    features.anyOf(),
                    features.alike(),
                    features.counts().stream()
                        .map(count -> new Constraints.Features.Count(count.anyOf(), count.nodes()))
                        .toList()),
            names(message.getNodeList()),
            names(message.getExcludedNodes()),
            message.getSwitches(),
            message.getSwitches() == 0 ? 0 : wait,
            message.getSegment());
    // Most jobs have none, and share one object.
    return constraints.equals(Constraints.NONE) ? Constraints.NONE : constraints;
  }

  private static String hostList(Set<String> names) {
    return HostList.compress(names.stream().sorted(HostList.ORDER).toList());
  }

  private static Set<String> names(String hostList) {
    return hostList.isEmpty() ? Set.of() : ImmutableSet.copyOf(HostList.expand(hostList));
  }
}
