package dev.allot.slurm.submit.steps;

import static java.util.Objects.requireNonNull;

import dev.allot.api.v1.Job;
import dev.allot.api.v1.NodeShare;
import dev.allot.api.v1.ResourceRequest;
import dev.allot.slurm.RefusalException;
import dev.allot.slurm.SyntaxException;
import dev.allot.slurm.values.Distribution;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;

/** Spreads a step's tasks over its job's nodes. Counts that it lacks come from the job. */
final class StepPlacer {
  private final Job job;
  private final List<NodeShare> shares;
  private final List<List<String>> gpuTypes;
  private final StepRequest request;
  private final ResourceRequest size;
  private final StepNeeds needs;
  private final Set<String> required;
  private final List<Integer> eligible;
  private final int turn;
  private final int tasks;
  private final int leastNodes;
  private final int mostNodes;

  StepPlacer(Job job, List<List<String>> gpuTypes, StepRequest request, int number) {
    this.job = job;
    turn = request.overlap() ? number : 0;
    this.gpuTypes = gpuTypes;
    this.request = request;
    shares = job.getAllocationList();
    size = request.size();
    needs = StepNeeds.of(job.getResources(), request);
    required =
        new LinkedHashSet<>(request.isArbitrary() ? request.nodeOfEachTask() : request.required());
    eligible = eligible();
    int asked = Math.max(size.getNodes(), size.getMaxNodes());
    int nodes =
        Math.min(
            eligible.size(),
            asked > 0 ? asked : needs.gpusInAll() > 0 ? needs.gpusInAll() : Integer.MAX_VALUE);
    long wanted = request.isArbitrary() ? request.nodeOfEachTask().size() : taskCount(nodes);
    if (wanted > StepRequest.MAX_TASKS) {
      throw new RefusalException("a step has at most %,d tasks".formatted(StepRequest.MAX_TASKS));
    }
    tasks = (int) Math.max(1, wanted);
    int packed = size.hasTasksPerNode() ? Math.ceilDiv(tasks, size.getTasksPerNode()) : tasks;
    leastNodes = Math.min(tasks, size.hasNodes() ? size.getNodes() : Math.max(1, required.size()));
    mostNodes = Math.min(nodes, Math.max(leastNodes, packed));
    if (request.relative() >= 0) {
      eligible.subList(mostNodes, eligible.size()).clear();
    }
  }

  private List<Integer> eligible() {
    Set<String> excluded = new HashSet<>(request.excluded());
    Set<String> missing = new LinkedHashSet<>(required);
    boolean listedOnly =
        !required.isEmpty() && (request.isArbitrary() || size.getNodes() <= required.size());
    List<Integer> indices = new ArrayList<>();
    for (int index = Math.max(0, request.relative()); index < shares.size(); index++) {
      String node = shares.get(index).getNode();
      if (!excluded.contains(node) && (missing.remove(node) || !listedOnly)) {
        indices.add(index);
      }
    }
    if (!missing.isEmpty()) {
      throw new RefusalException(
          "--nodelist names %s, which is excluded or not in job %s"
              .formatted(SyntaxException.quote(missing.iterator().next()), job.getId()));
    }
    int least = Math.max(1, request.isArbitrary() ? 0 : size.getNodes());
    if (least > indices.size()) {
      throw new RefusalException(
          "Only allocated %d nodes asked for %d".formatted(shares.size(), least)
              + (indices.size() < shares.size()
                  ? ", and the options leave " + indices.size()
                  : ""));
    }
    return indices;
  }

  private long taskCount(int nodes) {
    ResourceRequest ofJob = job.getResources();
    if (size.hasTasks()) {
      return size.getTasks();
    }
    if (size.hasTasksPerNode()) {
      return (long) nodes * size.getTasksPerNode();
    }
    if (request.tasksPerGpu() > 0) {
      return request.tasksPerGpu()
          * (needs.gpusInAll() > 0
              ? needs.gpusInAll()
              : sum(
                  nodes, share -> size.hasGpus() ? needs.gpusFor(1) : share.getGpuIndicesCount()));
    }
    long fitting = sum(nodes, share -> share.getResources().getCpus() / needs.cpusPerTask());
    if (!ofJob.hasTasks() && !ofJob.hasTasksPerNode()) {
      return size.hasCpusPerTask() && !needs.overcommit() ? Math.max(nodes, fitting) : nodes;
    }
    // As in Slurm, a step on fewer nodes still has all of the job's tasks, but only if they fit.
    return !ofJob.hasTasksPerNode() && ofJob.getTasks() <= fitting && needs.gpusFor(1) == 0
        ? ofJob.getTasks()
        : sum(nodes, NodeShare::getTasks);
  }

  private long sum(int nodes, ToLongFunction<NodeShare> amount) {
    return eligible.stream().limit(nodes).map(shares::get).mapToLong(amount).sum();
  }

  /** Its place in the idle allocation. If there is none, the refusal names what is lacking. */
  StepLayout placeAlone() {
    return place(Map.of())
        .orElseThrow(
            () ->
                new RefusalException(
                    "Unable to create step for job %s: %s"
                        .formatted(
                            job.getId(),
                            place(needs.withOnlyCpus(), Map.of()).isEmpty()
                                ? "More processors requested than permitted"
                                : place(needs.withoutMemory(), Map.of()).isEmpty()
                                    ? "Invalid generic resource (gres) specification; ask for no more GPUs, or CPUs for them, than the job has on a node"
                                    : "Memory required by task is not available; ask for no more than the job has on a node")));
  }

