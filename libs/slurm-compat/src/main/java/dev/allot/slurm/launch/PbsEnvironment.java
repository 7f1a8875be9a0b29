package dev.allot.slurm.launch;

import dev.allot.api.internal.v1.Invocation;
import dev.allot.api.internal.v1.Launch;
import dev.allot.api.v1.Job;
import dev.allot.api.v1.NodeShare;
import java.util.List;
import java.util.Map;

/** Builds the PBS_ and MOAB_ variables for a script that has #PBS or #MSUB lines. */
public final class PbsEnvironment {
  /** Its presence in a job's environment asks for the others. */
  public static final String MARK = "PBS_ENVIRONMENT";

  public static final String BATCH = "PBS_BATCH";

  private PbsEnvironment() {}

  public static boolean isWanted(Launch launch) {
    return launch.getInvocation().containsEnvironment(MARK);
  }

  /**
   * Whether a variable describes one such job, and so must not pass on to a job that it submits.
   */
  public static boolean describesJob(String name) {
    return name.startsWith("PBS_") || name.startsWith("MOAB_");
  }

  /** A line with its node's name for each task. */
  public static String nodeFile(Job job) {
    StringBuilder lines = new StringBuilder();
    for (NodeShare share : job.getAllocationList()) {
      lines.repeat(share.getNode() + "\n", Math.max(1, share.getTasks()));
    }
    return lines.toString();
  }

  static void describe(Launch launch, Map<String, String> variables) {
    Job job = launch.getJob();
    Invocation origin = launch.getInvocation();
    JobEnvironment.put(variables, BATCH, MARK);
    JobEnvironment.put(variables, job.getId(), "PBS_JOBID", "MOAB_JOBID");
    JobEnvironment.put(variables, job.getName(), "PBS_JOBNAME", "MOAB_JOBNAME");
    JobEnvironment.put(variables, job.getPartition(), "PBS_QUEUE", "PBS_O_QUEUE", "MOAB_CLASS");
    JobEnvironment.put(variables, job.getOwner(), "PBS_O_LOGNAME", "MOAB_USER");
    JobEnvironment.put(variables, origin.getSubmitHost(), "PBS_O_HOST");
    JobEnvironment.put(
        variables,
        origin.getSubmitDir().isEmpty() ? job.getWorkDir() : origin.getSubmitDir(),
        "PBS_O_WORKDIR",
        "MOAB_SUBMITDIR");
    for (String name : List.of("HOME", "PATH", "SHELL", "LANG")) {
      JobEnvironment.put(variables, origin.getEnvironmentOrDefault(name, ""), "PBS_O_" + name);
    }
    List<NodeShare> shares = job.getAllocationList();
    JobEnvironment.put(variables, shares.size(), "PBS_NUM_NODES", "MOAB_NODECOUNT");
    JobEnvironment.put(
        variables,
        shares.stream().mapToLong(NodeShare::getTasks).sum(),
        "PBS_NP",
        "MOAB_PROCCOUNT");
    if (!shares.isEmpty()) {
      JobEnvironment.put(variables, shares.getFirst().getTasks(), "PBS_NUM_PPN");
    }
    if (job.hasTask()) {
      JobEnvironment.put(variables, job.getTask().getArrayId(), "PBS_ARRAY_ID");
      JobEnvironment.put(
          variables,
          job.getTask().getIndex(),
          "PBS_ARRAYID",
          "PBS_ARRAY_INDEX",
          "MOAB_JOBARRAYINDEX");
    }
  }
}
