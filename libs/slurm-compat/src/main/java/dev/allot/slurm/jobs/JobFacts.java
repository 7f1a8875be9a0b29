package dev.allot.slurm.jobs;

import com.google.protobuf.Timestamp;
import dev.allot.api.v1.GpuRequest;
import dev.allot.api.v1.Job;
import dev.allot.api.v1.JobComponent;
import dev.allot.api.v1.JobStep;
import dev.allot.api.v1.NodeShare;
import dev.allot.api.v1.Quantities;
import dev.allot.api.v1.ResourceRequest;
import dev.allot.slurm.values.HostList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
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

  public static boolean isHeld(Job job) {
    return job.getReason().startsWith("JobHeld");
  }

  /** As in Slurm, 0 means held and nothing else. */
  public static long wholePriority(Job job) {
    return isHeld(job) ? 0 : Math.max(1, Math.round(priority(job)));
  }

  public static int restarts(Job job) {
    return Math.max(0, job.getAttempt() - (job.hasStartTime() ? 1 : 0));
  }

  public static boolean mayBeRequeued(Job job) {
    return !job.hasRequeue() || job.getRequeue();
  }

  public static long leastCpusOnNode(Job job) {
    ResourceRequest asked = job.getResources();
    return Math.max(
        asked.getMinCpusPerNode(),
        (long) Math.max(1, asked.getCpusPerTask())
            * (asked.getOvercommit() ? 1 : Math.max(1, asked.getTasksPerNode())));
  }

  /** When it started or, while it waits, is expected to. */
  public static Optional<Timestamp> start(Job job) {
    if (job.hasStartTime()) {
      return Optional.of(job.getStartTime());
    }
    if (job.hasPlannedStart()) {
      return Optional.of(job.getPlannedStart().getTime());
    }
    return job.getReason().equals("BeginTime") && job.hasBeginTime()
        ? Optional.of(job.getBeginTime())
        : Optional.empty();
  }

  /** When it ended, or would at its time limit. */
  public static Optional<Timestamp> end(Job job) {
    long span = job.getTimeLimit().getSeconds() + job.getSuspendedTime().getSeconds();
    return job.hasEndTime()
        ? Optional.of(job.getEndTime())
        : start(job)
            .filter(_ -> job.hasTimeLimit())
            .map(time -> time.toBuilder().setSeconds(time.getSeconds() + span).build());
  }

  /** Since when it may start, or when it will be allowed to. */
  public static Optional<Timestamp> eligible(Job job) {
    return job.hasEligibleTime()
        ? Optional.of(job.getEligibleTime())
        : job.hasBeginTime() ? Optional.of(job.getBeginTime()) : Optional.empty();
  }

  /** The step of srun that fared worst. */
  public static JobStep worstStep(Job job) {
    return job.getStepsList().stream()
        .max(Comparator.comparingInt(JobStep::getExitCode).thenComparingInt(JobStep::getSignal))
        .orElse(JobStep.getDefaultInstance());
  }

  public static String stdin(Job job) {
    return job.getStdinPath().isEmpty() ? "/dev/null" : job.getStdinPath();
  }

  public static String stderr(Job job) {
    return job.getStderrPath().isEmpty() ? job.getStdoutPath() : job.getStderrPath();
  }

  /**
   * The ids of all the components of its heterogeneous job, as in "12-13"; empty for another job.
   */
  public static String componentIds(Job job) {
    JobComponent own = job.getComponent();
    return job.hasComponent()
        ? own.getLeaderId() + "-" + (Long.parseLong(own.getLeaderId()) + own.getCount() - 1)
        : "";
  }
}
