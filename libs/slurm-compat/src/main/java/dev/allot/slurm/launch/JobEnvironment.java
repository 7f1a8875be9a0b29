package dev.allot.slurm.launch;

import dev.allot.api.internal.v1.Launch;
import dev.allot.api.v1.ArrayTask;
import dev.allot.api.v1.GpuRequest;
import dev.allot.api.v1.Job;
import dev.allot.api.v1.NodeShare;
import dev.allot.api.v1.Quantities;
import dev.allot.api.v1.ResourceRequest;
import dev.allot.slurm.jobs.JobTres;
import dev.allot.slurm.options.ThisCluster;
import dev.allot.slurm.values.Counts;
import dev.allot.slurm.values.HostList;
import dev.allot.slurm.values.Licences;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Builds the SLURM_ variables that tell a batch script about its job. */
public final class JobEnvironment {
  private static final Pattern JOB_VARIABLE =
      Pattern.compile(
          "ALLOT_STEP_.*|PMIX_(SERVER_URI.*|NAMESPACE|RANK)|PMI_(FD|RANK|SIZE|JOBID)|FLUX_(JOB_ID|PMI_LIBRARY_PATH)|"
              + "SLURMD_.*|(CUDA|ROCR)_VISIBLE_DEVICES|SLURM_(JOB|ARRAY_|STEP|HET_|NODE|NTASKS|TASK|CPU|GPU|MEM_|TRES_"
              + "|SUBMIT_|TOPOLOGY_|SRUN_|LAUNCH_).*|SLURM_(NNODES|NPROCS|PROCID|LOCALID|GTIDS|RESTART_COUNT"
              + "|X11|OVERCOMMIT|DISTRIBUTION|PRIO_PROCESS|UMASK|THREADS_PER_CORE|CLUSTER_NAME|WORKING_CLUSTER)");

  /** Those that a user or sbatch sets for the steps of a job that is still to start. */
  private static final Pattern STEP_DEFAULT =
      Pattern.compile(
          "SLURM_(DISTRIBUTION|[CG]PU_BIND|THREADS_PER_CORE|NTASKS_PER_GPU|TASK_(PRO|EPI)LOG)");

  private static final Pattern OF_COMPONENT =
      Pattern.compile(
          "SLURM_(JOB_(ACCOUNT|CPUS_PER_NODE|ID|NAME|NODELIST|NUM_NODES|PARTITION|QOS|RESERVATION)|MEM_PER_.*|GPUS(_PER_.*)?|CPUS_PER_.*|NPROCS|NTASKS.*|TASKS_PER_NODE)");

  /** Where Slurm puts the end of a job that has no limit. */
  private static final long YEAR_SECONDS = 365L * 24 * 3600;

  private JobEnvironment() {}

  /** Whether a variable describes one job, and so must not pass on to a job that it submits. */
  public static boolean isJobVariable(String name) {
    return JOB_VARIABLE.matcher(name).matches();
  }

  /** Whether a variable is one of a job's, but passes on to one that is submitted from no job. */
  private static boolean isStepDefault(String name) {
    return STEP_DEFAULT.matcher(name).matches();
  }

  /**
   * Removes the variables that describe a job, except perhaps those that are defaults for its
   * steps.
   */
  public static void removeJobVariables(Map<String, String> variables, boolean keepsStepDefaults) {
    variables
        .keySet()
        .removeIf(name -> isJobVariable(name) && !(keepsStepDefaults && isStepDefault(name)));
  }

