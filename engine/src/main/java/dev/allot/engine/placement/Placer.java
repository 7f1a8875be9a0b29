package dev.allot.engine.placement;

import dev.allot.engine.cluster.Slot;
import dev.allot.engine.resources.Request;
import dev.allot.engine.resources.Resources;
import dev.allot.engine.resources.Share;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.ToLongFunction;

/**
 * Places a request whole or not at all: on as few nodes as hold it, and on the fullest such nodes,
 * so that empty ones stay free for wide jobs.
 */
public final class Placer {
  /** A node with room for some of the job's tasks. */
  private record Offer(Slot slot, int position, int tasks, long gpus, long cpus, long allGpus) {}

  /** Among equals, a node with GPUs to spare comes last, to keep them reachable. */
  private static final Comparator<Offer> FULLEST =
      Comparator.comparingLong(Offer::allGpus)
          .thenComparingLong(Offer::cpus)
          .thenComparingInt(Offer::position);

  private static final Comparator<Offer> BY_TASKS =
      Comparator.comparingInt(Offer::tasks).thenComparing(FULLEST);
  private static final Comparator<Offer> BY_GPUS =
      Comparator.comparingLong(Offer::gpus).thenComparing(BY_TASKS);

  private final Request request;
  private final Demand demand;
  private final List<Slot> slots;
  private final boolean asIfIdle;
  private final List<Offer> offers = new ArrayList<>();

  private Placer(Request request, List<Slot> slots, boolean asIfIdle) {
    this.request = request;
    this.demand = new Demand(request);
    this.slots = slots;
    this.asIfIdle = asIfIdle;
    for (Slot slot : slots) {
      Resources free = offered(slot);
      int tasks = request.exclusive() && isBusy(slot) ? 0 : demand.room(slot.node(), free);
      if (tasks > 0) {
        offers.add(
            new Offer(
                slot,
                offers.size(),
                tasks,
                free.get(demand.gpuName()),
                free.get(Resources.CPU),
                free.get(Resources.GPU)));
      }
    }
  }

  /** Places the request in what is free on these nodes. */
  public static Placement place(Request request, List<Slot> slots) {
    Placer placer = new Placer(request, slots, false);
    List<Offer> chosen = placer.choose();
    return chosen.isEmpty() ? placer.shortfall() : new Placement.Fit(placer.divide(chosen));
  }

  /** What these nodes would lack even if nothing ran on them. */
  public static Optional<Placement.Shortfall> lackWhenIdle(Request request, List<Slot> slots) {
    Placer placer = new Placer(request, slots, true);
    return placer.choose().isEmpty() ? Optional.of(placer.shortfall()) : Optional.empty();
  }

  private Resources offered(Slot slot) {
    return asIfIdle ? slot.node().capacity() : slot.free();
  }

  private boolean isBusy(Slot slot) {
    return !asIfIdle && !slot.isIdle();
  }

  /** Every node gets a task and, if the job's GPUs are pooled, one of those. */
  private int mostNodes() {
    if (request.nodes() > 0) {
      return request.nodes();
    }
    int byTasks = request.tasks() > 0 ? request.tasks() : Integer.MAX_VALUE;
    if (demand.pooledGpus() > 0) {
      return Math.min(byTasks, demand.pooledGpus());
    }
    return Math.max(1, request.tasks());
  }

  private boolean suffices(long tasks, long gpus) {
    return tasks >= request.tasks() && gpus >= demand.pooledGpus();
  }

  private List<Offer> choose() {
    if (request.nodes() <= 1) {
      Optional<Offer> single =
          offers.stream().filter(offer -> suffices(offer.tasks(), offer.gpus())).min(FULLEST);
      if (single.isPresent() || mostNodes() == 1) {
        return single.stream().toList();
      }
    }
    List<Offer> chosen = chooseSeveral(BY_TASKS);
    return chosen.isEmpty() && demand.pooledGpus() > 0 ? chooseSeveral(BY_GPUS) : chosen;
  }

