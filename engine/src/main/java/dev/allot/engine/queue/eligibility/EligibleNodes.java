package dev.allot.engine.queue.eligibility;

import dev.allot.engine.cluster.BookedNode;
import dev.allot.engine.cluster.Cluster;
import dev.allot.engine.cluster.NodeSubset;
import dev.allot.engine.cluster.Quotas;
import dev.allot.engine.model.jobs.Reason;
import dev.allot.engine.model.policy.Partition;
import dev.allot.engine.model.policy.Reservation;
import dev.allot.engine.model.resources.Constraints;
import dev.allot.engine.model.resources.Node;
import dev.allot.engine.model.resources.NodeAllocation;
import dev.allot.engine.model.resources.Request;
import dev.allot.engine.model.resources.Resources;
import dev.allot.engine.placement.Placer;
import dev.allot.engine.placement.Shortfall;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The nodes of a partition that a request may use, and whether they could run it if they were all
 * idle.
 *
 * @param least what it would then hold with the fewest nodes; empty if it could never run
 * @param never why all the nodes together could not run it
 * @param outage why those in service could not
 */
record EligibleNodes(
    NodeSubset inService,
    List<NodeAllocation> least,
    @Nullable Obstacle never,
    @Nullable Reason outage) {
  private static final int NAMED_NODES = 5;

  static EligibleNodes of(
      Request request, Partition partition, @Nullable Reservation reservation, Cluster cluster) {
    Constraints constraints = request.constraints();
    List<BookedNode> members = new ArrayList<>();
    List<BookedNode> inService = new ArrayList<>();
    for (BookedNode bookedNode : cluster.bookedNodes()) {
      String name = bookedNode.node().name();
      if (partition.contains(name, bookedNode.node().backend())
          && (reservation == null || reservation.hasNoNodes() || reservation.contains(name))
          && !constraints.excluded().contains(name)
          && (!request.choosesAmongListed() || constraints.listed().contains(name))
          && constraints.features().matches(bookedNode.node().features())) {
        members.add(bookedNode);
        if (bookedNode.node().available()) {
          inService.add(bookedNode);
        }
      }
    }
    Function<BookedNode, Resources> idle = node -> Quotas.whenIdle(node, partition, reservation);
    Request smallest = request.withNodes(request.nodes(), 0);
    Request probe =
        smallest.choosesAmongListed() == request.choosesAmongListed() ? smallest : request;
    Placer all = new Placer(probe, members, idle, cluster.layout());
    List<NodeAllocation> least = all.place(false);
    if (least.isEmpty() && request.maxNodes() > 0) {
      all = new Placer(request, members, idle, cluster.layout());
      least = all.place(false);
    }
    if (least.isEmpty()) {
      return new EligibleNodes(
          new NodeSubset(inService),
          least,
          never(request, partition, members, all.shortfall()),
          null);
    }
    boolean runs =
        inService.size() == members.size()
            || !new Placer(request, inService, idle, cluster.layout()).place(false).isEmpty();
    return new EligibleNodes(
        new NodeSubset(inService), least, null, runs ? null : outage(request, members));
  }

  private static Obstacle never(
      Request request, Partition partition, List<BookedNode> members, Shortfall lack) {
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
      default ->
          switch (lacking.substring(0, lacking.indexOf(':') + 1)) {
            case Shortfall.NODE -> "nodeList";
            case Shortfall.FEATURE -> "constraint";
            case Resources.GENERIC -> "genericResources";
            default -> "gpus";
          };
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

  private static Reason outage(Request request, List<BookedNode> members) {
    List<String> away =
        members.stream()
            .map(BookedNode::node)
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
