package dev.allot.slurm.submit.steps;

import static dev.allot.slurm.options.Option.ignored;
import static dev.allot.slurm.options.Option.works;

import dev.allot.slurm.options.Option;
import dev.allot.slurm.options.OptionTable;
import dev.allot.slurm.options.Variable;
import dev.allot.slurm.submit.sbatch.SbatchOptions;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Defines the options of srun and salloc. Those that ask for an allocation are sbatch's. */
public final class SrunOptions {
  /** The options of sbatch that apply to an allocation but not to a step. */
  public static final Set<String> JOB_ONLY =
      names(
          """
      signal mail-type mail-user partition account comment hold dependency begin deadline time-min
      qos reservation nice constraint licenses switches mincpus gpus-per-socket spread-job
      use-min-nodes segment wckey extra
      """);

  /** The options that apply to both an allocation and a step. */
  public static final Set<String> SHARED =
      names(
          """
      nodes ntasks ntasks-per-node tasks-per-node cpus-per-task exclusive nodelist nodefile exclude
      job-name overcommit clusters tres-per-task time mem mem-per-cpu mem-per-gpu gres gpus
      gpus-per-node gpus-per-task cpus-per-gpu ntasks-per-gpu distribution gpu-bind hint
      threads-per-core
      """);

  private static final Set<String> GENERAL = names("chdir quiet help usage version");

  /** The variables of srun that are not named as sbatch's, or that sbatch lacks. */
  private static final Map<String, List<String>> OWN_VARIABLES =
      Map.of(
          "ntasks", List.of("SLURM_NPROCS", "SLURM_NTASKS"),
          "nodes", List.of("SLURM_NNODES", "SLURM_JOB_NUM_NODES"),
          "ntasks-per-node", List.of("SLURM_NTASKS_PER_NODE"),
          "ntasks-per-gpu", List.of("SLURM_NTASKS_PER_GPU"),
          "cpus-per-task", List.of("SLURM_CPUS_PER_TASK", "SRUN_CPUS_PER_TASK"),
          "gres", List.of("SLURM_GRES", "SLURM_STEP_GRES"),
          "dependency", List.of("SLURM_DEPENDENCY"),
          "chdir", List.of("SLURM_WORKING_DIR", "SLURM_REMOTE_CWD"),
          "cpu-freq", List.of("SLURM_CPU_FREQ_REQ"));

  private static final List<Option> COMMON =
      SbatchOptions.TABLE.options().stream()
          .filter(
              option ->
                  option.support() == Option.Support.IGNORED
                      ? !option.name().equals("share")
                      : Stream.of(JOB_ONLY, SHARED, GENERAL)
                          .anyMatch(group -> group.contains(option.name())))
          .toList();

  private static final String UNSUPPORTED = "bb=X bbf=X container=X gid=X reboot uid=X";
  private static final Option IMMEDIATE =
      works("I,immediate[=SECONDS]", "Give up if it has not started by then (1)");
  private static final String X11 = "x11[=all|first|last]";

  public static final OptionTable SALLOC =
      new OptionTable(COMMON.stream().map(option -> renamed(option, "SALLOC_")).toList())
          .plus(
              List.of(
                  IMMEDIATE.from("SALLOC_IMMEDIATE"),
                  works("on-node", "Run the command or shell on the job's first node")
                      .from("SALLOC_ON_NODE"),
                  works("no-shell", "Run nothing, and leave the job until it is cancelled"),
                  works(X11, "Show the windows of the job's steps on your display"),
                  works(
                          "K,kill-command[=SIGNAL]",
                          "Signal the command if the job ends first (TERM)")
                      .from("SALLOC_KILL_CMD"),
                  ignored("propagate[=LIMITS]", "only srun starts tasks, so give it there"),
                  ignored("bell", "there is no bell"),
                  ignored("no-bell", "there is no bell")))
          .plus(Option.unsupported(UNSUPPORTED))
          .reading(Variable.works("SLURM_EXIT_ERROR", "The exit status if there is no job"));