  Optional<StepLayout> place(Map<Integer, Holding> busy) {
    if (!request.overlap() || request.extent() == StepRequest.Extent.EXACT) {
      return place(needs, busy);
    }
    // One that overlaps still takes idle GPUs before busy ones.
    Map<Integer, Holding> gpus = new HashMap<>();
    busy.forEach(
        (share, held) -> gpus.put(share, new Holding(new BitSet(), held.gpus(), 0, Map.of())));
    return place(needs, gpus)
        .filter(layout -> layout.parts().size() == mostNodes)
        .or(() -> place(needs, Map.of()));
  }

  private Optional<StepLayout> place(StepNeeds wanted, Map<Integer, Holding> busy) {
    Map<Integer, NodeRoom> rooms = new LinkedHashMap<>();
    for (int index : eligible) {
      rooms.put(
          index,
          new NodeRoom(
              shares.get(index),
              index < gpuTypes.size() ? gpuTypes.get(index) : List.of(),
              busy.getOrDefault(index, Holding.NONE),
              wanted,
              turn));
    }
    Distribution distribution = request.distribution();
    SortedMap<Integer, List<Integer>> ranks =
        request.isArbitrary() ? asListed() : dealt(rooms, wanted);
    if (distribution.nodes() == Distribution.Order.UNSET) {
      distribution =
          distribution.withNodes(
              tasks <= ranks.size() ? Distribution.Order.CYCLIC : Distribution.Order.BLOCK);
    }
    Map<Integer, Long> gpus = gpuCounts(ranks, rooms, wanted);
    List<StepLayout.Part> parts = new ArrayList<>();
    for (Map.Entry<Integer, List<Integer>> node : ranks.entrySet()) {
      NodeRoom room = requireNonNull(rooms.get(node.getKey()));
      Optional.ofNullable(gpus.get(node.getKey()))
          .flatMap(count -> room.take(node.getValue().size(), count))
          .ifPresent(
              own ->
                  parts.add(
                      new StepLayout.Part(
                          node.getKey(),
                          room.share().getNode(),
                          node.getValue(),
                          own,
                          room.usableCpus(own, request.overlap()),
                          room.usableGpus(own))));
    }
    return parts.isEmpty() || parts.size() < ranks.size()
        ? Optional.empty()
        : Optional.of(new StepLayout(parts, wanted.cpusPerTask(), distribution));
  }

  private SortedMap<Integer, List<Integer>> asListed() {
    Map<String, Integer> indices =
        eligible.stream()
            .collect(Collectors.toMap(index -> shares.get(index).getNode(), index -> index));
    SortedMap<Integer, List<Integer>> ranks = new TreeMap<>();
    List<String> nodes = request.nodeOfEachTask();
    for (int rank = 0; rank < nodes.size(); rank++) {
      ranks.computeIfAbsent(indices.get(nodes.get(rank)), _ -> new ArrayList<>()).add(rank);
    }
    return ranks;
  }

  /** The ranks on each node, or none if there is no room. */
  private SortedMap<Integer, List<Integer>> dealt(Map<Integer, NodeRoom> rooms, StepNeeds wanted) {
    int[] room = new int[shares.size()];
    int[] gpus = new int[shares.size()];
    rooms.forEach(
        (index, node) -> {
          room[index] = node.tasks(size.hasTasksPerNode() ? size.getTasksPerNode() : tasks);
          gpus[index] = Math.min(wanted.gpusInAll(), node.freeGpus());
        });
    if (required.size() <= leastNodes
        && eligible.stream().anyMatch(index -> isRequired(index) && room[index] == 0)) {
      return new TreeMap<>();
    }
    List<Integer> chosen =
        eligible.stream()
            .filter(index -> room[index] > 0)
            .sorted(
                Comparator.comparing((Integer index) -> !isRequired(index))
                    .thenComparingInt(index -> -gpus[index])
                    .thenComparingInt(index -> -room[index]))
            .limit(mostNodes)
            .sorted()
            .toList();
    if (chosen.size() < leastNodes
        || chosen.stream().mapToLong(index -> room[index]).sum() < tasks) {
      return new TreeMap<>();
    }
    return new TaskDealer(chosen, request.distribution())
        .deal(tasks, index -> shares.get(index).getTasks(), index -> room[index]);
  }

  /** A count for the whole step is dealt to the nodes in turn. Empty if they cannot hold it. */
  private static Map<Integer, Long> gpuCounts(
      SortedMap<Integer, List<Integer>> ranks, Map<Integer, NodeRoom> rooms, StepNeeds wanted) {
    Map<Integer, Long> counts = new HashMap<>();
    ranks.forEach((index, own) -> counts.put(index, wanted.gpusFor(own.size())));
    long left = wanted.gpusInAll() == 0 ? 0 : wanted.gpusInAll() - (long) ranks.size();
    for (long before = -1; left > 0 && left != before; ) {
      before = left;
      for (int index : ranks.keySet()) {
        if (left > 0
            && counts.getOrDefault(index, 0L) < requireNonNull(rooms.get(index)).freeGpus()) {
          counts.merge(index, 1L, Long::sum);
          left--;
        }
      }
    }
    return left == 0 ? counts : Map.of();
  }

  private boolean isRequired(int index) {
    return required.contains(shares.get(index).getNode());
  }
}