  /** All that follows from the launch. Ids of users and processes are the node's to add. */
  public static SortedMap<String, String> of(Launch launch, String node) {
    Job job = launch.getJob();
    SortedMap<String, String> variables = new TreeMap<>();
    put(variables, "BATCH", "ENVIRONMENT");
    put(variables, node, "HOSTNAME", "SLURMD_NODENAME", "SLURM_TOPOLOGY_ADDR");
    put(variables, ThisCluster.NAME, "SLURM_CLUSTER_NAME");
    put(variables, "node", "SLURM_TOPOLOGY_ADDR_PATTERN");
    put(variables, "(null)", "SLURM_NODE_ALIASES");
    put(
        variables,
        0,
        "SLURM_GTIDS",
        "SLURM_LOCALID",
        "SLURM_NODEID",
        "SLURM_PROCID",
        "SLURM_PRIO_PROCESS");
    put(variables, job.getId(), "SLURM_JOB_ID", "SLURM_JOBID");
    put(variables, job.getName(), "SLURM_JOB_NAME");
    put(variables, job.getOwner(), "SLURM_JOB_USER");
    put(variables, job.getAccount(), "SLURM_JOB_ACCOUNT");
    put(variables, job.getPartition(), "SLURM_JOB_PARTITION");
    put(variables, job.getQos(), "SLURM_JOB_QOS");
    put(variables, job.getReservation(), "SLURM_JOB_RESERVATION");
    put(variables, job.getDependency(), "SLURM_JOB_DEPENDENCY");
    put(variables, Licences.format(job.getResources().getLicencesMap()), "SLURM_JOB_LICENSES");
    if (job.hasTask()) {
      describeTask(job.getTask(), variables);
    }
    put(variables, launch.getInvocation().getSubmitDir(), "SLURM_SUBMIT_DIR");
    put(variables, launch.getInvocation().getSubmitHost(), "SLURM_SUBMIT_HOST");
    if (job.getAttempt() > 1) {
      put(variables, job.getAttempt() - 1, "SLURM_RESTART_COUNT");
    }
    if (job.hasStartTime()) {
      put(variables, job.getStartTime().getSeconds(), "SLURM_JOB_START_TIME");
      put(
          variables,
          job.getStartTime().getSeconds()
              + (job.hasTimeLimit() ? job.getTimeLimit().getSeconds() : YEAR_SECONDS),
          "SLURM_JOB_END_TIME");
    }
    describeAllocation(job, variables);
    if (launch.getNodeCount() > 0) {
      put(variables, launch.getNodeList(), "SLURM_JOB_NODELIST", "SLURM_NODELIST");
      put(variables, launch.getNodeCount(), "SLURM_JOB_NUM_NODES", "SLURM_NNODES");
    }
    describeRequest(job, variables);
    if (PbsEnvironment.isWanted(launch)) {
      PbsEnvironment.describe(launch, variables);
    }
    job.getAllocationList().stream()
        .filter(share -> share.getNode().equals(node))
        .findFirst()
        .ifPresent(share -> describeNode(share, job.getResources(), variables));
    return variables;
  }

  private static void describeTask(ArrayTask task, Map<String, String> variables) {
    put(variables, task.getArrayId(), "SLURM_ARRAY_JOB_ID");
    put(variables, task.getIndex(), "SLURM_ARRAY_TASK_ID");
    put(variables, task.getCount(), "SLURM_ARRAY_TASK_COUNT");
    put(variables, task.getFirst(), "SLURM_ARRAY_TASK_MIN");
    put(variables, task.getLast(), "SLURM_ARRAY_TASK_MAX");
    // Slurm sees no spacing in a pair of indices.
    put(variables, task.getCount() > 2 ? task.getStep() : 1, "SLURM_ARRAY_TASK_STEP");
  }

  private static void describeAllocation(Job job, Map<String, String> variables) {
    List<NodeShare> shares = job.getAllocationList();
    put(
        variables,
        HostList.compress(shares.stream().map(NodeShare::getNode).toList()),
        "SLURM_JOB_NODELIST",
        "SLURM_NODELIST");
    put(variables, shares.size(), "SLURM_JOB_NUM_NODES", "SLURM_NNODES");
    put(
        variables,
        Counts.runLengths(shares.stream().map(share -> share.getResources().getCpus()).toList()),
        "SLURM_JOB_CPUS_PER_NODE");
    // Without a task count Slurm tells how many tasks would fit, which differs on a whole node.
    ResourceRequest request = job.getResources();
    boolean counted = request.hasTasks() || request.hasTasksPerNode();
    int cpusPerTask = Math.max(1, request.getCpusPerTask());
    List<Integer> tasks =
        shares.stream()
            .map(share -> counted ? share.getTasks() : share.getResources().getCpus() / cpusPerTask)
            .toList();
    put(variables, Counts.runLengths(tasks), "SLURM_TASKS_PER_NODE");
    if (counted) {
      put(
          variables,
          tasks.stream().mapToInt(Integer::intValue).sum(),
          "SLURM_NTASKS",
          "SLURM_NPROCS");
    }
  }