  public static final OptionTable SRUN =
      new OptionTable(
              COMMON.stream()
                  .map(
                      option ->
                          OWN_VARIABLES.containsKey(option.name())
                              ? option.from(OWN_VARIABLES.get(option.name()).toArray(String[]::new))
                              : renamed(option, "SLURM_"))
                  .toList())
          .plus(
              List.of(
                  IMMEDIATE.from("SLURM_IMMEDIATE"),
                  works("jobid=JOB", "Run in this job of yours, from anywhere"),
                  works(
                      "het-group=LIST",
                      "The components of a heterogeneous job to run in, such as 0,2-3"),
                  works("exact", "Keep to the CPUs that the tasks hold").from("SLURM_EXACT"),
                  works("whole", "Hold all that the job has on the step's nodes")
                      .from("SLURM_WHOLE"),
                  works("overlap", "Share with other steps in place of waiting")
                      .from("SLURM_OVERLAP"),
                  works("external-launcher", "The same as --overlap --whole"),
                  works("r,relative=N", "Begin at this node of the job, counted from 0"),
                  works(
                          "cpu-bind=TYPE",
                          "none, threads, cores, sockets, ldoms, rank, map_cpu:LIST or mask_cpu:LIST")
                      .from("SLURM_CPU_BIND"),
                  works("cpu_bind=TYPE", "The same as --cpu-bind"),
                  works("multi-prog", "The command is a file with a command for each rank")
                      .from("SLURM_SRUN_MULTI"),
                  works("container-image=IMAGE", "Run the tasks in this image, through Apptainer"),
                  works("l,label", "Begin each line with its task's number").from("SLURM_LABELIO"),
                  works("u,unbuffered", "Pass output on without waiting for whole lines")
                      .from("SLURM_UNBUFFEREDIO"),
                  works("o,output=PATTERN", "The output file; %t gives each task its own")
                      .from("SLURM_STDOUTMODE", "SRUN_OUTPUT"),
                  works("e,error=PATTERN", "The error file (with the output)")
                      .from("SLURM_STDERRMODE", "SRUN_ERROR"),
                  works("i,input=WHAT", "all, none, a task's number or a file's pattern")
                      .from("SLURM_STDINMODE", "SRUN_INPUT"),
                  works("open-mode=MODE", "append or truncate").from("SLURM_OPEN_MODE"),
                  works("export=LIST", "ALL, NONE, or NAME[=VALUE],...")
                      .from("SLURM_EXPORT_ENV", "SRUN_EXPORT_ENV"),
                  works(
                      "E,preserve-env",
                      "Leave the job's counts of tasks and nodes in the variables"),
                  works(
                      "propagate[=LIMITS]",
                      "Which of your ulimits go along: ALL, NONE or NOFILE,STACK,..."),
                  works("K,kill-on-bad-exit[=0|1]", "End the step when a task fails")
                      .from("SLURM_KILL_BAD_EXIT"),
                  works("W,wait=SECONDS", "End the step so long after its first task exits")
                      .from("SLURM_WAIT"),
                  works("X,disable-status", "Pass Ctrl-C on to the tasks")
                      .from("SLURM_DISABLE_STATUS"),
                  works("quit-on-interrupt", "End the step at the first Ctrl-C"),
                  works("mpi=TYPE", "pmix, pmi2, none or list (both pmix and pmi2)")
                      .from("SLURM_MPI_TYPE"),
                  works("pty", "Give task 0 a terminal"),
                  works(X11, "Show the tasks' windows on your display").from("SLURM_X11"),
                  works("prolog=PROGRAM", "Run this here before the step").from("SLURM_PROLOG"),
                  works("epilog=PROGRAM", "Run this here after the step").from("SLURM_EPILOG"),
                  works(
                          "task-prolog=PROGRAM",
                          "Run this before each task; it may print export, unset and print lines")
                      .from("SLURM_TASK_PROLOG"),
                  works("task-epilog=PROGRAM", "Run this after each task")
                      .from("SLURM_TASK_EPILOG"),
                  works("bcast[=PATH]", "Copy the program to the nodes first").from("SLURM_BCAST"),
                  works("test-only", "Say when and where a new job would start; run nothing"),
                  ignored("compress[=TYPE]", "files are sent as they are").from("SLURM_COMPRESS"),
                  ignored("T,threads=N", "all nodes are dialled at once"),
                  ignored("msg-timeout=SECONDS", "a node has 30 s to answer"),
                  ignored("slurmd-debug=LEVEL", "there is nothing more to print")))
          .plus(
              Option.unsupported(
                  UNSUPPORTED + " Z,no-allocate resv-ports[=X] send-libs[=X] bcast-exclude=X"))
          .reading(
              Variable.works("SLURM_HOSTFILE", "A file with the node of each task"),
              Variable.works("SLURM_DIST_PLANESIZE", "The size for --distribution=plane"),
              Variable.works("SLURM_UMASK", "The tasks' umask, in place of yours"),
              Variable.works("SLURM_EXIT_ERROR", "The exit status if the step cannot be started"));

  private SrunOptions() {}

  private static Option renamed(Option option, String prefix) {
    return option.from(
        option.variables().stream()
            .map(name -> name.replace("SBATCH_", prefix))
            .distinct()
            .toArray(String[]::new));
  }

  private static Set<String> names(String text) {
    return Set.of(text.strip().split("\\s+", -1));
  }
}
