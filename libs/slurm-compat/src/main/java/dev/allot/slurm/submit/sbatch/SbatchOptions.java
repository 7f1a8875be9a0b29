package dev.allot.slurm.submit.sbatch;

import static dev.allot.slurm.options.Option.ignored;
import static dev.allot.slurm.options.Option.works;
import static dev.allot.slurm.submit.sbatch.OptionValues.checked;
import static dev.allot.slurm.submit.sbatch.OptionValues.count;
import static dev.allot.slurm.submit.sbatch.OptionValues.nonEmpty;

import dev.allot.api.v1.ResourceRequest;
import dev.allot.api.v1.SubmitJobRequest;
import dev.allot.slurm.launch.ResourceLimit;
import dev.allot.slurm.options.GivenOption;
import dev.allot.slurm.options.Option;
import dev.allot.slurm.options.OptionTable;
import dev.allot.slurm.options.Variable;
import dev.allot.slurm.values.ArraySpec;
import dev.allot.slurm.values.BindSpec;
import dev.allot.slurm.values.Counts;
import dev.allot.slurm.values.DependencySpec;
import dev.allot.slurm.values.Distribution;
import dev.allot.slurm.values.Hint;
import dev.allot.slurm.values.MailEvent;
import dev.allot.slurm.values.Memory;
import dev.allot.slurm.values.SignalSpec;
import dev.allot.slurm.values.SwitchSpec;
import dev.allot.slurm.values.TimeSpans;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** Defines every option of sbatch, even unsupported ones, so that prefixes match as in Slurm. */
public final class SbatchOptions {

  private static final String NO_BINDING = "only --cpu-bind and --gpu-bind bind tasks";

  private static final String CPUS_ALIKE =
      "CPUs are counted, whatever their sockets, cores and threads";
  private static final String NO_CLOCKS = "jobs do not set clocks or power";
  private static final String NO_SAMPLING = "use is always sampled, and at one rate";
  private static final String NO_SPARES = "a job sets no CPUs aside for the system";
  private static final String SEGMENTS = "segments lie in as few blocks as have room";
  private static final String NO_SHARING = "the partition decides whether jobs share CPUs";

  private static final String UNSUPPORTED =
      """
      bb=X bbf=X cluster-constraint=X container-id=X context=X external gid=X reboot resources=X
      resv-ports[=X] uid=X
      """;

  /** Checks an option's value, and sets its field of the request. */
  private interface Setter extends BiConsumer<GivenOption, SubmitJobRequest.Builder> {}

  /** By the option's name. It is filled as the table is built. */
  private static final Map<String, Setter> SETTERS = new HashMap<>();

  /** A variable with no option of its own: the part of --switches after the "@". */
  private static final Option SWITCH_WAIT =
      sets(
          works("switch-wait=TIME", "").from("SBATCH_WAIT4SWITCH"),
          (it, job) -> size(job).setSwitchWait(TimeSpans.message(TimeSpans.parse(it.value()))));

