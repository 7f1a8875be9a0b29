package dev.allot.engine.placement.spread;

import static java.util.Objects.requireNonNull;

import dev.allot.engine.cluster.BookedNode;
import dev.allot.engine.cluster.topology.Layout;
import dev.allot.engine.model.jobs.JobSpec;
import dev.allot.engine.model.policy.Partition;
import dev.allot.engine.model.policy.Sharing;
import dev.allot.engine.model.resources.NodeAllocation;
import dev.allot.engine.model.resources.Request;
import dev.allot.engine.model.resources.Resources;
import dev.allot.engine.placement.Placer;
import dev.allot.engine.placement.Shortfall;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * Places a request in the way that its partition shares nodes: compactly, on whole nodes, or by
 * Spread-n-Share.
 */
public record SharingPlacer(
    Sharing sharing,
    List<BookedNode> bookedNodes,
    Function<BookedNode, Resources> offered,
    Layout layout) {
  /**
   * How much longer a job is expected to take for each level of switches that spreading makes it
   * cross.
   */
  private static final double LEVEL_COST = 0.03;

  /**
   * How much faster a wider shape must be, since it also stands in the way of more jobs that want
   * whole nodes.
   */
  private static final double LEAST_GAIN = 0.03;

  private static final List<String> SHARED = List.of(Resources.BANDWIDTH, Resources.WAYS);

  /** A job's parts of nodes or, if there are none, a way to learn what it lacked. */
  public record Result(List<NodeAllocation> parts, Supplier<Shortfall> lack) {}

  /**
   * The shapes that these nodes could hold if they were idle; none unless the compact one is among
   * them.
   *
   * @param permitted whether the job's limits would ever let it hold such shares
   */
  public static List<SpreadOption> possible(
      JobSpec spec,
      Partition partition,
      List<BookedNode> bookedNodes,
      Layout layout,
      Predicate<List<NodeAllocation>> permitted) {
    if (!partition.sharing().spreads()) {
      return List.of();
    }
    SharingPlacer idle = whenIdle(partition.sharing(), bookedNodes, layout);
    List<SpreadOption> shapes =
        SpreadOption.of(spec, partition.sharing().tolerance()).stream()
            .filter(
                shape -> {
                  List<NodeAllocation> parts = idle.inShape(spec.request(), shape, false).parts;
                  return !parts.isEmpty() && permitted.test(parts);
                })
            .toList();
    return !shapes.isEmpty() && shapes.getFirst().scale() == 1 ? shapes : List.of();
  }

  /** As if nothing were booked on the nodes. */
  public static SharingPlacer whenIdle(
      Sharing sharing, List<BookedNode> bookedNodes, Layout layout) {
    return new SharingPlacer(
        sharing, bookedNodes, bookedNode -> bookedNode.node().capacity(), layout);
  }

  /**
   * Places the request.
   *
   * @param shapes the job's possible ones, which count only while the request leaves its nodes open
   * @param starting whether the job is to start now, not at some planned time
   */
  public Result place(Request request, List<SpreadOption> shapes, boolean starting) {
    if (!sharing.spreads() || request.exclusive()) {
      Placer placer = new Placer(sharing.applyTo(request), bookedNodes, offered, layout);
      return new Result(placer.place(starting), placer::shortfall);
    }
    if (shapes.isEmpty() || !SpreadOption.isOpen(request)) {
      return booking(request, Resources.NONE, starting);
    }
    Result compact = inShape(request, shapes.getFirst(), starting);
    Result best = compact;
    double bestRatio =
        compact.parts.isEmpty() ? Double.POSITIVE_INFINITY : shapes.getFirst().timeRatio();
    int needed =
        compact.parts.isEmpty() ? levelsAtBest(request, shapes.getFirst()) : levels(compact.parts);
    for (SpreadOption shape : shapes.subList(1, shapes.size())) {
      if (shape.timeRatio() * (1 + LEAST_GAIN) < bestRatio) {
        Result spread = inShape(request, shape, starting);
        double ratio =
            spread.parts.isEmpty()
                ? Double.POSITIVE_INFINITY
                : shape.timeRatio() * (1 + LEVEL_COST * Math.max(0, levels(spread.parts) - needed));
        if (ratio * (1 + LEAST_GAIN) < bestRatio
            && ratio <= SpreadOption.mostTimeRatio(sharing.tolerance())) {
          best = spread;
          bestRatio = ratio;
        }
      }
    }
    return best;
  }

  private Result inShape(Request request, SpreadOption shape, boolean starting) {
    Request even =
        request
            .withNodes(shape.nodes(), 0)
            .withTasksPerNode((int) Math.ceilDiv(request.leastTasks(), shape.nodes()));
    return booking(
        even,
        Resources.NONE
            .plus(Resources.BANDWIDTH, shape.bandwidthMb())
            .plus(Resources.WAYS, shape.ways()),
        starting);
  }

  /** Of what is not stated, a job books the same part of each node as it has of its CPUs. */
  private Result booking(Request request, Resources stated, boolean starting) {
    Map<String, Resources> capacities = new HashMap<>();
    Placer placer =
        new Placer(
            sharing.applyTo(request),
            bookedNodes,
            bookedNode -> {
              capacities.put(bookedNode.node().name(), bookedNode.node().capacity());
              return usable(bookedNode, stated);
            },
            layout);
    List<NodeAllocation> parts =
        placer.place(starting).stream()
            .map(
                part ->
                    new NodeAllocation(
                        part.node(),
                        part.tasks(),
                        part.held()
                            .plus(
                                needs(
                                    requireNonNull(capacities.get(part.node())),
                                    stated,
                                    part.held().get(Resources.CPU))),
                        part.gpuIndices()))
            .toList();
    return new Result(parts, () -> lack(request, stated, placer));
  }

  /** What a node offers, less the CPUs for which it has no bandwidth or cache. */
  private Resources usable(BookedNode bookedNode, Resources stated) {
    Resources free = offered.apply(bookedNode);
    Resources capacity = bookedNode.node().capacity();
    long cpus = free.get(Resources.CPU);
    for (String name : SHARED) {
      long all = capacity.get(name);
      if (all > 0 && stated.get(name) == 0) {
        cpus = Math.min(cpus, ((free.get(name) + 1) * capacity.get(Resources.CPU) - 1) / all);
      } else if (free.get(name) < Math.min(all, stated.get(name))) {
        cpus = 0;
      }
    }
    return free.plus(Resources.CPU, Math.max(0, cpus) - free.get(Resources.CPU));
  }

  private static Resources needs(Resources capacity, Resources stated, long cpus) {
    Resources needs = Resources.NONE;
    for (String name : SHARED) {
      long all = capacity.get(name);
      needs =
          needs.plus(
              name,
              stated.get(name) == 0
                  ? all * cpus / capacity.get(Resources.CPU)
                  : Math.min(all, stated.get(name)));
    }
    return needs;
  }

  /** Where the CPUs alone would do, names what else the nodes with those CPUs are short of. */
  private Shortfall lack(Request request, Resources stated, Placer placer) {
    List<NodeAllocation> byCpus =
        new Placer(sharing.applyTo(request), bookedNodes, offered, layout).place(false);
    for (NodeAllocation part : byCpus) {
      BookedNode bookedNode =
          bookedNodes.stream()
              .filter(one -> one.node().name().equals(part.node()))
              .findFirst()
              .orElseThrow();
      Resources needs = needs(bookedNode.node().capacity(), stated, part.held().get(Resources.CPU));
      Resources free = offered.apply(bookedNode);
      Optional<String> name = free.firstLack(needs);
      if (name.isPresent()) {
        return new Shortfall(
            name.get(),
            needs.get(name.get()),
            Math.max(0, free.get(name.get())),
            Shortfall.Scope.EACH_NODE);
      }
    }
    return placer.shortfall();
  }

  private int levelsAtBest(Request request, SpreadOption compact) {
    return compact.nodes() == 1
        ? 0
        : levels(whenIdle(sharing, bookedNodes, layout).inShape(request, compact, false).parts);
  }

  /** At how many levels of the network the nodes are under more than one switch. */
  private int levels(List<NodeAllocation> parts) {
    return (int)
        layout.switchesOver(parts.stream().map(NodeAllocation::node).toList()).stream()
            .filter(switches -> switches > 1)
            .count();
  }
}
