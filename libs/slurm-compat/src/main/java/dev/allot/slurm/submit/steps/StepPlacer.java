package dev.allot.slurm.submit.steps;

import dev.allot.api.v1.Job;
import dev.allot.api.v1.NodeShare;
import dev.allot.api.v1.ResourceRequest;
import dev.allot.slurm.RefusalException;
import dev.allot.slurm.SyntaxException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntUnaryOperator;

/** Spreads a step's tasks over its job's nodes. Counts that it lacks come from the job. */
final class StepPlacer {
  private final List<NodeShare> shares;
  private final StepRequest shape;
  private final List<Integer> eligible;
  private final Set<String> required;
  private final int cpusPerTask;
  private final int tasks;
  private final int leastNodes;
  private final int mostNodes;

  StepPlacer(Job job, StepRequest shape) {
    this.shares = job.getAllocationList();
    this.shape = shape;
    ResourceRequest request = job.getResources();
    cpusPerTask =
        shape.cpusPerTask() > 0 ? shape.cpusPerTask() : Math.max(1, request.getCpusPerTask());
    required = new LinkedHashSet<>(shape.required());
    Set<String> excluded = new HashSet<>(shape.excluded());
    Set<String> missing = new LinkedHashSet<>(required);
    boolean listedOnly = !required.isEmpty() && shape.leastNodes() <= required.size();
    eligible = new ArrayList<>();
    for (int index = 0; index < shares.size(); index++) {
      String node = shares.get(index).getNode();
      if (!excluded.contains(node) && (missing.remove(node) || !listedOnly)) {
        eligible.add(index);
      }
    }
    if (!missing.isEmpty()) {
      throw new RefusalException(
          "--nodelist names %s, which is excluded or not in job %s"
              .formatted(SyntaxException.quote(missing.iterator().next()), job.getId()));
    }
    if (Math.max(1, shape.leastNodes()) > eligible.size()) {
      throw new RefusalException(
          "Only allocated %d nodes asked for %d"
              .formatted(eligible.size(), Math.max(1, shape.leastNodes())));
    }
    int nodes =
        shape.mostNodes() > 0 ? Math.min(shape.mostNodes(), eligible.size()) : eligible.size();
    long wanted = taskCount(request, nodes);
    if (wanted > StepRequest.MAX_TASKS) {
      throw new RefusalException("a step has at most %,d tasks".formatted(StepRequest.MAX_TASKS));
    }
    tasks = (int) wanted;
    int packed = shape.tasksPerNode() > 0 ? Math.ceilDiv(tasks, shape.tasksPerNode()) : tasks;
    leastNodes =
        Math.min(tasks, shape.leastNodes() > 0 ? shape.leastNodes() : Math.max(1, required.size()));
    mostNodes = Math.min(nodes, Math.max(leastNodes, packed));
  }

  private long taskCount(ResourceRequest request, int nodes) {
    if (shape.tasks() > 0) {
      return shape.tasks();
    }
    if (shape.tasksPerNode() > 0) {
      return (long) nodes * shape.tasksPerNode();
    }
    if (!request.hasTasks() && !request.hasTasksPerNode()) {
      return nodes;
    }
    return eligible.stream().limit(nodes).mapToLong(index -> shares.get(index).getTasks()).sum();
  }

  Optional<StepLayout> place(Map<Integer, Long> busy) {
    int[] room = new int[shares.size()];
    for (int index : eligible) {
      long free = shares.get(index).getResources().getCpus() - busy.getOrDefault(index, 0L);
      long fit = shape.overcommit() && free > 0 ? tasks : free / cpusPerTask;
      room[index] = Math.clamp(fit, 0, shape.tasksPerNode() > 0 ? shape.tasksPerNode() : tasks);
    }
    boolean allRequired = required.size() <= leastNodes;
    if (allRequired && eligible.stream().anyMatch(index -> isRequired(index) && room[index] == 0)) {
      return Optional.empty();
    }
    List<Integer> chosen =
        eligible.stream()
            .filter(index -> room[index] > 0)
            .sorted(
                Comparator.comparing((Integer index) -> !isRequired(index))
                    .thenComparingInt(index -> -room[index]))
            .limit(mostNodes)
            .sorted()
            .toList();
    if (chosen.size() < leastNodes
        || chosen.stream().mapToLong(index -> room[index]).sum() < tasks) {
      return Optional.empty();
    }
    int[] counts = new int[shares.size()];
    int left =
        deal(
            chosen,
            counts,
            tasks,
            index -> Math.clamp(shares.get(index).getTasks(), 1, room[index]));
    deal(chosen, counts, left, index -> room[index]);
    return Optional.of(number(chosen, counts));
  }

  private boolean isRequired(int index) {
    return required.contains(shares.get(index).getNode());
  }

  /** Hands out tasks in turn up to each node's bound, and returns how many are left. */
  private static int deal(List<Integer> nodes, int[] counts, int tasks, IntUnaryOperator bound) {
    int left = tasks;
    for (int before = -1; left > 0 && left != before; ) {
      before = left;
      for (int index : nodes) {
        if (left > 0 && counts[index] < bound.applyAsInt(index)) {
          counts[index]++;
          left--;
        }
      }
    }
    return left;
  }

  private StepLayout number(List<Integer> nodes, int[] counts) {
    String unsaid = tasks <= nodes.size() ? "cyclic" : "block";
    String order = shape.distribution().isEmpty() ? unsaid : shape.distribution();
    Map<Integer, List<Integer>> ranks = new LinkedHashMap<>();
    for (int next = 0; next < tasks; ) {
      for (int index : nodes) {
        List<Integer> own = ranks.computeIfAbsent(index, _ -> new ArrayList<>());
        int until = order.equals("block") ? counts[index] : Math.min(counts[index], own.size() + 1);
        while (own.size() < until) {
          own.add(next++);
        }
      }
    }
    List<StepLayout.Part> parts = new ArrayList<>();
    ranks.forEach(
        (index, own) -> {
          NodeShare share = shares.get(index);
          long cpus = Math.min(share.getResources().getCpus(), (long) own.size() * cpusPerTask);
          parts.add(new StepLayout.Part(index, share.getNode(), own, shape.overlap() ? 0 : cpus));
        });
    return new StepLayout(parts, cpusPerTask, order);
  }
}