  public static final OptionTable TABLE =
      new OptionTable(
              List.of(
                  sets(
                      works("J,job-name=NAME", "The job's name").from("SBATCH_JOB_NAME"),
                      (it, job) -> {
                        if (it.value().isEmpty()) {
                          job.clearName();
                        } else {
                          job.setName(it.value());
                        }
                      }),
                  sets(
                      works("p,partition=NAMES", "The partition, or several to choose among")
                          .from("SBATCH_PARTITION"),
                      (it, job) -> job.setPartition(nonEmpty(String.join(",", it.items())))),
                  sets(
                      works("A,account=NAME", "The account to charge").from("SBATCH_ACCOUNT"),
                      (it, job) -> job.setAccount(nonEmpty(it.value()).toLowerCase(Locale.ROOT))),
                  sets(
                      works("comment=TEXT", "A note kept with the job"),
                      (it, job) -> job.setComment(it.value())),
                  sets(
                      works("t,time=TIME", "The limit: MINUTES, HH:MM:SS or DAYS-HH:MM")
                          .from("SBATCH_TIMELIMIT"),
                      (it, job) ->
                          job.setTimeLimit(TimeSpans.message(TimeSpans.parseLimit(it.value())))),
                  sets(
                      works("N,nodes=MIN[-MAX]", "The number of nodes"),
                      (it, job) -> OptionValues.nodes(it.value()).setOn(size(job))),
                  sets(
                      works("n,ntasks=N", "The number of tasks"),
                      (it, job) -> size(job).setTasks(count(it, 1))),
                  sets(
                      works("ntasks-per-node=N", "Tasks on each node"),
                      (it, job) -> size(job).setTasksPerNode(count(it, 1))),
                  works("tasks-per-node=N", "The same as --ntasks-per-node"),
                  sets(
                      works("c,cpus-per-task=N", "CPUs for each task"),
                      (it, job) -> size(job).setCpusPerTask(count(it, 1))),
                  sets(
                      works("mem=SIZE", "Memory on each node, such as 4G; 0 is all")
                          .from("SBATCH_MEM_PER_NODE"),
                      (it, job) -> size(job).setMemoryPerNodeMib(Memory.parseMib(it.value()))),
                  sets(
                      works("mem-per-cpu=SIZE", "Memory for each CPU").from("SBATCH_MEM_PER_CPU"),
                      (it, job) -> size(job).setMemoryPerCpuMib(Memory.parseMib(it.value()))),
                  sets(
                      works("mem-per-gpu=SIZE", "Memory for each GPU").from("SBATCH_MEM_PER_GPU"),
                      (it, job) -> size(job).setMemoryPerGpuMib(Memory.parseMib(it.value()))),
                  sets(
                      works("cpus-per-gpu=N", "CPUs for each GPU").from("SBATCH_CPUS_PER_GPU"),
                      (it, job) -> size(job).setCpusPerGpu(count(it, 1))),
                  sets(
                      works("mincpus=N", "At least this many CPUs on each node"),
                      (it, job) -> size(job).setMinCpusPerNode(count(it, 1))),
                  forSteps(
                      works("ntasks-per-gpu=N", "Tasks for each GPU"),
                      "SLURM_NTASKS_PER_GPU",
                      text -> Counts.parse(text, 1)),
                  works("ntasks-per-tres=N", "The same as --ntasks-per-gpu"),
                  sets(
                      works("O,overcommit", "Let a node's tasks share the CPUs of one")
                          .from("SBATCH_OVERCOMMIT"),
                      (_, job) -> size(job).setOvercommit(true)),
                  works("spread-job", "Take as many nodes as are free, up to one for each task")
                      .from("SBATCH_SPREAD_JOB"),
                  works("use-min-nodes", "Take the fewest nodes of a range that hold it")
                      .from("SBATCH_USE_MIN_NODES"),
                  sets(
                      works(
                              "gpus-per-socket=[TYPE:]N",
                              "GPUs on each node, times --sockets-per-node")
                          .from("SBATCH_GPUS_PER_SOCKET"),
                      (it, _) -> GpuOptions.parse(it)),
                  sets(
                      works(
                              "gres=NAME[:TYPE][:N],...",
                              "GPUs and other generic resources on each node")
                          .from("SBATCH_GRES"),
                      (it, _) -> GpuOptions.check(it)),
                  sets(
                      works("tres-per-task=LIST", "For each task, such as cpu=2,gres/gpu:a100=1")
                          .from("SBATCH_TRES_PER_TASK"),
                      (it, _) -> GpuOptions.check(it)),
                  sets(
                      works("segment=N", "Nodes in groups of N, each within one block")
                          .from("SBATCH_SEGMENT_SIZE"),
                      (it, job) -> size(job).setSegment(count(it, 1))),
                  sets(
                      works("wckey=KEY", "A key kept with the job").from("SBATCH_WCKEY"),
                      (it, job) -> job.setWckey(it.value())),
                  sets(
                      works("extra=TEXT", "A second note, for tools"),
                      (it, job) -> job.setExtra(it.value())),
                  works("export-file=FILE", "The job's variables, each ending in a zero byte"),
                  sets(
                      works("G,gpus=[TYPE:]N", "GPUs for the whole job").from("SBATCH_GPUS"),
                      (it, _) -> GpuOptions.parse(it)),
                  sets(
                      works("gpus-per-node=[TYPE:]N", "GPUs on each node")
                          .from("SBATCH_GPUS_PER_NODE"),
                      (it, _) -> GpuOptions.parse(it)),
                  sets(
                      works("gpus-per-task=[TYPE:]N", "GPUs for each task")
                          .from("SBATCH_GPUS_PER_TASK"),
                      (it, _) -> GpuOptions.parse(it)),
                  sets(
                      works("exclusive[=exclusive]", "Take whole nodes").from("SBATCH_EXCLUSIVE"),
                      (it, job) -> size(job).setExclusive(OptionValues.isExclusive(it.value()))),
                  sets(
                      works("o,output=PATTERN", "The output file (slurm-%j.out)")
                          .from("SBATCH_OUTPUT"),
                      (it, job) -> job.setStdoutPath(nonEmpty(it.value()))),
                  sets(
                      works("e,error=PATTERN", "The error file (with the output)")
                          .from("SBATCH_ERROR"),
                      (it, job) -> job.setStderrPath(nonEmpty(it.value()))),
                  sets(
                      works("i,input=PATTERN", "The file that the script reads")
                          .from("SBATCH_INPUT"),
                      (it, job) -> job.setStdinPath(nonEmpty(it.value()))),
                  sets(
                      works("open-mode=MODE", "append or truncate").from("SBATCH_OPEN_MODE"),
                      (it, job) -> job.setAppendOutput(OptionValues.appends(it.value()))),
                  sets(
                      works("D,chdir=DIR", "The working directory"),
                      (it, job) -> job.setWorkDir(nonEmpty(it.value()))),
                  works("workdir=DIR", "The same as --chdir"),
                  works("get-user-env[=X]", "Start from your login environment")
                      .from("SBATCH_GET_USER_ENV"),
                  sets(
                      works("export=LIST", "ALL, NONE, or NAME[=VALUE],...").from("SBATCH_EXPORT"),
                      (it, _) -> ExportOption.parse(nonEmpty(it.value()))),
                  sets(
                      works(
                          "propagate[=LIMITS]",
                          "Which of your ulimits go along: ALL, NONE or NOFILE,STACK,..."),
                      (it, _) -> ResourceLimit.parse(it.value())),
                  sets(
                      works("requeue", "Run again if a node is lost").from("SBATCH_REQUEUE"),
                      (_, job) -> job.setRequeue(true)),
                  sets(
                      works("no-requeue", "Never run again").from("SBATCH_NO_REQUEUE"),
                      (_, job) -> job.setRequeue(false)),
                  sets(
                      works(
                              "signal=[B:]SIG[@SECONDS]",
                              "Signal the steps, or with B: the script, before the limit")
                          .from("SBATCH_SIGNAL"),
                      (it, job) -> job.setSignal(checked(it, SignalSpec::parse))),
                  sets(works("H,hold", "Wait until released"), (_, job) -> job.setHold(true)),
                  sets(
                      works("a,array=INDICES", "Run one task for each, such as 0-99:2%10")
                          .from("SBATCH_ARRAY_INX"),
                      (it, job) -> job.setArray(checked(it, ArraySpec::parse))),
                  sets(
                      works("d,dependency=LIST", "Wait for jobs, such as afterok:12:13"),
                      (it, job) -> job.setDependency(checked(it, DependencySpec::parse))),
                  sets(
                      works("kill-on-invalid-dep=yes|no", "Cancel it if that can never be met"),
                      (it, job) -> job.setKillOnInvalidDependency(OptionValues.isYes(it.value()))),
                  sets(
                      works("b,begin=TIME", "Start no sooner, such as 16:00 or now+1hour"),
                      (it, _) -> nonEmpty(it.value())),
                  sets(
                      works("deadline=TIME", "Start only if it can end by then"),
                      (it, _) -> nonEmpty(it.value())),
                  sets(
                      works("time-min=TIME", "Cut the limit to this at most, to start sooner"),
                      (it, job) -> job.setMinTime(OptionValues.leastTime(it.value()))),
                  sets(
                      works("q,qos=NAME", "The quality of service").from("SBATCH_QOS"),
                      (it, job) -> job.setQos(nonEmpty(it.value()))),
                  sets(
                      works("reservation=NAME", "Run within this reservation")
                          .from("SBATCH_RESERVATION"),
                      (it, job) -> job.setReservation(it.value())),
                  sets(
                      works("nice[=N]", "Points off its priority (100)"),
                      (it, job) -> job.setNice(OptionValues.nice(it.value()))),
                  sets(
                      works(
                              "C,constraint=FEATURES",
                              "What its nodes must have, such as a&(b|c) or [b*2&c*4]")
                          .from("SBATCH_CONSTRAINT"),
                      (it, job) -> size(job).setConstraint(it.value())),
                  sets(
                      works("w,nodelist=HOSTS", "Nodes that it must have"),
                      (it, job) -> size(job).setNodeList(OptionValues.hosts(it.value()))),
                  sets(
                      works("F,nodefile=FILE", "The same, read from a file"),
                      (it, job) ->
                          size(job)
                              .setNodeList(
                                  it.value().contains("/")
                                      ? it.value()
                                      : "./" + nonEmpty(it.value()))),
                  sets(
                      works("x,exclude=HOSTS", "Nodes that it must not have"),
                      (it, job) -> size(job).setExcludedNodes(OptionValues.hosts(it.value()))),
                  sets(
                      works("L,licenses=LIST", "Licences, such as matlab:2,ansys"),
                      (it, job) ->
                          size(job)
                              .clearLicences()
                              .putAllLicences(OptionValues.licences(it.value()))),
                  sets(
                      works("switches=N[@TIME]", "Wait this long for at most N leaf switches")
                          .from("SBATCH_REQ_SWITCH"),
                      (it, job) -> SwitchSpec.parse(it.value()).setOn(size(job))),
                  sets(
                      works(
                              "container-image=IMAGE",
                              "Run in this image: as pods, or through Apptainer")
                          .from("SBATCH_CONTAINER_IMAGE"),
                      (it, job) -> job.setContainerImage(OptionValues.image(it.value()))),
                  works("image=IMAGE", "The same as --container-image"),
                  works("M,clusters=NAMES", "allot or all; another name only warns")
                      .from("SLURM_CLUSTERS", "SBATCH_CLUSTERS"),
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
                  sets(
                      works(
                          "mail-type=EVENTS",
                          "Send mail on BEGIN, END, FAIL, REQUEUE, TIME_LIMIT or ALL"),
                      (it, job) ->
                          job.setMailType(checked(it, text -> MailEvent.parse(text, _ -> {})))),
                  sets(
                      works("mail-user=ADDRESS", "Send it here instead of to you"),
                      (it, job) -> job.setMailUser(it.value())),
                  forSteps(
                      works(
                              "hint=HINT",
                              "Bind tasks for compute_bound, memory_bound, multithread or nomultithread")
                          .from("SLURM_HINT", "SBATCH_HINT"),
                      "SLURM_HINT",
                      Hint::parse),
                  ignored("mem-bind=TYPE", NO_BINDING).from("SBATCH_MEM_BIND"),
                  forSteps(
                      works(
                              "gpu-bind=TYPE",
                              "Each task's GPUs: none, closest, single:N, per_task:N, map_gpu:LIST or mask_gpu:LIST")
                          .from("SBATCH_GPU_BIND"),
                      "SLURM_GPU_BIND",
                      BindSpec::ofGpus),
                  ignored("wait-all-nodes=0|1", "jobs start only on nodes that are ready")
                      .from("SBATCH_WAIT_ALL_NODES"),
                  ignored("gres-flags=FLAGS", NO_BINDING).from("SBATCH_GRES_FLAGS"),
                  forSteps(
                      works(
                              "m,distribution=ORDER",
                              "The order of tasks: block, cyclic, plane=N or arbitrary, then :block, :cyclic or :fcyclic for sockets")
                          .from("SBATCH_DISTRIBUTION"),
                      "SLURM_DISTRIBUTION",
                      text -> Distribution.parse(text, "1")),
                  ignored("ntasks-per-core=N", CPUS_ALIKE),
                  ignored("ntasks-per-socket=N", CPUS_ALIKE),
                  ignored("sockets-per-node=N", CPUS_ALIKE),
                  ignored("cores-per-socket=N", CPUS_ALIKE),
                  forSteps(
                      works("threads-per-core=N", "With 1, bind tasks to one thread of each core")
                          .from("SBATCH_THREADS_PER_CORE"),
                      "SLURM_THREADS_PER_CORE",
                      text -> Counts.parse(text, 1)),
                  ignored("B,extra-node-info=S[:C[:T]]", CPUS_ALIKE),
                  ignored("S,core-spec=N", NO_SPARES).from("SBATCH_CORE_SPEC"),
                  ignored("thread-spec=N", NO_SPARES).from("SBATCH_THREAD_SPEC"),
                  sets(
                      ignored("s,oversubscribe", NO_SHARING),
                      (_, job) -> size(job).setExclusive(false)),
                  ignored("share", NO_SHARING),
                  ignored("tmp=SIZE", "local disk is not counted"),
                  ignored("contiguous", "nodes are chosen by the cluster's topology"),
                  ignored("prefer=FEATURES", "only --constraint chooses nodes by feature"),
                  ignored("priority=N", "the site's policy sets priority, and --nice lowers it"),
                  ignored("k,no-kill[=off]", "a job that loses a node is ended or requeued")
                      .from("SBATCH_NO_KILL"),
                  ignored("cpu-freq=SPEED", NO_CLOCKS),
                  ignored("gpu-freq=SPEED", NO_CLOCKS).from("SBATCH_GPU_FREQ"),
                  ignored("power=FLAGS", NO_CLOCKS).from("SBATCH_POWER"),
                  ignored("ear=on|off", NO_CLOCKS),
                  ignored("profile=KINDS", NO_SAMPLING).from("SBATCH_PROFILE"),
                  ignored("acctg-freq=RATES", NO_SAMPLING).from("SBATCH_ACCTG_FREQ"),
                  ignored("delay-boot=TIME", "nodes are not rebooted for jobs")
                      .from("SBATCH_DELAY_BOOT"),
                  ignored("network=TYPE", "jobs do not set up the network").from("SBATCH_NETWORK"),
                  ignored("mcs-label=LABEL", "nodes are not kept apart by label"),
                  ignored("volume=MOUNT", "a partition's pod template sets the mounts"),
                  ignored("module=NAMES", "a partition's pod template sets the mounts"),
                  ignored("quotatype=TYPE", "the account and the QOS set a job's limits"),
                  ignored("tres-bind=LIST", NO_BINDING).from("SBATCH_TRES_BIND"),
                  ignored("consolidate-segments", SEGMENTS),
                  ignored("spread-segments", SEGMENTS),
                  ignored(
                      "oom-kill-step[=0|1]", "only the process that is out of memory is killed"),
                  ignored("stepmgr", "a job's first node always manages its steps"),
                  ignored("v,verbose", "there is nothing more to print").from("SBATCH_DEBUG")))
          .plus(
              List.of(
                  Option.unsupported("batch=X").getFirst().from("SBATCH_BATCH"),
                  Option.unsupported("container=X").getFirst().from("SBATCH_CONTAINER")))
          .plus(Option.unsupported(UNSUPPORTED))
          .reading(
              Variable.works("SBATCH_WAIT4SWITCH", "The part of --switches after the @"),
              Variable.works("SLURM_EXIT_ERROR", "The exit status if the job is not queued"),
              Variable.works("SLURM_UMASK", "The job's umask, in place of yours"),
              Variable.ignored(
                  "SLURM_STEP_KILLED_MSG_NODE_ID",
                  "the line about a kill is written on every node"),
              Variable.DEBUG_FLAGS);

  private static final OptionTable WITH_SWITCH_WAIT = TABLE.plus(List.of(SWITCH_WAIT));

  private SbatchOptions() {}

  /**
   * Checks an option's value, and sets whatever follows from that option alone. {@link
   * SizeResolver} and {@link MergedOptions} set what follows from several.
   */
  static void read(GivenOption given, SubmitJobRequest.Builder job) {
    SETTERS
        .getOrDefault(mainName(given.name()), (it, _) -> IgnoredOptionChecks.check(it))
        .accept(given, job);
  }

  private static Option sets(Option option, Setter setter) {
    SETTERS.put(option.name(), setter);
    return option;
  }

  /** An option that the job's steps obey, which learn of it through a variable. */
  private static Option forSteps(Option option, String variable, Consumer<String> parser) {
    return sets(option, (it, job) -> job.putEnvironment(variable, checked(it, parser)));
  }

  private static ResourceRequest.Builder size(SubmitJobRequest.Builder job) {
    return job.getResourcesBuilder();
  }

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
    return WITH_SWITCH_WAIT.ofVariables(environment);
  }
}