  private static void describeRequest(Job job, Map<String, String> variables) {
    ResourceRequest request = job.getResources();
    if (request.hasTasksPerNode()) {
      put(variables, request.getTasksPerNode(), "SLURM_NTASKS_PER_NODE");
    }
    if (request.hasCpusPerTask()) {
      put(variables, request.getCpusPerTask(), "SLURM_CPUS_PER_TASK");
    }
    describeMemory(request, variables);
    if (request.hasCpusPerGpu()) {
      put(variables, request.getCpusPerGpu(), "SLURM_CPUS_PER_GPU");
    }
    if (request.hasSegment()) {
      put(variables, request.getSegment(), "SLURM_JOB_SEGMENT_SIZE");
    }
    put(variables, JobTres.perTask(request), "SLURM_TRES_PER_TASK");
    if (request.getOvercommit()) {
      put(variables, 1, "SLURM_OVERCOMMIT");
    }
    GpuRequest gpus = request.getGpus();
    if (gpus.getCount() > 0) {
      String name =
          switch (gpus.getPer()) {
            case GPU_SCOPE_JOB -> "SLURM_GPUS";
            case GPU_SCOPE_TASK -> "SLURM_GPUS_PER_TASK";
            case GPU_SCOPE_NODE, GPU_SCOPE_UNSPECIFIED, UNRECOGNIZED -> "SLURM_GPUS_PER_NODE";
          };
      put(variables, String.join(",", JobTres.gpus(gpus)).replace("gpu:", ""), name);
    }
  }

  private static void describeMemory(ResourceRequest request, Map<String, String> variables) {
    if (request.getMemoryPerNodeMib() > 0) {
      put(variables, request.getMemoryPerNodeMib(), "SLURM_MEM_PER_NODE");
    }
    if (request.getMemoryPerCpuMib() > 0) {
      put(variables, request.getMemoryPerCpuMib(), "SLURM_MEM_PER_CPU");
    }
    if (request.getMemoryPerGpuMib() > 0) {
      put(variables, request.getMemoryPerGpuMib(), "SLURM_MEM_PER_GPU");
    }
  }

  /** What the script of a heterogeneous job is told of one of its components. */
  public static SortedMap<String, String> ofComponent(Job job) {
    SortedMap<String, String> variables = new TreeMap<>();
    if (job.hasComponent()) {
      of(Launch.newBuilder().setJob(job).build(), job.getAllocation(0).getNode())
          .forEach(
              (name, value) -> {
                if (OF_COMPONENT.matcher(name).matches()) {
                  variables.put(name + "_HET_GROUP_" + job.getComponent().getOffset(), value);
                }
              });
      put(variables, job.getComponent().getCount(), "SLURM_HET_SIZE");
    }
    return variables;
  }

  private static void describeNode(
      NodeShare share, ResourceRequest request, Map<String, String> variables) {
    Quantities held = share.getResources();
    put(variables, held.getCpus(), "SLURM_CPUS_ON_NODE");
    boolean defaultMemory = request.getMemoryCase() == ResourceRequest.MemoryCase.MEMORY_NOT_SET;
    if (defaultMemory && held.getMemoryMib() > 0 && held.getCpus() > 0) {
      put(variables, held.getMemoryMib() / held.getCpus(), "SLURM_MEM_PER_CPU");
    }
    if (share.getGpuIndicesCount() > 0) {
      put(
          variables,
          share.getGpuIndicesList().stream().map(String::valueOf).collect(Collectors.joining(",")),
          "CUDA_VISIBLE_DEVICES",
          "SLURM_JOB_GPUS");
      put(variables, share.getGpuIndicesCount(), "SLURM_GPUS_ON_NODE");
    }
  }

  /** Sets each name, unless the value is empty. */
  static void put(Map<String, String> variables, Object value, String... names) {
    String text = value.toString();
    if (!text.isEmpty()) {
      for (String name : names) {
        variables.put(name, text);
      }
    }
  }
}
