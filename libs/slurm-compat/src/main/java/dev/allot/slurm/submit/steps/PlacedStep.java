package dev.allot.slurm.submit.steps;

import dev.allot.api.v1.GpuRequest;
import dev.allot.api.v1.GpuScope;
import dev.allot.api.v1.Job;
import dev.allot.api.v1.NodeShare;
import dev.allot.slurm.RefusalException;
import dev.allot.slurm.launch.FilePattern;
import dev.allot.slurm.values.Counts;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A step that has been given its number and nodes. It builds the variables for its tasks. */
public record PlacedStep(
    Job job, int number, StepRequest shape, StepLayout layout, StepOptions options) {
  private static final Pattern ALWAYS_EXPORTED = Pattern.compile("(SLURM|ALLOT_STEP|PBS|MOAB)_.*");

  /** Variables of an enclosing step or another node, which would be wrong in this step. */
  private static final Pattern STALE =
      Pattern.compile(
          "SLURM_(STEP_GPUS|GPUS_ON_NODE|CPUS_PER_TASK)|PMI_(FD|RANK|SIZE|JOBID)|FLUX_(JOB_ID|PMI_LIBRARY_PATH)");

  private static final String DEVICES = "CUDA_VISIBLE_DEVICES";

  /** The step's id, such as "12.0". */
  public String name() {
    return job.getId() + "." + number;
  }

  /**
   * What all tasks on a node get.
   *
   * @param devices the node's own word on the job's GPUs and folders there
   */
  public SortedMap<String, String> nodeVariables(
      int partIndex, Map<String, String> caller, Map<String, String> devices, int umask) {
    SortedMap<String, String> variables = new TreeMap<>(options.export().select(caller));
    caller.forEach(
        (name, value) -> {
          if (ALWAYS_EXPORTED.matcher(name).matches()) {
            variables.put(name, value);
          }
        });
    variables.keySet().removeIf(STALE.asMatchPredicate());
    StepLayout.Part part = layout.parts().get(partIndex);
    NodeShare share = job.getAllocation(part.share());
    List<Integer> counts = layout.parts().stream().map(each -> each.ranks().size()).toList();
    put(variables, number, "SLURM_STEP_ID", "SLURM_STEPID");
    put(variables, layout.nodeList(), "SLURM_STEP_NODELIST");
    put(variables, counts.size(), "SLURM_STEP_NUM_NODES", "SLURM_NNODES");
    put(variables, layout.taskCount(), "SLURM_STEP_NUM_TASKS", "SLURM_NTASKS", "SLURM_NPROCS");
    put(variables, Counts.runLengths(counts), "SLURM_STEP_TASKS_PER_NODE", "SLURM_TASKS_PER_NODE");
    put(variables, layout.distribution(), "SLURM_DISTRIBUTION");
    put(variables, "%04o".formatted(umask), "SLURM_UMASK");
    put(variables, 0, "SLURM_PRIO_PROCESS");
    put(variables, job.getOwner(), "SLURM_JOB_USER");
    put(variables, part.node(), "SLURMD_NODENAME", "SLURM_TOPOLOGY_ADDR");
    put(variables, "node", "SLURM_TOPOLOGY_ADDR_PATTERN");
    put(variables, partIndex, "SLURM_NODEID");
    put(variables, commas(part.ranks()), "SLURM_GTIDS");
    long held = share.getResources().getCpus();
    long own = (long) part.ranks().size() * layout.cpusPerTask();
    put(variables, shape.exact() ? Math.min(held, own) : held, "SLURM_CPUS_ON_NODE");
    if (shape.cpusPerTask() > 0 || job.getResources().hasCpusPerTask()) {
      put(variables, layout.cpusPerTask(), "SLURM_CPUS_PER_TASK");
    }
    if (share.getGpuIndicesCount() > 0) {
      put(variables, commas(share.getGpuIndicesList()), DEVICES, "SLURM_STEP_GPUS");
      put(variables, share.getGpuIndicesCount(), "SLURM_GPUS_ON_NODE");
    }
    String ownFolder = variables.get("TMPDIR");
    variables.putAll(devices);
    // A script that has chosen another folder than its job's has chosen for its tasks too.
    String jobsFolder = caller.get("SLURM_TMPDIR");
    if (ownFolder != null && jobsFolder != null && !ownFolder.equals(jobsFolder)) {
      variables.put("TMPDIR", ownFolder);
    }
    if (options.pmi()) {
      put(variables, name(), "PMI_JOBID");
      put(variables, layout.taskCount(), "PMI_SIZE");
      // Open MPI reads a family from the high half and a member from the low one.
      put(
          variables,
          ((Long.parseLong(job.getId()) % 0x7fff + 1) << 16) | (number % 0x7fff),
          "FLUX_JOB_ID");
    }
    return variables;
  }

  /** What one task gets beyond its node's variables. The node adds ids and descriptors. */
  public SortedMap<String, String> taskVariables(
      int partIndex, int local, Map<String, String> ofNode) {
    StepLayout.Part part = layout.parts().get(partIndex);
    SortedMap<String, String> variables = new TreeMap<>();
    put(variables, local, "SLURM_LOCALID");
    put(variables, part.ranks().get(local), "SLURM_PROCID");
    if (options.pmi()) {
      put(variables, part.ranks().get(local), "PMI_RANK");
    }
    GpuRequest gpus = job.getResources().getGpus();
    int ofJob = gpus.getPer() == GpuScope.GPU_SCOPE_TASK ? gpus.getCount() : 0;
    int each = options.gpusPerTask() > 0 ? options.gpusPerTask() : ofJob;
    int held = job.getAllocation(part.share()).getGpuIndicesCount();
    if (each > held) {
      throw new RefusalException(
          "the job has %d GPUs on %s, too few for %d per task".formatted(held, part.node(), each));
    }
    for (String name : each == 0 ? List.<String>of() : List.of(DEVICES, "SLURM_STEP_GPUS")) {
      List<String> all = List.of(ofNode.getOrDefault(name, "").split(",", -1));
      List<String> own =
          IntStream.range(0, each)
              .mapToObj(offset -> all.get((local * each + offset) % all.size()))
              .toList();
      put(variables, commas(own), name);
    }
    return variables;
  }

  /** A file's name for one task, still relative if the pattern is. */
  public String path(String pattern, int partIndex, int local) {
    StepLayout.Part part = layout.parts().get(partIndex);
    return FilePattern.expand(
        pattern,
        job,
        new FilePattern.Task(number, partIndex, part.node(), part.ranks().get(local)));
  }

  private static String commas(List<?> items) {
    return items.stream().map(String::valueOf).collect(Collectors.joining(","));
  }

  private static void put(Map<String, String> variables, Object value, String... names) {
    for (String name : names) {
      variables.put(name, value.toString());
    }
  }
}
