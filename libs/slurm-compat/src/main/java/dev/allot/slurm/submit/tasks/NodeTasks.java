package dev.allot.slurm.submit.tasks;

import dev.allot.api.v1.ResourceRequest;
import dev.allot.slurm.submit.steps.PlacedStep;
import dev.allot.slurm.submit.steps.StepOptions;
import dev.allot.slurm.submit.steps.StepRequest;
import dev.allot.slurm.values.BindSpec;
import dev.allot.slurm.values.Distribution;
import dev.allot.slurm.values.Masks;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Works out the variables and the bindings of a step's tasks on one node. */
public final class NodeTasks {
  private static final Pattern ALWAYS_EXPORTED = Pattern.compile("(SLURM|ALLOT_STEP|PBS|MOAB)_.*");

  /** Variables of an enclosing step or another node, which would be wrong in this step. */
  private static final Pattern STALE =
      Pattern.compile(
          "SLURM_(STEP_GPUS|GPUS_ON_NODE|CPUS_PER_TASK|CPU_BIND_.*)|ALLOT_STEP_HELPER|PMI_(FD|RANK|SIZE|JOBID)|PMIX_(SERVER_URI.*|NAMESPACE|RANK)|FLUX_(JOB_ID|PMI_LIBRARY_PATH)|(CUDA|ROCR)_VISIBLE_DEVICES");

  private final World world;
  private final World.Member member;
  private final PlacedStep step;
  private final NodeDevices node;
  private final List<BitSet> threads;
  private final GpuBinding gpus;

  public NodeTasks(World world, World.Member member, NodeDevices node) {
    this.world = world;
    this.member = member;
    this.step = member.step();
    this.node = node;
    threads = CpuBinding.of(member, node.cpus());
    gpus = new GpuBinding(member, node);
  }

  /** The hardware threads to which a task is bound. None if it has all of the step's. */
  public BitSet threads(int local) {
    return threads.isEmpty() ? new BitSet() : threads.get(local);
  }

  /** What all tasks on the node get. */
  public SortedMap<String, String> common(Map<String, String> caller, int umask) {
    SortedMap<String, String> variables = new TreeMap<>(step.options().export().select(caller));
    caller.forEach(
        (name, value) -> {
          if (ALWAYS_EXPORTED.matcher(name).matches()) {
            variables.putIfAbsent(name, value);
          }
        });
    variables.keySet().removeIf(STALE.asMatchPredicate());
    describeStep(variables);
    describeNode(variables);
    describeBinding(variables);
    put(variables, "%04o".formatted(umask), "SLURM_UMASK");
    String ownFolder = variables.get("TMPDIR");
    variables.putAll(node.variables());
    // A script that has chosen another folder than its job's has chosen for its tasks too.
    String jobsFolder = caller.get("SLURM_TMPDIR");
    if (ownFolder != null && jobsFolder != null && !ownFolder.equals(jobsFolder)) {
      variables.put("TMPDIR", ownFolder);
    }
    return variables;
  }

  /** What one task gets besides. The node adds ids and descriptors. */
  public SortedMap<String, String> own(int local) {
    SortedMap<String, String> variables = new TreeMap<>(gpus.variables(local, threads(local)));
    put(variables, local, "SLURM_LOCALID");
    put(variables, member.ranks().get(local), "SLURM_PROCID");
    return variables;
  }

  /** What --cpu-bind=verbose and --gpu-bind=verbose print. */
  public List<String> remarks() {
    StepOptions.Binding binding = step.options().binding();
    List<String> lines = new ArrayList<>();
    for (int local = 0; local < member.ranks().size(); local++) {
      if (binding.cpus().verbose()) {
        lines.add(
            "cpu-bind=%s - %s, task %2d %2d%s"
                .formatted(
                    threads.isEmpty() ? "NONE" : "MASK",
                    member.node(),
                    member.ranks().get(local),
                    local,
                    threads.isEmpty() ? "" : ": mask 0x" + Masks.format(threads(local)) + " set"));
      }
      if (binding.gpus().verbose()) {
        lines.add(
            "gpu-bind: %s, task %d: GPUs %s"
                .formatted(
                    member.node(),
                    member.ranks().get(local),
                    own(local).getOrDefault("SLURM_STEP_GPUS", "none")));
      }
    }
    return lines;
  }

