package dev.allot.slurm.jobs;

import dev.allot.api.v1.Job;
import dev.allot.api.v1.Node;
import dev.allot.api.v1.NodeState;
import dev.allot.api.v1.Partition;
import dev.allot.api.v1.Quantities;
import dev.allot.slurm.Printable;
import dev.allot.slurm.SyntaxException;
import dev.allot.slurm.values.GenericResources;
import dev.allot.slurm.values.HostList;
import dev.allot.slurm.values.Memory;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Describes a node in Slurm's terms, such as its base state, flags and GRES. */
public final class NodeFacts {
  /** In the order in which Slurm numbers them. */
  public enum Base {
    DOWN,
    IDLE,
    ALLOCATED,
    MIXED
  }

  private NodeFacts() {}

  public static Base base(Node node) {
    int held = node.getAllocated().getCpus();
    if (node.getState() == NodeState.NODE_STATE_DOWN || node.getDrain().getDown()) {
      return Base.DOWN;
    }
    return held == 0
        ? Base.IDLE
        : held < node.getCapacity().getCpus() ? Base.MIXED : Base.ALLOCATED;
  }

  public static boolean drains(Node node) {
    if (node.getDrain().getDown()) {
      return false;
    }
    return node.hasDrain()
        || node.getState() == NodeState.NODE_STATE_DRAINED
        || node.getState() == NodeState.NODE_STATE_DRAINING;
  }

  public static boolean isSilent(Node node) {
    return node.getState() == NodeState.NODE_STATE_DOWN
        || node.getState() == NodeState.NODE_STATE_NOT_RESPONDING;
  }

  public static boolean isBusy(Node node) {
    return base(node) == Base.MIXED || base(node) == Base.ALLOCATED;
  }

  private static boolean isPlanned(Node node) {
    return node.getPlanned() && base(node) == Base.IDLE;
  }

  private static boolean isCleaning(Node node) {
    return node.getState() == NodeState.NODE_STATE_CLEANING;
  }

  /** As sinfo's %T, or its %t. */
  public static String state(Node node, boolean brief) {
    String word =
        drains(node)
            ? isBusy(node) ? "draining drng" : "drained drain"
            : isCleaning(node)
                ? "completing comp"
                : switch (base(node)) {
                  case DOWN -> "down down";
                  case IDLE ->
                      !node.getReservation().isEmpty()
                          ? "reserved resv"
                          : node.getPlanned() ? "planned plnd" : "idle idle";
                  case ALLOCATED -> "allocated alloc";
                  case MIXED -> "mixed mix";
                };
    if (node.getMaintenance() && base(node) == Base.IDLE && !drains(node)) {
      return isSilent(node) ? "maint*" : "maint";
    }
    return word.split(" ", 2)[brief ? 1 : 0]
        + (node.getMaintenance()
            ? "$"
            : isSilent(node) ? "*" : node.getDrain().getReboot() ? "@" : "");
  }

  /** As scontrol gives it: "IDLE+DRAIN". */
  public static String flags(Node node) {
    return base(node)
        + (isCleaning(node) ? "+COMPLETING" : "")
        + (drains(node) ? "+DRAIN" : "")
        + (node.getMaintenance() ? "+MAINTENANCE" : "")
        + (node.getDrain().getReboot() ? "+REBOOT_REQUESTED" : "")
        + (node.getReservation().isEmpty() ? "" : "+RESERVED")
        + (isSilent(node) ? "+NOT_RESPONDING" : "")
        + (isPlanned(node) ? "+PLANNED" : "");
  }

  public static int rank(Node node) {
    return List.of(Base.values()).indexOf(base(node))
        + (node.getReservation().isEmpty() ? 0 : 5)
        + (drains(node) ? 10 : 0)
        + (node.getMaintenance() ? 1000 : 0)
        + (isPlanned(node) ? 10_000 : 0)
        + (isSilent(node) ? 100 : 0);
  }

  /** Reads a word of --states. A drained node is also idle, as in Slurm. */
  public static Predicate<Node> filter(String word) {
    if (word.startsWith("~") || word.startsWith("!")) {
      return filter(word.substring(1)).negate();
    }
    return switch (word.toLowerCase(Locale.ROOT)) {
      case "idle" -> node -> base(node) == Base.IDLE;
      case "alloc", "allocated" -> NodeFacts::isBusy;
      case "mix", "mixed" -> node -> base(node) == Base.MIXED;
      case "down" -> node -> base(node) == Base.DOWN;
      case "drain" -> NodeFacts::drains;
      case "drained" -> node -> drains(node) && !isBusy(node);
      case "drng", "draining" -> node -> drains(node) && isBusy(node);
      case "comp", "completing" -> NodeFacts::isCleaning;
      case "no_respond", "not_responding" -> NodeFacts::isSilent;
      case "reboot", "reboot_requested" -> node -> node.getDrain().getReboot();
      case "maint", "maintenance" -> Node::getMaintenance;
      case "resv", "reserved" -> node -> !node.getReservation().isEmpty();
      case "plnd", "planned" -> NodeFacts::isPlanned;
      case "all" -> _ -> true;
      case "fail",
          "failing",
          "future",
          "futr",
          "unk",
          "reboot_issued",
          "blocked",
          "dynamic",
          "invalid_reg",
          "unknown",
          "cloud",
          "power_down",
          "powered_down",
          "powering_down",
          "powering_up",
          "npc",
          "perfctrs",
          "inval" ->
          _ -> false;
      default ->
          throw new SyntaxException(
              "Invalid node state specified: "
                  + Printable.line(word)
                  + "; use idle, mixed, allocated, drain, drained, draining, completing, down, reserved, maint, planned or no_respond");
    };
  }

