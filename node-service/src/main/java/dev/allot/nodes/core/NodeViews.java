package dev.allot.nodes.core;

import static java.util.Objects.requireNonNull;

import dev.allot.api.internal.v1.NodeStatus;
import dev.allot.api.v1.Backend;
import dev.allot.api.v1.Drain;
import dev.allot.api.v1.MemorySystem;
import dev.allot.api.v1.Node;
import dev.allot.api.v1.NodeState;
import dev.allot.api.v1.Quantities;
import dev.allot.nodes.spi.Machine;
import dev.allot.slurm.values.GenericResources;
import java.util.List;
import java.util.Optional;
import java.util.TreeSet;
import java.util.stream.Stream;

/** A node as the scheduler and as users see it. */
final class NodeViews {
  private NodeViews() {}

  static NodeStatus status(NodeEntry node) {
    return NodeStatus.newBuilder()
        .setName(node.name)
        .setCapacity(capacity(node))
        .addAllGpuTypes(gpuTypes(node))
        .addAllFeatures(features(node))
        .setWeight(node.stored.description().weight())
        .setBackend(backend(node))
        .setUnavailableReason(reason(node))
        .build();
  }

  static Node view(NodeEntry node) {
    Machine machine = node.stored.machine();
    Node.Builder view =
        Node.newBuilder()
            .setName(node.name)
            .setState(state(node))
            .setReason(reason(node))
            .setCapacity(capacity(node))
            .setAllocated(allocated(node))
            .addAllGpuTypes(gpuTypes(node))
            .addAllFeatures(features(node))
            .setWeight(node.stored.description().weight())
            .setEnforcement(machine.enforcement())
            .setSockets(machine.layout().sockets())
            .setCoresPerSocket(machine.layout().coresPerSocket())
            .setThreadsPerCore(machine.layout().threadsPerCore())
            .putAllMetrics(node.observation.metrics())
            .putAllGenericResources(node.stored.description().genericResources())
            .setComment(node.stored.description().comment())
            .setDriver(node.backend().id())
            .setBackend(backend(node));
    if (!machine.memorySystem().equals(MemorySystem.getDefaultInstance())) {
      view.setMemorySystem(machine.memorySystem());
    }
    if (node.driver != null && node.system != null) {
      view.setSystem(node.system);
    }
    Optional.ofNullable(node.stored.drain()).ifPresent(view::setDrain);
    Optional.ofNullable(node.lastSeen).map(LeaderClock::timestamp).ifPresent(view::setLastSeenTime);
    return view.build();
  }

  static NodeState state(NodeEntry node) {
    if (node.stored.verdict() != SilenceVerdict.NONE) {
      return NodeState.NODE_STATE_DOWN;
    }
    if (node.driver == null) {
      return NodeState.NODE_STATE_NOT_RESPONDING;
    }
    if (node.isCleaning()) {
      return NodeState.NODE_STATE_CLEANING;
    }
    if (node.stored.drain() != null || !node.closed().isEmpty()) {
      return node.runs.isEmpty() ? NodeState.NODE_STATE_DRAINED : NodeState.NODE_STATE_DRAINING;
    }
    if (node.runs.isEmpty()) {
      return NodeState.NODE_STATE_IDLE;
    }
    return allocated(node).getCpus() < capacity(node).getCpus()
        ? NodeState.NODE_STATE_MIXED
        : NodeState.NODE_STATE_ALLOCATED;
  }

  private static String reason(NodeEntry node) {
    String health = health(node);
    Drain drain = node.stored.drain();
    if (drain == null) {
      return health;
    }
    String reason = (drain.getReboot() ? "To be rebooted: " : "") + drain.getReason();
    return health.isEmpty() ? reason : reason + " (" + health + ")";
  }

  private static String health(NodeEntry node) {
    if (node.driver != null) {
      return node.isCleaning() ? "Ending jobs that were given up" : node.closed();
    }
    return switch (node.stored.verdict()) {
      case FENCED -> node.gone ? "Deleted" : "Fenced";
      case TIMED_OUT -> "Silent for longer than the node timeout";
      case NONE ->
          node.amongMany
              ? "Not responding, like many others; its jobs are kept unless it is fenced"
              : "Not responding";
    };
  }

  private static List<String> features(NodeEntry node) {
    return Stream.of(
            node.backend().features(),
            node.stored.description().features(),
            node.observation.features())
        .flatMap(List::stream)
        .distinct()
        .toList();
  }

  private static Backend backend(NodeEntry node) {
    return Backend.newBuilder()
        .setKind(node.backend().kind())
        .setName(node.backend().name())
        .addAllCapabilities(new TreeSet<>(node.backend().capabilities()))
        .addAllUnfitPodTemplates(node.outside.unfitPodTemplates())
        .build();
  }

  private static List<String> gpuTypes(NodeEntry node) {
    List<String> all = node.stored.machine().gpuTypes();
    return all.subList(0, Math.max(0, all.size() - node.outside.gpus()));
  }

  /** What is left for jobs by all who share the node. */
  static Quantities capacity(NodeEntry node) {
    Machine machine = node.stored.machine();
    Quantities.Builder capacity =
        Quantities.newBuilder()
            .setCpus(Math.max(0, machine.cpus() - node.outside.cpus()))
            .setMemoryMib(Math.max(0, machine.memoryMib() - node.outside.memoryMib()))
            .setGpus(gpuTypes(node).size());
    if (machine.memorySystem().getBandwidthMb() > 0) {
      add(capacity, "bandwidth", machine.memorySystem().getBandwidthMb());
    }
    if (machine.memorySystem().getCacheWays() > 0) {
      add(capacity, "cache_ways", machine.memorySystem().getCacheWays());
    }
    if (node.outside.runs() > 0) {
      add(capacity, "runs", node.outside.runs());
    }
    for (String type : gpuTypes(node)) {
      if (!type.isEmpty()) {
        add(capacity, "gpu:" + type, 1);
      }
    }
    return capacity
        .putAllOthers(GenericResources.quantities(node.stored.description().genericResources()))
        .build();
  }

  static Quantities allocated(NodeEntry node) {
    Quantities.Builder sum = Quantities.newBuilder();
    for (TrackedRun run : node.runs.values()) {
      Quantities share = requireNonNull(run.shares.get(node));
      sum.setCpus(sum.getCpus() + (run.isSuspended() ? 0 : share.getCpus()))
          .setMemoryMib(sum.getMemoryMib() + share.getMemoryMib())
          .setGpus(sum.getGpus() + share.getGpus());
      share.getOthersMap().forEach((kind, amount) -> add(sum, kind, amount));
    }
    return sum.build();
  }

  private static void add(Quantities.Builder sum, String kind, long amount) {
    sum.putOthers(kind, sum.getOthersOrDefault(kind, 0) + amount);
  }
}
