package dev.allot.engine.placement;

import dev.allot.engine.cluster.BookedNode;
import dev.allot.engine.cluster.topology.Layout;
import dev.allot.engine.model.resources.Constraints;
import dev.allot.engine.model.resources.NodeAllocation;
import dev.allot.engine.model.resources.Request;
import dev.allot.engine.model.resources.Resources;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;

/**
 * Places one request on some nodes, either whole or not at all. If it cannot, it says what is
 * lacking.
 */
public final class Placer {
  /** What a node has for the job. The next often has the same. */
  private record Room(
      Resources capacity,
      Resources free,
      int tasks,
      long gpus,
      long cpus,
      long allGpus,
      boolean idle) {}

  private final Request request;
  private final NodeDemand demand;
  private final List<BookedNode> bookedNodes;
  private final Function<BookedNode, Resources> offered;
  private final Set<String> required;
  private final NodeChooser nodeChooser;
  private final List<NodeOffer> offers = new ArrayList<>();

  /** The slots are in the order of their names, and all have the features that the job wants. */
  public Placer(
      Request request,
      List<BookedNode> bookedNodes,
      Function<BookedNode, Resources> offered,
      Layout layout) {
    this.request = request;
    this.demand = new NodeDemand(request);
    this.bookedNodes = bookedNodes;
    this.offered = offered;
    this.required = request.choosesAmongListed() ? Set.of() : request.constraints().listed();
    this.nodeChooser = new NodeChooser(request, demand.pooledGpus(), layout, required.size());
    Room room = null;
    for (BookedNode bookedNode : bookedNodes) {
      Resources free = offered.apply(bookedNode);
      if (room == null
          || !room.free().equals(free)
          || !room.capacity().equals(bookedNode.capacity())) {
        int tasks = demand.room(bookedNode.node(), free);
        room =
            new Room(
                bookedNode.capacity(),
                free,
                tasks,
                demand.usableGpus(bookedNode.node(), free),
                free.get(Resources.CPU),
                free.get(Resources.GPU),
                tasks > 0 && free.equals(bookedNode.capacity()));
      }
      if (request.exclusive() ? room.idle() : room.tasks() > 0) {
        offers.add(
            new NodeOffer(
                bookedNode,
                free,
                offers.size(),
                bookedNode.rank(),
                bookedNode.weight(),
                room.tasks(),
                room.gpus(),
                room.cpus(),
                room.allGpus(),
                !required.isEmpty() && required.contains(bookedNode.node().name()),
                room.idle()));
      }
    }
  }

  /** As if nothing were booked on the nodes. */
  public static Placer whenIdle(Request request, List<BookedNode> bookedNodes, Layout layout) {
    return new Placer(request, bookedNodes, BookedNode::capacity, layout);
  }

  /**
   * The job's parts of nodes, by node name, or none.
   *
   * @param starting whether the job is to start now, not at some planned time
   */
  public List<NodeAllocation> place(boolean starting) {
    Constraints.Features features = request.constraints().features();
    if (!features.alike()) {
      return divide(choose(offers), starting);
    }
    for (List<String> wanted : features.anyOf()) {
      List<NodeOffer> chosen =
          choose(
              offers.stream()
                  .filter(offer -> offer.bookedNode().node().features().containsAll(wanted))
                  .toList());
      if (!chosen.isEmpty()) {
        return divide(chosen, starting);
      }
    }
    return List.of();
  }

  private List<NodeOffer> choose(List<NodeOffer> among) {
    if (request.constraints().segment() > 0 && nodeChooser.layout().hasBlocks()) {
      List<NodeOffer> chosen = Segments.choose(among, request, nodeChooser.layout());
      return nodeChooser.holds(chosen) ? chosen : List.of();
    }
    if (request.constraints().features().counts().isEmpty()) {
      return nodeChooser.choose(among);
    }
    FeatureCounts counts = new FeatureCounts(request.constraints().features(), among);
    List<NodeOffer> marked = counts.shortfall().isEmpty() ? counts.offers() : List.of();
    int needed = (int) marked.stream().filter(NodeOffer::required).count();
    return needed > nodeChooser.mostNodes()
            || marked.isEmpty()
            || !marked.stream()
                .map(NodeOffer::node)
                .collect(Collectors.toSet())
                .containsAll(required)
        ? List.of()
        : new NodeChooser(request, demand.pooledGpus(), nodeChooser.layout(), needed)
            .choose(marked);
  }