  /**
   * Whether a binding is asked for that the node cannot give, since it claims more CPUs than it
   * has.
   */
  public boolean isUnbindable() {
    return node.cpus().isEmpty() && !step.options().binding().cpus().type().matches("|none");
  }

  private void describeStep(Map<String, String> variables) {
    put(variables, step.number(), "SLURM_STEP_ID", "SLURM_STEPID");
    put(variables, world.nodeList(), "SLURM_STEP_NODELIST");
    put(variables, world.members().size(), "SLURM_STEP_NUM_NODES");
    put(variables, world.size(), "SLURM_STEP_NUM_TASKS");
    put(variables, world.tasksPerNode(), "SLURM_STEP_TASKS_PER_NODE");
    put(variables, 0, "SLURM_PRIO_PROCESS");
    put(variables, step.job().getOwner(), "SLURM_JOB_USER");
    if (!step.options().preservesCounts()) {
      Distribution distribution = step.layout().distribution();
      put(variables, world.members().size(), "SLURM_NNODES");
      put(variables, world.size(), "SLURM_NTASKS", "SLURM_NPROCS");
      put(variables, world.tasksPerNode(), "SLURM_TASKS_PER_NODE");
      put(variables, distribution.text(), "SLURM_DISTRIBUTION");
      if (distribution.planeSize() > 0) {
        put(variables, distribution.planeSize(), "SLURM_DIST_PLANESIZE");
      }
    }
    ResourceRequest size = step.request().size();
    if (size.hasCpusPerTask() || step.job().getResources().hasCpusPerTask()) {
      put(variables, step.layout().cpusPerTask(), "SLURM_CPUS_PER_TASK");
    }
    if (step.options().streams().label()) {
      put(variables, 1, "SLURM_LABELIO");
    }
  }

  private void describeNode(Map<String, String> variables) {
    put(variables, member.node(), "SLURMD_NODENAME", "SLURM_TOPOLOGY_ADDR");
    put(variables, "node", "SLURM_TOPOLOGY_ADDR_PATTERN");
    put(variables, member.index(), "SLURM_NODEID");
    put(
        variables,
        member.ranks().stream().map(String::valueOf).collect(Collectors.joining(",")),
        "SLURM_GTIDS");
    put(
        variables,
        step.request().extent() == StepRequest.Extent.EXACT
            ? member.part().cpus().cardinality()
            : step.job().getAllocation(member.part().share()).getResources().getCpus(),
        "SLURM_CPUS_ON_NODE");
  }

  private void describeBinding(Map<String, String> variables) {
    BindSpec spec = step.options().binding().cpus();
    if ((spec.type().isEmpty() && threads.isEmpty()) || step.options().preservesCounts()) {
      return;
    }
    String verbosity = spec.verbose() ? "verbose" : "quiet";
    String type =
        !spec.list().isEmpty() ? spec.type() + ":" : threads.isEmpty() ? spec.type() : "mask_cpu:";
    String list =
        !spec.list().isEmpty()
            ? spec.list()
            : threads.stream()
                .map(mask -> "0x" + Masks.format(mask).toUpperCase(Locale.ROOT))
                .collect(Collectors.joining(","));
    put(variables, verbosity, "SLURM_CPU_BIND_VERBOSE");
    put(variables, type, "SLURM_CPU_BIND_TYPE");
    put(variables, list, "SLURM_CPU_BIND_LIST");
    put(variables, verbosity + "," + type + list, "SLURM_CPU_BIND");
  }

  private static void put(Map<String, String> variables, Object value, String... names) {
    for (String name : names) {
      variables.put(name, value.toString());
    }
  }
}
