package dev.allot.engine.placement;

import dev.allot.engine.cluster.topology.Layout;
import dev.allot.engine.model.resources.Request;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * Chooses the nodes for a request from those that have room. It returns an empty list if they are
 * not enough.
 */
record NodeChooser(Request request, int pooledGpus, Layout layout, int required) {
  private static final Comparator<NodeOffer> BY_TASKS = Comparator.comparingInt(NodeOffer::tasks);
  private static final Comparator<NodeOffer> BY_GPUS =
      Comparator.comparingLong(NodeOffer::gpus).thenComparing(BY_TASKS);

  /** Every node gets a task and, if the job's GPUs are pooled, one of those. */
  int mostNodes() {
    int most =
        request.nodes() > 0 ? Math.max(request.nodes(), request.maxNodes()) : Integer.MAX_VALUE;
    most = request.tasks() > 0 ? Math.min(most, request.tasks()) : most;
    most = pooledGpus > 0 ? Math.min(most, pooledGpus) : most;
    return most == Integer.MAX_VALUE ? 1 : most;
  }

  /** Weight outranks topology: heavier nodes are looked at only if the lighter cannot do. */
  List<NodeOffer> choose(List<NodeOffer> offers) {
    if (offers.size() < Math.max(1, request.nodes()) || !holds(offers)) {
      return List.of();
    }
    if (offers.size() == 1) {
      return offers;
    }
    List<NodeOffer> preferred = new ArrayList<>(offers);
    preferred.sort(NodeOffer::byPreference);
    List<NodeOffer> light = lightest(preferred);
    List<NodeOffer> chosen = light.size() < preferred.size() ? chooseAmong(light) : List.of();
    return chosen.isEmpty() ? chooseAmong(preferred) : chosen;
  }

  /** The lowest classes of weight that together have enough, and the required nodes. */
  private List<NodeOffer> lightest(List<NodeOffer> preferred) {
    long tasks = 0;
    long gpus = 0;
    int count = 0;
    int nodes = Math.max(1, Math.max(request.nodes(), request.maxNodes()));
    while (count < preferred.size() && (count < nodes || !suffices(tasks, gpus))) {
      tasks += preferred.get(count).tasks();
      gpus += preferred.get(count++).gpus();
    }
    int weight = preferred.get(count - 1).weight();
    return weight == preferred.getLast().weight()
        ? preferred
        : preferred.stream().filter(offer -> offer.weight() <= weight || offer.required()).toList();
  }

  private List<NodeOffer> chooseAmong(List<NodeOffer> offers) {
    if (request.nodes() == 0) {
      return fewest(offers);
    }
    // A wide range is tried in a few dozen strides, and a narrow one count by count.
    int least = Math.max(request.nodes(), required);
    int most = Math.min(mostNodes(), offers.size());
    if (request.fewestNodes()) {
      for (int width = least;
          width <= most;
          width = Math.max(width + 1, Math.min(most, width + 1 + (width - least) / 8))) {
        List<NodeOffer> chosen = exactly(offers, width);
        if (!chosen.isEmpty()) {
          return chosen;
        }
      }
      return List.of();
    }
    for (int width = most; width >= least; width -= 1 + (width - least) / 8) {
      List<NodeOffer> chosen = exactly(offers, width);
      if (!chosen.isEmpty()) {
        return chosen;
      }
    }
    return List.of();
  }

  private List<NodeOffer> fewest(List<NodeOffer> offers) {
    List<NodeOffer> single = required <= 1 ? exactly(offers, 1) : List.of();
    if (!single.isEmpty() || mostNodes() == 1) {
      return single;
    }
    if (pooledGpus == 0) {
      return layout.select(offers, NodeOffer::tasks, request.tasks());
    }
    long mostGpus = offers.stream().mapToLong(NodeOffer::gpus).max().orElseThrow();
    int narrowest = (int) Math.ceilDiv(pooledGpus, Math.max(1, mostGpus));
    for (int width = Math.max(Math.max(2, required), narrowest);
        width <= Math.min(mostNodes(), offers.size());
        width++) {
      List<NodeOffer> chosen = exactly(offers, width);
      if (!chosen.isEmpty()) {
        return chosen;
      }
    }
    return List.of();
  }

  /**
   * Nodes that can each take an even part are chosen by topology; failing that, any that add up.
   */
  private List<NodeOffer> exactly(List<NodeOffer> offers, int width) {
    List<NodeOffer> even = new ArrayList<>();
    for (NodeOffer offer : offers) {
      boolean asGood =
          width > 1
              || required > 0
              || even.isEmpty()
              || NodeOffer.byPreference(offer, even.getFirst()) == 0;
      if (asGood && suffices((long) offer.tasks() * width, offer.gpus() * width)) {
        even.add(offer);
      }
    }
    List<NodeOffer> chosen = even.size() < width ? List.of() : layout.select(even, _ -> 1, width);
    if (holds(chosen) && !chosen.isEmpty()) {
      return chosen;
    }
    if (width > 1 && even.size() < offers.size()) {
      for (List<NodeOffer> domain : layout.domains(offers, width)) {
        chosen = uneven(domain, width, BY_TASKS);
        chosen = chosen.isEmpty() && pooledGpus > 0 ? uneven(domain, width, BY_GPUS) : chosen;
        if (!chosen.isEmpty()) {
          return chosen;
        }
      }
    }
    return List.of();
  }

  /** Slides a window from the smallest offers to the largest, and takes the first that suffices. */
  private List<NodeOffer> uneven(
      List<NodeOffer> offers, int width, Comparator<NodeOffer> smallestFirst) {
    List<NodeOffer> chosen = new ArrayList<>(offers.stream().filter(NodeOffer::required).toList());
    List<NodeOffer> sorted =
        offers.stream().filter(offer -> !offer.required()).sorted(smallestFirst).toList();
    int more = width - required;
    long tasks = chosen.stream().mapToLong(NodeOffer::tasks).sum();
    long gpus = chosen.stream().mapToLong(NodeOffer::gpus).sum();
    for (int end = 0; end <= sorted.size() && chosen.size() == required; end++) {
      if (end >= more && suffices(tasks, gpus)) {
        chosen.addAll(sorted.subList(end - more, end));
        return chosen;
      }
      if (end < sorted.size()) {
        tasks += sorted.get(end).tasks() - (end < more ? 0 : sorted.get(end - more).tasks());
        gpus += sorted.get(end).gpus() - (end < more ? 0 : sorted.get(end - more).gpus());
      }
    }
    return List.of();
  }

  boolean holds(List<NodeOffer> offers) {
    long tasks = 0;
    long gpus = 0;
    int present = 0;
    for (NodeOffer offer : offers) {
      tasks += offer.tasks();
      gpus += offer.gpus();
      present += offer.required() ? 1 : 0;
    }
    return present == required && suffices(tasks, gpus);
  }

  private boolean suffices(long tasks, long gpus) {
    return tasks >= request.tasks() && gpus >= pooledGpus;
  }
}
