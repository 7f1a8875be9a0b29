package dev.allot.slurm.submit.steps;

import dev.allot.api.v1.GpuRequest;
import dev.allot.api.v1.GpuScope;
import dev.allot.api.v1.ResourceRequest;
import dev.allot.slurm.values.GenericResources;
import java.util.Map;
import java.util.Optional;

/** What a step needs for its tasks, with the job's values where it has given none. */
record StepNeeds(
    int cpusPerTask,
    int cpusPerGpu,
    boolean overcommit,
    StepRequest.Extent extent,
    Optional<GpuRequest> gpus,
    ResourceRequest memory,
    Map<String, Long> others) {
  static StepNeeds of(ResourceRequest job, StepRequest step) {
    ResourceRequest size = step.size();
    boolean inheritsGpus =
        job.getGpus().getPer() == GpuScope.GPU_SCOPE_TASK
            && step.extent() != StepRequest.Extent.WHOLE
            && step.tasksPerGpu() == 0;
    boolean inheritsMemory =
        size.getMemoryCase() == ResourceRequest.MemoryCase.MEMORY_NOT_SET
            && step.extent() == StepRequest.Extent.EXACT
            && job.hasMemoryPerCpuMib();
    return new StepNeeds(
        size.hasCpusPerTask() ? size.getCpusPerTask() : Math.max(1, job.getCpusPerTask()),
        size.hasCpusPerTask()
            ? 0
            : size.hasCpusPerGpu()
                ? size.getCpusPerGpu()
                : size.hasGpus() ? job.getCpusPerGpu() : 0,
        // As in Slurm, a list of nodes is obeyed even where the job has fewer CPUs than it has
        // tasks.
        size.getOvercommit() || job.getOvercommit() || step.isArbitrary(),
        step.extent(),
        size.hasGpus()
            ? Optional.of(size.getGpus())
            : inheritsGpus ? Optional.of(job.getGpus()) : Optional.empty(),
        inheritsMemory ? job : size,
        GenericResources.quantities(size.getGenericResourcesMap()));
  }

  /** The count of GPUs that is asked for the whole step, or 0. */
  int gpusInAll() {
    return gpus.filter(asked -> asked.getPer() == GpuScope.GPU_SCOPE_JOB)
        .map(GpuRequest::getCount)
        .orElse(0);
  }

  /** The fewest GPUs with which so many tasks can run on one node. */
  long gpusFor(int tasks) {
    return gpus.map(
            asked ->
                switch (asked.getPer()) {
                  case GPU_SCOPE_TASK -> (long) tasks * asked.getCount();
                  case GPU_SCOPE_JOB -> Math.min(1L, asked.getCount());
                  default -> (long) asked.getCount();
                })
        .orElse(0L);
  }

  long cpusFor(int tasks, long gpuCount) {
    return Math.max((long) tasks * cpusPerTask, gpuCount * cpusPerGpu);
  }

  /** 0 if it has no limit of its own. */
  long memoryFor(long cpus, long gpuCount) {
    return (long)
        (memory.getMemoryPerNodeMib()
            + (double) memory.getMemoryPerCpuMib() * cpus
            + (double) memory.getMemoryPerGpuMib() * gpuCount);
  }

  StepNeeds withoutMemory() {
    return new StepNeeds(
        cpusPerTask,
        cpusPerGpu,
        overcommit,
        extent,
        gpus,
        ResourceRequest.getDefaultInstance(),
        others);
  }

  StepNeeds withOnlyCpus() {
    return new StepNeeds(
        cpusPerTask,
        0,
        overcommit,
        extent,
        Optional.empty(),
        ResourceRequest.getDefaultInstance(),
        Map.of());
  }
}