  /** Sockets, cores in each and threads in each. Where they are unknown, each CPU is a socket. */
  public static List<Integer> shape(Node node) {
    return node.getSockets() == 0
        ? List.of(node.getCapacity().getCpus(), 1, 1)
        : List.of(node.getSockets(), node.getCoresPerSocket(), node.getThreadsPerCore());
  }

  public static String features(Node node) {
    return node.getFeaturesCount() == 0 ? "(null)" : String.join(",", node.getFeaturesList());
  }

  public static String gres(Node node) {
    String all =
        Stream.concat(
                node.getGpuTypesList().stream()
                    .distinct()
                    .map(type -> gpu(type) + Collections.frequency(node.getGpuTypesList(), type)),
                GenericResources.items(node.getGenericResourcesMap()).stream())
            .collect(Collectors.joining(","));
    return all.isEmpty() ? "(null)" : all;
  }

  public static String load(Node node) {
    return node.getSystem().hasCpuLoad()
        ? String.format(Locale.ROOT, "%.2f", node.getSystem().getCpuLoad())
        : "N/A";
  }

  public static String freeMemory(Node node) {
    return node.getSystem().hasFreeMemoryMib()
        ? Long.toString(node.getSystem().getFreeMemoryMib())
        : "N/A";
  }

  /**
   * A list of trackable resources, with more after the memory. It is empty if there are no CPUs.
   */
  public static String tres(Quantities amounts, String more) {
    return amounts.getCpus() == 0
        ? ""
        : "cpu="
            + amounts.getCpus()
            + (amounts.getMemoryMib() == 0 ? "" : ",mem=" + Memory.format(amounts.getMemoryMib()))
            + more
            + (amounts.getGpus() == 0 ? "" : ",gres/gpu=" + amounts.getGpus())
            + new TreeMap<>(amounts.getOthersMap())
                .entrySet().stream()
                    .filter(other -> other.getKey().startsWith("gpu:") && other.getValue() > 0)
                    .map(type -> ",gres/" + type.getKey() + "=" + type.getValue())
                    .collect(Collectors.joining());
  }

  /** The CPUs, memory and GPUs of these nodes together. */
  public static Quantities capacity(List<Node> nodes) {
    return Quantities.newBuilder()
        .setCpus(nodes.stream().mapToInt(node -> node.getCapacity().getCpus()).sum())
        .setMemoryMib(nodes.stream().mapToLong(node -> node.getCapacity().getMemoryMib()).sum())
        .setGpus(nodes.stream().mapToInt(node -> node.getCapacity().getGpus()).sum())
        .build();
  }

  /** In the order of their names. */
  public static List<Node> inPartition(String partition, List<Node> all) {
    return all.stream()
        .filter(node -> node.getPartitionsList().contains(partition))
        .sorted(Comparator.comparing(Node::getName, HostList.ORDER))
        .toList();
  }

  /** Those that a host list, or ALL, names. */
  public static List<Node> named(String list, List<Node> all) {
    Set<String> names = list.equalsIgnoreCase("ALL") ? null : new HashSet<>(HostList.expand(list));
    return all.stream()
        .filter(node -> names == null || names.contains(node.getName()))
        .sorted(Comparator.comparing(Node::getName, HostList.ORDER))
        .toList();
  }

  public static String hostList(List<Node> nodes) {
    return HostList.compress(nodes.stream().map(Node::getName).toList());
  }

  /** {@code jobs} are the running and suspended jobs. */
  public static String gresUsed(Node node, List<Job> jobs) {
    Map<String, Long> held = new HashMap<>();
    node.getGenericResourcesMap().keySet().forEach(key -> held.put(key, 0L));
    held.putAll(GenericResources.ofQuantities(node.getAllocated().getOthersMap()));
    return Stream.concat(Stream.of(gpusUsed(node, jobs)), GenericResources.items(held).stream())
        .collect(Collectors.joining(","));
  }

  private static String gpusUsed(Node node, List<Job> jobs) {
    List<Integer> held =
        jobs.stream()
            .flatMap(job -> job.getAllocationList().stream())
            .filter(share -> share.getNode().equals(node.getName()))
            .flatMap(share -> share.getGpuIndicesList().stream())
            .sorted()
            .toList();
    return node.getGpuTypesCount() == 0
        ? "gpu:0"
        : node.getGpuTypesList().stream()
            .distinct()
            .map(
                type ->
                    withIndices(
                        type,
                        held.stream()
                            .filter(
                                index ->
                                    index < node.getGpuTypesCount()
                                        && node.getGpuTypes(index).equals(type))
                            .toList()))
            .collect(Collectors.joining(","));
  }

  /** Such as "gpu:a100:2(IDX:0-1)". */
  public static String withIndices(String type, List<Integer> indices) {
    String ranges =
        HostList.compress(indices.stream().map(index -> "i" + index).toList())
            .replaceAll("[i\\[\\]]", "");
    return gpu(type) + indices.size() + "(IDX:" + (indices.isEmpty() ? "N/A" : ranges) + ")";
  }

  private static String gpu(String type) {
    return type.isEmpty() ? "gpu:" : "gpu:" + type + ":";
  }

  /** Slurm's word for whether a partition takes jobs, and whether it starts them. */
  public static String availability(Partition partition) {
    if (partition.getClosed()) {
      return partition.getPaused() ? "INACTIVE" : "DRAIN";
    }
    return partition.getPaused() ? "DOWN" : "UP";
  }
}
