package dev.allot.slurm.submit.steps;

import dev.allot.api.v1.Job;
import dev.allot.slurm.RefusalException;
import dev.allot.slurm.values.HostList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Says which tasks of a step run on which of the job's nodes. */
public record StepLayout(List<Part> parts, int cpusPerTask, String distribution) {
  /**
   * A node's part.
   *
   * @param share the node's index in the job's allocation
   * @param heldCpus what other steps must wait for
   */
  public record Part(int share, String node, List<Integer> ranks, long heldCpus) {}

  /**
   * Places a step beside those that run.
   *
   * @param busy the CPUs that they hold, by index in the allocation
   * @return empty if it must wait for some of them
   * @throws RefusalException if it would not fit in the idle allocation
   */
  public static Optional<StepLayout> of(Job job, StepRequest shape, Map<Integer, Long> busy) {
    StepPlacer stepPlacer = new StepPlacer(job, shape);
    if (stepPlacer.place(Map.of()).isEmpty()) {
      throw new RefusalException(
          "Unable to create step for job %s: More processors requested than permitted"
              .formatted(job.getId()));
    }
    return stepPlacer.place(shape.overlap() ? Map.of() : busy);
  }

  public String nodeList() {
    return HostList.compress(parts.stream().map(Part::node).toList());
  }

  public int taskCount() {
    return parts.stream().mapToInt(part -> part.ranks().size()).sum();
  }

  /** For each rank, the index of its part. */
  public int[] partOfRanks() {
    int[] indices = new int[taskCount()];
    for (int index = 0; index < parts.size(); index++) {
      for (int rank : parts.get(index).ranks()) {
        indices[rank] = index;
      }
    }
    return indices;
  }
}