  /** Slides a window from the smallest offers to the largest, and takes the first that suffices. */
  private List<Offer> chooseSeveral(Comparator<Offer> smallestFirst) {
    List<Offer> sorted = offers.stream().sorted(smallestFirst).toList();
    int width = request.nodes() > 0 ? request.nodes() : fewestNodes(sorted.reversed());
    long tasks = 0;
    long gpus = 0;
    for (int end = 0; end < sorted.size() && width <= mostNodes(); end++) {
      tasks += sorted.get(end).tasks() - (end < width ? 0 : sorted.get(end - width).tasks());
      gpus += sorted.get(end).gpus() - (end < width ? 0 : sorted.get(end - width).gpus());
      if (end + 1 >= width && suffices(tasks, gpus)) {
        return sorted.subList(end + 1 - width, end + 1).stream()
            .sorted(Comparator.comparingInt(Offer::position))
            .toList();
      }
    }
    return List.of();
  }

  private int fewestNodes(List<Offer> largestFirst) {
    int count = 0;
    long tasks = 0;
    long gpus = 0;
    while (count < largestFirst.size() && !suffices(tasks, gpus)) {
      tasks += largestFirst.get(count).tasks();
      gpus += largestFirst.get(count).gpus();
      count++;
    }
    return count;
  }

  /** Gives each node its least, and fills the first nodes with the rest, as Slurm does. */
  private List<Share> divide(List<Offer> chosen) {
    long spareTasks = Math.max(0, request.tasks() - chosen.size());
    long spareGpus = Math.max(0, demand.pooledGpus() - chosen.size());
    List<Share> shares = new ArrayList<>();
    for (Offer offer : chosen) {
      int moreTasks = (int) Math.min(spareTasks, offer.tasks() - 1);
      int moreGpus = (int) Math.min(spareGpus, Math.max(0, offer.gpus() - 1));
      spareTasks -= moreTasks;
      spareGpus -= moreGpus;
      int pooled = demand.pooledGpus() > 0 ? 1 + moreGpus : 0;
      shares.add(demand.share(offer.slot(), demand.leastTasks() + moreTasks, pooled));
    }
    return shares;
  }

  private Placement.Shortfall shortfall() {
    int nodes = Math.max(1, request.nodes());
    if (offers.size() < nodes) {
      return lackOnEveryNode()
          .orElse(new Placement.Shortfall(Placement.Shortfall.NODES, nodes, offers.size(), false));
    }
    boolean oneNode = mostNodes() == 1;
    long gpus = mostOf(Offer::gpus);
    if (gpus < demand.pooledGpus()) {
      return new Placement.Shortfall(demand.gpuName(), demand.pooledGpus(), gpus, oneNode);
    }
    long tasks = mostOf(Offer::tasks);
    return tasks < request.tasks()
        ? new Placement.Shortfall(Placement.Shortfall.TASKS, request.tasks(), tasks, oneNode)
        : new Placement.Shortfall(Placement.Shortfall.NODES, nodes, 0, false);
  }

  private long mostOf(ToLongFunction<Offer> amount) {
    return offers.stream()
        .mapToLong(amount)
        .sorted()
        .skip(Math.max(0, offers.size() - mostNodes()))
        .sum();
  }

  /** A resource of which no node has enough for the job's smallest part. */
  private Optional<Placement.Shortfall> lackOnEveryNode() {
    for (String name : List.of(Resources.CPU, Resources.MEMORY, demand.gpuName())) {
      long needed =
          slots.stream()
              .mapToLong(slot -> demand.least(slot.node(), demand.leastTasks()).get(name))
              .min()
              .orElse(0);
      long most = slots.stream().mapToLong(slot -> offered(slot).get(name)).max().orElse(0);
      if (most < needed) {
        return Optional.of(new Placement.Shortfall(name, needed, Math.max(0, most), true));
      }
    }
    return Optional.empty();
  }
}
