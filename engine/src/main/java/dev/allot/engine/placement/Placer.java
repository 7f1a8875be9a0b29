package dev.allot.engine.placement;

import dev.allot.engine.cluster.Slot;
import dev.allot.engine.resources.Constraints;
import dev.allot.engine.resources.Request;
import dev.allot.engine.resources.Resources;
import dev.allot.engine.resources.Share;
import dev.allot.engine.topology.Layout;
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

/** Places one request, whole or not at all, in what some nodes offer, or says what is lacking. */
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
  private final Demand demand;
  private final List<Slot> slots;
  private final Function<Slot, Resources> offered;
  private final Set<String> required;
  private final Chooser chooser;
  private final List<Offer> offers = new ArrayList<>();

  /** The slots are in the order of their names, and all have the features that the job wants. */
  public Placer(
      Request request, List<Slot> slots, Function<Slot, Resources> offered, Layout layout) {
    this.request = request;
    this.demand = new Demand(request);
    this.slots = slots;
    this.offered = offered;
    this.required = request.choosesAmongListed() ? Set.of() : request.constraints().listed();
    this.chooser = new Chooser(request, demand.pooledGpus(), layout, required.size());
    Room room = null;
    for (Slot slot : slots) {
      Resources free = offered.apply(slot);
      if (room == null || !room.free().equals(free) || !room.capacity().equals(slot.capacity())) {
        int tasks = demand.room(slot.node(), free);
        room =
            new Room(
                slot.capacity(),
                free,
                tasks,
                demand.usableGpus(slot.node(), free),
                free.get(Resources.CPU),
                free.get(Resources.GPU),
                tasks > 0 && free.equals(slot.capacity()));
      }
      if (request.exclusive() ? room.idle() : room.tasks() > 0) {
        offers.add(
            new Offer(
                slot,
                free,
                offers.size(),
                slot.rank(),
                slot.weight(),
                room.tasks(),
                room.gpus(),
                room.cpus(),
                room.allGpus(),
                !required.isEmpty() && required.contains(slot.node().name()),
                room.idle()));
      }
    }
  }

  /** As if nothing were booked on the nodes. */
  public static Placer whenIdle(Request request, List<Slot> slots, Layout layout) {
    return new Placer(request, slots, Slot::capacity, layout);
  }

  /**
   * The job's shares, by node name, or none.
   *
   * @param starting whether the job is to start now, not at some planned time
   */
  public List<Share> place(boolean starting) {
    Constraints.Features features = request.constraints().features();
    if (!features.alike()) {
      return divide(chooser.choose(offers), starting);
    }
    for (List<String> wanted : features.anyOf()) {
      List<Offer> chosen =
          chooser.choose(
              offers.stream()
                  .filter(offer -> offer.slot().node().features().containsAll(wanted))
                  .toList());
      if (!chosen.isEmpty()) {
        return divide(chosen, starting);
      }
    }
    return List.of();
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
        return everywhere.orElse(new Shortfall(Shortfall.NODES, nodes, offers.size(), false));
      }
    }
    SortedSet<String> missing = new TreeSet<>(required);
    offers.forEach(offer -> missing.remove(offer.node()));
    if (!missing.isEmpty()) {
      return new Shortfall(Shortfall.NODE + missing.first(), 1, 0, true);
    }
    if (offers.size() < nodes) {
      return new Shortfall(Shortfall.NODES, nodes, offers.size(), false);
    }
    boolean oneNode = chooser.mostNodes() == 1;
    long gpus = demand.pooledGpus() == 0 ? 0 : mostOf(Offer::gpus);
    if (gpus < demand.pooledGpus()) {
      return new Shortfall(demand.gpuName(), demand.pooledGpus(), gpus, oneNode);
    }
    long tasks = mostOf(Offer::tasks);
    return tasks < request.tasks()
        ? new Shortfall(Shortfall.TASKS, request.tasks(), tasks, oneNode)
        : new Shortfall(Shortfall.TOGETHER, nodes, 0, false);
  }

  /** Gives each node its least, and fills the first nodes with the rest, as Slurm does. */
  private List<Share> divide(List<Offer> chosen, boolean starting) {
    if (chosen.isEmpty()) {
      return List.of();
    }
    List<Offer> byName = new ArrayList<>(chosen);
    byName.sort(Comparator.comparingInt(Offer::position));
    long spareTasks = Math.max(0, request.tasks() - chosen.size());
    long spareGpus = Math.max(0, demand.pooledGpus() - chosen.size());
    List<Share> shares = new ArrayList<>();
    for (Offer offer : byName) {
      int moreTasks = (int) Math.min(spareTasks, offer.tasks() - 1);
      int moreGpus = (int) Math.min(spareGpus, Math.max(0, offer.gpus() - 1));
      spareTasks -= moreTasks;
      spareGpus -= moreGpus;
      int pooled = demand.pooledGpus() > 0 ? 1 + moreGpus : 0;
      shares.add(demand.share(offer, demand.leastTasks() + moreTasks, pooled, starting));
    }
    return shares;
  }

  private long mostOf(ToLongFunction<Offer> amount) {
    long[] amounts = new long[offers.size()];
    Arrays.setAll(amounts, i -> amount.applyAsLong(offers.get(i)));
    Arrays.sort(amounts);
    long sum = 0;
    for (int i = Math.max(0, amounts.length - chooser.mostNodes()); i < amounts.length; i++) {
      sum += amounts[i];
    }
    return sum;
  }

  /** A resource of which no node has enough for the job's smallest part. */
  private Optional<Shortfall> lackOnEveryNode() {
    List<String> names = List.of(Resources.CPU, Resources.MEMORY, demand.gpuName());
    long[] needed = {Long.MAX_VALUE, Long.MAX_VALUE, Long.MAX_VALUE};
    long[] most = new long[names.size()];
    for (Slot slot : slots) {
      Resources least = demand.least(slot.node(), demand.leastTasks());
      Resources free = offered.apply(slot);
      for (int i = 0; i < names.size(); i++) {
        needed[i] = Math.min(needed[i], least.get(names.get(i)));
        most[i] = Math.max(most[i], free.get(names.get(i)));
      }
    }
    for (int i = 0; i < names.size() && !slots.isEmpty(); i++) {
      if (most[i] < needed[i]) {
        return Optional.of(new Shortfall(names.get(i), needed[i], most[i], true));
      }
    }
    return Optional.empty();
  }
}
