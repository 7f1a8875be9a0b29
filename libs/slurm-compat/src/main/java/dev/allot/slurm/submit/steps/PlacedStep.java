package dev.allot.slurm.submit.steps;

import dev.allot.api.v1.GpuRequest;
import dev.allot.api.v1.GpuScope;
import dev.allot.api.v1.Job;

/** A step, or one component of a heterogeneous step, that has been given its number and nodes. */
public record PlacedStep(
    Job job, int number, StepRequest request, StepLayout layout, StepOptions options) {
  /** Its id, such as "12.0". */
  public String name() {
    return job.getId() + "." + number;
  }

  /** How many GPUs each task is to have, or 0 if that was not said. */
  public int gpusPerTask() {
    return StepNeeds.of(job.getResources(), request)
        .gpus()
        .filter(gpus -> gpus.getPer() == GpuScope.GPU_SCOPE_TASK)
        .map(GpuRequest::getCount)
        .orElse(0);
  }
}
