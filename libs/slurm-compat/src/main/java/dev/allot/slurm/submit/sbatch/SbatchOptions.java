package dev.allot.slurm.submit.sbatch;

import static dev.allot.slurm.options.Option.ignored;
import static dev.allot.slurm.options.Option.works;

import dev.allot.slurm.options.Argument;
import dev.allot.slurm.options.GivenOption;
import dev.allot.slurm.options.Option;
import dev.allot.slurm.options.OptionTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/**
 * Every option of sbatch. Unsupported ones are listed too, so that a prefix means what it does in
 * Slurm.
 */
public final class SbatchOptions {

  private static final String NO_BINDING = "tasks are not bound to hardware";

  private static final String CPUS_ALIKE =
      "CPUs are counted, whatever their sockets, cores and threads";
  private static final String NO_CLOCKS = "jobs do not set clocks or power";
  private static final String NO_SAMPLING = "use is measured once, for the whole job";
  private static final String NO_SPARES = "a job sets no CPUs aside for the system";
  private static final String NO_SHARING = "jobs never share a CPU";

  private static final String UNSUPPORTED =
      """
      batch=X bb=X bbf=X cluster-constraint=X container=X context=X export-file=X gid=X reboot uid=X
      """;

  /** A variable with no option of its own: the part of --switches after the "@". */
  private static final Option SWITCH_WAIT =
      works("switch-wait=TIME", "").from("SBATCH_WAIT4SWITCH");

