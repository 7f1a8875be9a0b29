package dev.allot.slurm.sbatch;

import static dev.allot.slurm.options.Option.ignored;
import static dev.allot.slurm.options.Option.works;

import dev.allot.slurm.options.Given;
import dev.allot.slurm.options.Option;
import dev.allot.slurm.options.OptionTable;
import dev.allot.slurm.options.Word;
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

  private static final String UNSUPPORTED =
      """
      acctg-freq=X batch=X bb=X bbf=X cluster=X M,clusters=X cluster-constraint=X container=X
      context=X contiguous S,core-spec=N cores-per-socket=N cpu-freq=X cpus-per-gpu=N delay-boot=X
      m,distribution=X export-file=X B,extra-node-info=X get-user-env[=X] gid=X gpu-freq=X
      gpus-per-socket=N gres-flags=X i,input=X mcs-label=X mem-per-gpu=SIZE mincpus=N network=X
      k,no-kill[=X] F,nodefile=X ntasks-per-core=N ntasks-per-gpu=N ntasks-per-socket=N
      ntasks-per-tres=N O,overcommit s,oversubscribe power=X prefer=X priority=X profile=X
      propagate[=X] reboot sockets-per-node=N spread-job thread-spec=N threads-per-core=N
      tmp=SIZE uid=X use-min-nodes
      """;

  /** The variables of unsupported options, which are refused as the options are. */
  private static final Map<String, String> UNSUPPORTED_VARIABLES =
      Map.of(
          "clusters",
          "SBATCH_CLUSTERS",
          "cpus-per-gpu",
          "SBATCH_CPUS_PER_GPU",
          "distribution",
          "SBATCH_DISTRIBUTION",
          "input",
          "SBATCH_INPUT",
          "mem-per-gpu",
          "SBATCH_MEM_PER_GPU");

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
                  works("gres=gpu[:TYPE][:N]", "GPUs on each node").from("SBATCH_GRES"),
                  works("G,gpus=[TYPE:]N", "GPUs for the whole job").from("SBATCH_GPUS"),
                  works("gpus-per-node=[TYPE:]N", "GPUs on each node").from("SBATCH_GPUS_PER_NODE"),
                  works("gpus-per-task=[TYPE:]N", "GPUs for each task")
                      .from("SBATCH_GPUS_PER_TASK"),
                  works("exclusive[=exclusive]", "Take whole nodes").from("SBATCH_EXCLUSIVE"),
                  works("o,output=PATTERN", "The output file (slurm-%j.out)").from("SBATCH_OUTPUT"),
                  works("e,error=PATTERN", "The error file (with the output)").from("SBATCH_ERROR"),
                  works("open-mode=MODE", "append or truncate").from("SBATCH_OPEN_MODE"),
                  works("D,chdir=DIR", "The working directory"),
                  works("export=LIST", "ALL, NONE, or NAME[=VALUE],...").from("SBATCH_EXPORT"),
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
                  works("x,exclude=HOSTS", "Nodes that it must not have"),
                  works("L,licenses=LIST", "Licences, such as matlab:2,ansys"),
                  works("switches=N[@TIME]", "Wait this long for at most N leaf switches")
                      .from("SBATCH_REQ_SWITCH"),
                  works("container-image=IMAGE", "Run as pods of this image")
                      .from("SBATCH_CONTAINER_IMAGE"),
                  works("test-only", "Say when and where it would start; queue nothing"),
                  works("wrap=COMMAND", "Run a shell command in place of a script"),
                  works("W,wait", "Wait for the job and exit with its status").from("SBATCH_WAIT"),
                  works("parsable", "Print only the job's id"),
                  works("Q,quiet", "Print only errors and warnings"),
                  works("ignore-pbs", "Do not warn about #PBS, #MSUB and #BSUB lines")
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
                  ignored("wckey=KEY", "usage is kept by user and account"),
                  ignored("v,verbose", "there is nothing more to print")))
          .plus(
              Option.unsupported(UNSUPPORTED).stream()
                  .map(option -> option.from(UNSUPPORTED_VARIABLES.getOrDefault(option.name(), "")))
                  .toList());

  private SbatchOptions() {}

  /** The options that SBATCH_* variables stand for. */
  static List<Given> fromEnvironment(Map<String, String> environment) {
    List<Given> given = new ArrayList<>();
    for (Option option : TABLE.plus(List.of(SWITCH_WAIT)).options()) {
      String value = option.variable().isEmpty() ? null : environment.get(option.variable());
      if (value != null
          && (option.value() != Option.Value.NONE
              || !Set.of("0", "no", "false").contains(value.toLowerCase(Locale.ROOT)))) {
        given.add(new Given(option, new Word(value, option.variable())));
      }
    }
    return given;
  }
}
