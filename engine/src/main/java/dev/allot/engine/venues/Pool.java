package dev.allot.engine.venues;

import dev.allot.engine.cluster.Cluster;
import dev.allot.engine.cluster.Node;
import dev.allot.engine.cluster.Slot;
import dev.allot.engine.cluster.Slots;
import dev.allot.engine.jobs.Reason;
import dev.allot.engine.placement.Placer;
import dev.allot.engine.placement.Shortfall;
import dev.allot.engine.policy.Partition;
import dev.allot.engine.policy.Reservation;
import dev.allot.engine.resources.Constraints;
import dev.allot.engine.resources.Request;
import dev.allot.engine.resources.Resources;
import dev.allot.engine.resources.Share;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The nodes of a partition that a request may use, and what they could do for it if they were idle.
 *
 * @param least what it would then hold with the fewest nodes; empty if it could never run
 * @param never why all the nodes together could not run it
 * @param outage why those in service could not
 */
record Pool(Slots inService, List<Share> least, @Nullable Obstacle never, @Nullable Reason outage) {
  private static final int NAMED_NODES = 5;

  static Pool of(
      Request request, Partition partition, @Nullable Reservation reservation, Cluster cluster) {
    Constraints constraints = request.constraints();
    List<Slot> members = new ArrayList<>();
    List<Slot> inService = new ArrayList<>();
    for (Slot slot : cluster.slots()) {
      String name = slot.node().name();
      if (partition.contains(name, slot.node().features())
          && (reservation == null || reservation.contains(name))
          && !constraints.excluded().contains(name)
          && (!request.choosesAmongListed() || constraints.listed().contains(name))
          && constraints.features().matches(slot.node().features())) {
        members.add(slot);
        if (slot.node().available()) {
          inService.add(slot);
        }
      }
    }
    Request smallest = request.withNodes(request.nodes(), 0);
    Request probe =
        smallest.choosesAmongListed() == request.choosesAmongListed() ? smallest : request;
    Placer all = Placer.whenIdle(probe, members, cluster.layout());
    List<Share> least = all.place(false);
    if (least.isEmpty() && request.maxNodes() > 0) {
      all = Placer.whenIdle(request, members, cluster.layout());
      least = all.place(false);
    }
    if (least.isEmpty()) {
      return new Pool(
          new Slots(inService), least, never(request, partition, members, all.shortfall()), null);
    }
    boolean runs =
        inService.size() == members.size()
            || !Placer.whenIdle(request, inService, cluster.layout()).place(false).isEmpty();
    return new Pool(new Slots(inService), least, null, runs ? null : outage(request, members));
  }

  private static Obstacle never(
      Request request, Partition partition, List<Slot> members, Shortfall lack) {
    Constraints.Features features = request.constraints().features();
    if (members.isEmpty() && !features.text().isEmpty()) {
      return new Obstacle(
          "resources.constraint",
          "BadConstraints",
          "no node that the job may use in partition %s has the features %s. Ask for others."
              .formatted(partition.name(), features.text()));
    }
    if (members.isEmpty() && !lack.what().startsWith(Shortfall.NODE)) {
      return new Obstacle(
          "partition",
          "PartitionConfig",
          "partition %s has no node that the job may use. Use another, or have an administrator add nodes."
              .formatted(partition.name()));
    }
    return new Obstacle(
        "resources." + field(lack.what(), request),
        "PartitionConfig",
        "partition %s could never run this job: it %s. Ask for less, or use another partition."
            .formatted(partition.name(), lack.describe()));
  }

  private static String field(String lacking, Request request) {
    return switch (lacking) {
      case Resources.CPU -> cpuField(request);
      case Resources.MEMORY ->
          switch (request.memory().per()) {
            case CPU -> "memoryPerCpuMib";
            case GPU -> "memoryPerGpuMib";
            case NODE, NOTHING, UNBOOKED -> "memoryPerNodeMib";
          };
      case Shortfall.TASKS -> "tasks";
      case Shortfall.NODES, Shortfall.TOGETHER -> "nodes";
      default -> lacking.startsWith(Shortfall.NODE) ? "nodeList" : "gpus";
    };
  }

  private static String cpuField(Request request) {
    if (request.cpus().perGpu() > 0) {
      return "cpusPerGpu";
    }
    if (request.cpus().perNode()
        > (long) Math.max(1, request.tasksPerNode()) * request.cpusForEachTask()) {
      return "minCpusPerNode";
    }
    return request.cpusPerTask() > 1 ? "cpusPerTask" : "tasksPerNode";
  }

  private static Reason outage(Request request, List<Slot> members) {
    List<String> away =
        members.stream()
            .map(Slot::node)
            .filter(node -> !node.available())
            .map(Node::name)
            .sorted(Comparator.comparing(name -> !request.constraints().listed().contains(name)))
            .toList();
    int more = away.size() - NAMED_NODES;
    return new Reason(
        "ReqNodeNotAvail",
        "It cannot start until nodes that are drained or not responding are back: %s%s."
            .formatted(
                String.join(", ", away.subList(0, Math.min(away.size(), NAMED_NODES))),
                more > 0 ? " and " + more + " more" : ""));
  }
}