  /** Why there is no place. */
  public Shortfall shortfall() {
    int nodes = Math.max(1, request.nodes());
    if (offers.size() < nodes) {
      Optional<Shortfall> everywhere =
          lackOnEveryNode()
              // A node that is in use offers a job that wants whole nodes nothing at all.
              .filter(
                  lack ->
                      !(request.exclusive()
                          && lack.what().equals(Resources.CPU)
                          && lack.available() == 0));
      if (everywhere.isPresent() || required.isEmpty()) {
        return everywhere.orElse(new Shortfall(Shortfall.NODES, nodes, offers.size()));
      }
    }
    SortedSet<String> missing = new TreeSet<>(required);
    offers.forEach(offer -> missing.remove(offer.node()));
    if (!missing.isEmpty()) {
      return new Shortfall(Shortfall.NODE + missing.first(), 1, 0, Shortfall.Scope.ONE_NODE);
    }
    if (offers.size() < nodes) {
      return new Shortfall(Shortfall.NODES, nodes, offers.size());
    }
    Optional<Shortfall> ofFeature =
        new FeatureCounts(request.constraints().features(), offers).shortfall();
    if (ofFeature.isPresent()) {
      return ofFeature.get();
    }
    Shortfall.Scope scope =
        nodeChooser.mostNodes() == 1 ? Shortfall.Scope.ONE_NODE : Shortfall.Scope.IN_ALL;
    long gpus = demand.pooledGpus() == 0 ? 0 : mostOf(NodeOffer::gpus);
    if (gpus < demand.pooledGpus()) {
      return new Shortfall(demand.gpuName(), demand.pooledGpus(), gpus, scope);
    }
    long tasks = mostOf(NodeOffer::tasks);
    return tasks < request.tasks()
        ? new Shortfall(Shortfall.TASKS, request.tasks(), tasks, scope)
        : new Shortfall(Shortfall.TOGETHER, nodes, 0);
  }

  /** Gives each node its least, and fills the first nodes with the rest, as Slurm does. */
  private List<NodeAllocation> divide(List<NodeOffer> chosen, boolean starting) {
    if (chosen.isEmpty()) {
      return List.of();
    }
    List<NodeOffer> byName = new ArrayList<>(chosen);
    byName.sort(Comparator.comparingInt(NodeOffer::position));
    long spareTasks = Math.max(0, request.tasks() - chosen.size());
    long spareGpus = Math.max(0, demand.pooledGpus() - chosen.size());
    List<NodeAllocation> parts = new ArrayList<>();
    for (NodeOffer offer : byName) {
      int moreTasks = (int) Math.min(spareTasks, offer.tasks() - 1);
      int moreGpus = (int) Math.min(spareGpus, Math.max(0, offer.gpus() - 1));
      spareTasks -= moreTasks;
      spareGpus -= moreGpus;
      int pooled = demand.pooledGpus() > 0 ? 1 + moreGpus : 0;
      parts.add(demand.part(offer, demand.leastTasks() + moreTasks, pooled, starting));
    }
    return parts;
  }

  private long mostOf(ToLongFunction<NodeOffer> amount) {
    long[] amounts = new long[offers.size()];
    Arrays.setAll(amounts, i -> amount.applyAsLong(offers.get(i)));
    Arrays.sort(amounts);
    long sum = 0;
    for (int i = Math.max(0, amounts.length - nodeChooser.mostNodes()); i < amounts.length; i++) {
      sum += amounts[i];
    }
    return sum;
  }

  /** A resource of which no node has enough for the job's smallest part. */
  private Optional<Shortfall> lackOnEveryNode() {
    List<String> names =
        new ArrayList<>(List.of(Resources.CPU, Resources.MEMORY, demand.gpuName()));
    names.addAll(request.onEachNode().names());
    long[] needed = new long[names.size()];
    Arrays.fill(needed, Long.MAX_VALUE);
    long[] most = new long[names.size()];
    for (BookedNode bookedNode : bookedNodes) {
      Resources least = demand.least(bookedNode.node(), demand.leastTasks());
      Resources free = offered.apply(bookedNode);
      for (int i = 0; i < names.size(); i++) {
        needed[i] = Math.min(needed[i], least.get(names.get(i)));
        most[i] = Math.max(most[i], free.get(names.get(i)));
      }
    }
    for (int i = 0; i < names.size() && !bookedNodes.isEmpty(); i++) {
      if (most[i] < needed[i]) {
        return Optional.of(lackOnEveryNode(names.get(i), needed[i], most[i]));
      }
    }
    return Optional.empty();
  }

  /** A job's smallest part is not to be taken for all that it needs. */
  private Shortfall lackOnEveryNode(String name, long ofOnePart, long most) {
    long inAll =
        name.equals(Resources.CPU)
            ? request.leastCpus()
            : name.equals(demand.gpuName()) ? request.leastGpus() : 0;
    if (most == 0 && inAll > ofOnePart) {
      return new Shortfall(name, inAll, 0);
    }
    boolean hasMore = request.leastNodes() > 1 || request.leastTasks() > demand.leastTasks();
    return new Shortfall(
        name, ofOnePart, most, hasMore ? Shortfall.Scope.EACH_NODE : Shortfall.Scope.ONE_NODE);
  }
}
