package dev.allot.slurm.submit.steps;

import dev.allot.api.v1.Job;
import dev.allot.slurm.values.Distribution;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** Says which tasks of a step run on which of the job's nodes, and what they have there. */
public record StepLayout(List<Part> parts, int cpusPerTask, Distribution distribution) {
  /**
   * A node's part.
   *
   * @param share the node's index in the job's allocation
   * @param own what it is held to and, unless it overlaps, what other steps must wait for
   * @param cpus the slots on which its tasks may run
   * @param gpus the slots that its tasks may use
   */
  public record Part(
      int share, String node, List<Integer> ranks, Holding own, BitSet cpus, BitSet gpus) {}

  /**
   * Places a step beside those that run.
   *
   * @param gpuTypes for each node of the job, the type of the GPU in each slot
   * @param busy what other steps hold, by index in the allocation
   * @return empty if it must wait for some of them
   * @throws RefusalException if it would not fit in the idle allocation
   */
  public static Optional<StepLayout> of(
      Job job,
      List<List<String>> gpuTypes,
      StepRequest request,
      int number,
      Map<Integer, Holding> busy) {
    StepPlacer placer = new StepPlacer(job, gpuTypes, request, number);
    Optional<StepLayout> beside = placer.place(busy);
    if (beside.isPresent()) {
      return beside;
    }
    StepLayout alone = placer.placeAlone();
    return request.overlap() ? Optional.of(alone) : Optional.empty();
  }

  public int taskCount() {
    return parts.stream().mapToInt(part -> part.ranks().size()).sum();
  }

  /** By index in the allocation. */
  public Map<Integer, Holding> holdings() {
    return parts.stream().collect(Collectors.toMap(Part::share, Part::own));
  }
}