  public static final OptionTable TABLE =
      new OptionTable(
              List.of(
                  works("J,job-name=NAME", "The job's name").from("SBATCH_JOB_NAME"),
                  works("p,partition=NAMES", "The partition, or several to choose among")
                      .from("SBATCH_PARTITION"),
                  works("A,account=NAME", "The account to charge").from("SBATCH_ACCOUNT"),
                  works("comment=TEXT", "A note kept with the job"),
                  works("t,time=TIME", "The limit: MINUTES, HH:MM:SS or DAYS-HH:MM")
                      .from("SBATCH_TIMELIMIT"),
                  works("N,nodes=MIN[-MAX]", "The number of nodes"),
                  works("n,ntasks=N", "The number of tasks"),
                  works("ntasks-per-node=N", "Tasks on each node"),
                  works("tasks-per-node=N", "The same as --ntasks-per-node"),
                  works("c,cpus-per-task=N", "CPUs for each task"),
                  works("mem=SIZE", "Memory on each node, such as 4G; 0 is all")
                      .from("SBATCH_MEM_PER_NODE"),
                  works("mem-per-cpu=SIZE", "Memory for each CPU").from("SBATCH_MEM_PER_CPU"),
                  works("mem-per-gpu=SIZE", "Memory for each GPU").from("SBATCH_MEM_PER_GPU"),
                  works("cpus-per-gpu=N", "CPUs for each GPU").from("SBATCH_CPUS_PER_GPU"),
                  works("mincpus=N", "At least this many CPUs on each node"),
                  works("ntasks-per-gpu=N", "Tasks for each GPU"),
                  works("ntasks-per-tres=N", "The same as --ntasks-per-gpu"),
                  works("O,overcommit", "Let a node's tasks share the CPUs of one")
                      .from("SBATCH_OVERCOMMIT"),
                  works("spread-job", "Take as many nodes as are free, up to one for each task")
                      .from("SBATCH_SPREAD_JOB"),
                  works("use-min-nodes", "Take the low end of a range of nodes")
                      .from("SBATCH_USE_MIN_NODES"),
                  works("gpus-per-socket=[TYPE:]N", "GPUs on each node, times --sockets-per-node")
                      .from("SBATCH_GPUS_PER_SOCKET"),
                  works("gres=gpu[:TYPE][:N]", "GPUs on each node").from("SBATCH_GRES"),
                  works("G,gpus=[TYPE:]N", "GPUs for the whole job").from("SBATCH_GPUS"),
                  works("gpus-per-node=[TYPE:]N", "GPUs on each node").from("SBATCH_GPUS_PER_NODE"),
                  works("gpus-per-task=[TYPE:]N", "GPUs for each task")
                      .from("SBATCH_GPUS_PER_TASK"),
                  works("exclusive[=exclusive]", "Take whole nodes").from("SBATCH_EXCLUSIVE"),
                  works("o,output=PATTERN", "The output file (slurm-%j.out)").from("SBATCH_OUTPUT"),
                  works("e,error=PATTERN", "The error file (with the output)").from("SBATCH_ERROR"),
                  works("i,input=PATTERN", "The file that the script reads").from("SBATCH_INPUT"),
                  works("open-mode=MODE", "append or truncate").from("SBATCH_OPEN_MODE"),
                  works("D,chdir=DIR", "The working directory"),
                  works("workdir=DIR", "The same as --chdir"),
                  works("get-user-env[=X]", "Start from your login environment")
                      .from("SBATCH_GET_USER_ENV"),
                  works("export=LIST", "ALL, NONE, or NAME[=VALUE],...").from("SBATCH_EXPORT"),
                  works(
                      "propagate[=LIMITS]",
                      "Which of your ulimits go along: ALL, NONE or NOFILE,STACK,..."),
                  works("requeue", "Run again if a node is lost").from("SBATCH_REQUEUE"),
                  works("no-requeue", "Never run again").from("SBATCH_NO_REQUEUE"),
                  works(
                          "signal=[B:]SIG[@SECONDS]",
                          "Signal the steps, or with B: the script, before the limit")
                      .from("SBATCH_SIGNAL"),
                  works("H,hold", "Wait until released"),
                  works("a,array=INDICES", "Run one task for each, such as 0-99:2%10")
                      .from("SBATCH_ARRAY_INX"),
                  works("d,dependency=LIST", "Wait for jobs, such as afterok:12:13"),
                  works("kill-on-invalid-dep=yes|no", "Cancel it if that can never be met"),
                  works("b,begin=TIME", "Start no sooner, such as 16:00 or now+1hour"),
                  works("deadline=TIME", "Start only if it can end by then"),
                  works("time-min=TIME", "Cut the limit to this at most, to start sooner"),
                  works("q,qos=NAME", "The quality of service").from("SBATCH_QOS"),
                  works("reservation=NAME", "Run within this reservation")
                      .from("SBATCH_RESERVATION"),
                  works("nice[=N]", "Points off its priority (100)"),
                  works("C,constraint=FEATURES", "What its nodes must have, such as a&(b|c)")
                      .from("SBATCH_CONSTRAINT"),
                  works("w,nodelist=HOSTS", "Nodes that it must have"),
                  works("F,nodefile=FILE", "The same, read from a file"),
                  works("x,exclude=HOSTS", "Nodes that it must not have"),
                  works("L,licenses=LIST", "Licences, such as matlab:2,ansys"),
                  works("switches=N[@TIME]", "Wait this long for at most N leaf switches")
                      .from("SBATCH_REQ_SWITCH"),
                  works("container-image=IMAGE", "Run as pods of this image")
                      .from("SBATCH_CONTAINER_IMAGE"),
                  works("image=IMAGE", "The same as --container-image"),
                  works("M,clusters=NAMES", "allot or all; another name only warns")
                      .from("SBATCH_CLUSTERS"),
                  works("cluster=NAMES", "The same as --clusters"),
                  works("test-only", "Say when and where it would start; queue nothing"),
                  works("wrap=COMMAND", "Run a shell command in place of a script"),
                  works("W,wait", "Wait for the job and exit with its status").from("SBATCH_WAIT"),
                  works("parsable", "Print only the job's id"),
                  works("Q,quiet", "Print only errors and warnings"),
                  works("ignore-pbs", "Leave #PBS, #MSUB and #BSUB lines unread")
                      .from("SBATCH_IGNORE_PBS"),
                  works("h,help", "Show this help"),
                  works("usage", "The same as --help"),
                  works("V,version", "Show the version"),
                  works(
                      "mail-type=EVENTS",
                      "Send mail on BEGIN, END, FAIL, REQUEUE, TIME_LIMIT or ALL"),
                  works("mail-user=ADDRESS", "Send it here instead of to you"),
                  ignored("hint=HINT", NO_BINDING),
                  ignored("mem-bind=TYPE", NO_BINDING),
                  ignored("gpu-bind=TYPE", NO_BINDING),
                  ignored("wait-all-nodes=0|1", "jobs start only on nodes that are ready"),
                  ignored("gres-flags=FLAGS", NO_BINDING),
                  ignored("m,distribution=ORDER", "only srun orders tasks, so give it there")
                      .from("SBATCH_DISTRIBUTION"),
                  ignored("ntasks-per-core=N", CPUS_ALIKE),
                  ignored("ntasks-per-socket=N", CPUS_ALIKE),
                  ignored("sockets-per-node=N", CPUS_ALIKE),
                  ignored("cores-per-socket=N", CPUS_ALIKE),
                  ignored("threads-per-core=N", CPUS_ALIKE).from("SBATCH_THREADS_PER_CORE"),
                  ignored("B,extra-node-info=S[:C[:T]]", CPUS_ALIKE),
                  ignored("S,core-spec=N", NO_SPARES),
                  ignored("thread-spec=N", NO_SPARES),
                  ignored("s,oversubscribe", NO_SHARING),
                  ignored("share", NO_SHARING),
                  ignored("tmp=SIZE", "local disk is not counted"),
                  ignored("contiguous", "nodes are chosen by the cluster's topology"),
                  ignored("prefer=FEATURES", "only --constraint chooses nodes by feature"),
                  ignored("priority=N", "the site's policy sets priority, and --nice lowers it"),
                  ignored("k,no-kill[=off]", "a job that loses a node is ended or requeued")
                      .from("SBATCH_NO_KILL"),
                  ignored("cpu-freq=SPEED", NO_CLOCKS),
                  ignored("gpu-freq=SPEED", NO_CLOCKS),
                  ignored("power=FLAGS", NO_CLOCKS),
                  ignored("ear=on|off", NO_CLOCKS),
                  ignored("profile=KINDS", NO_SAMPLING),
                  ignored("acctg-freq=RATES", NO_SAMPLING),
                  ignored("delay-boot=TIME", "nodes are not rebooted for jobs"),
                  ignored("network=TYPE", "jobs do not set up the network"),
                  ignored("mcs-label=LABEL", "nodes are not kept apart by label"),
                  ignored("volume=MOUNT", "a partition's pod template sets the mounts"),
                  ignored("module=NAMES", "a partition's pod template sets the mounts"),
                  ignored("quotatype=TYPE", "the account and the QOS set a job's limits"),
                  ignored("wckey=KEY", "usage is kept by user and account"),
                  ignored("v,verbose", "there is nothing more to print")))
          .plus(Option.unsupported(UNSUPPORTED));

  private SbatchOptions() {}

  /** The name under which an option with several is known. */
  static String mainName(String name) {
    return switch (name) {
      case "workdir" -> "chdir";
      case "image" -> "container-image";
      case "cluster" -> "clusters";
      case "tasks-per-node" -> "ntasks-per-node";
      case "ntasks-per-tres" -> "ntasks-per-gpu";
      default -> name;
    };
  }

  /** The options that SBATCH_* variables stand for. */
  static List<GivenOption> fromEnvironment(Map<String, String> environment) {
    List<GivenOption> given = new ArrayList<>();
    List<Option> options = new ArrayList<>(TABLE.options());
    options.add(SWITCH_WAIT);
    for (Option option : options) {
      String value = option.variable().isEmpty() ? null : environment.get(option.variable());
      if (value != null
          && (option.value() != Option.Value.NONE
              || !Set.of("0", "no", "false").contains(value.toLowerCase(Locale.ROOT)))) {
        given.add(new GivenOption(option, new Argument(value, option.variable())));
      }
    }
    return given;
  }
}
