package dev.allot.slurm.jobs;

import dev.allot.api.v1.GpuRequest;
import dev.allot.api.v1.Job;
import dev.allot.api.v1.NodeShare;
import dev.allot.api.v1.Quantities;
import dev.allot.api.v1.ResourceRequest;
import dev.allot.slurm.values.HostList;
import java.util.List;
import java.util.function.ToLongFunction;

/** Reads a job's size and nodes. A waiting job has the least size that its request allows. */
public final class JobFacts {
  private JobFacts() {}

  public static List<String> nodeNames(Job job) {
    return job.getAllocationList().stream().map(NodeShare::getNode).toList();
  }

  public static String nodeList(Job job) {
    return HostList.compress(nodeNames(job));
  }

  public static long nodes(Job job) {
    ResourceRequest request = job.getResources();
    if (job.getAllocationCount() > 0) {
      return job.getAllocationCount();
    }
    if (request.hasNodes()) {
      return request.getNodes();
    }
    int listed =
        request.getNodeList().isEmpty() ? 0 : HostList.expand(request.getNodeList()).size();
    return Math.max(
        Math.max(1, request.hasTasks() ? Math.min(listed, request.getTasks()) : listed),
        request.getTasksPerNode() > 0
            ? Math.ceilDiv(request.getTasks(), request.getTasksPerNode())
            : 1);
  }

  public static long tasks(Job job) {
    ResourceRequest request = job.getResources();
    return request.hasTasks()
        ? request.getTasks()
        : nodes(job) * Math.max(1, request.getTasksPerNode());
  }

  public static long requestedCpus(Job job) {
    ResourceRequest request = job.getResources();
    long forTasks =
        (request.getOvercommit() ? nodes(job) : tasks(job)) * Math.max(1, request.getCpusPerTask());
    return Math.max(
        Math.max(forTasks, request.getCpusPerGpu() * requestedGpus(job)),
        request.getMinCpusPerNode() * nodes(job));
  }

  public static long cpus(Job job) {
    return job.getAllocationCount() > 0 ? held(job, Quantities::getCpus) : requestedCpus(job);
  }

  public static long requestedMemoryMib(Job job) {
    ResourceRequest request = job.getResources();
    return request.getMemoryPerNodeMib() * nodes(job)
        + request.getMemoryPerCpuMib() * requestedCpus(job)
        + request.getMemoryPerGpuMib() * requestedGpus(job);
  }

  public static long memoryMib(Job job) {
    return job.getAllocationCount() > 0
        ? held(job, Quantities::getMemoryMib)
        : requestedMemoryMib(job);
  }

  public static long requestedGpus(Job job) {
    GpuRequest gpus = job.getResources().getGpus();
    return gpus.getCount()
        * switch (gpus.getPer()) {
          case GPU_SCOPE_JOB -> 1;
          case GPU_SCOPE_TASK -> tasks(job);
          case GPU_SCOPE_NODE, GPU_SCOPE_UNSPECIFIED, UNRECOGNIZED -> nodes(job);
        };
  }

  public static long gpus(Job job) {
    return job.getAllocationCount() > 0 ? held(job, Quantities::getGpus) : requestedGpus(job);
  }

  public static boolean hasEnded(Job job) {
    return !JobStates.ACTIVE.contains(job.getState());
  }

  /** Slurm's word for why the job waits or failed. */
  public static String reason(Job job) {
    return job.getReason().isEmpty() ? "None" : job.getReason();
  }

  /** Its best priority among its partitions while it waits, and otherwise 0. */
  public static double priority(Job job) {
    double best = job.getPrioritiesCount() == 0 ? 0 : job.getPriorities(0).getPriority();
    for (int other = 1; other < job.getPrioritiesCount(); other++) {
      best = Math.max(best, job.getPriorities(other).getPriority());
    }
    return best;
  }

  public static String plannedNodes(Job job) {
    return HostList.compress(
        job.getPlannedStart().getAllocationList().stream().map(NodeShare::getNode).toList());
  }

  private static long held(Job job, ToLongFunction<Quantities> amount) {
    return job.getAllocationList().stream().map(NodeShare::getResources).mapToLong(amount).sum();
  }
}
