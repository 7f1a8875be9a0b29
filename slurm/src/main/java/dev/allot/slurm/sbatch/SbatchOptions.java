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
  private static final String NO_MAIL = "no mail is sent";
  private static final String NO_BINDING = "tasks are not bound to hardware";

  private static final String UNSUPPORTED =
      """
      a,array=LIST acctg-freq=X batch=X bb=X bbf=X cluster=X M,clusters=X cluster-constraint=X
      C,constraint=X container=X context=X contiguous S,core-spec=N cores-per-socket=N cpu-freq=X
      cpus-per-gpu=N deadline=X delay-boot=X d,dependency=X m,distribution=X x,exclude=HOSTS
      export-file=X B,extra-node-info=X get-user-env[=X] gid=X gpu-freq=X gpus-per-socket=N
      gres-flags=X i,input=X kill-on-invalid-dep=X L,licenses=X mcs-label=X mem-per-gpu=SIZE
      mincpus=N network=X nice[=N] k,no-kill[=X] F,nodefile=X w,nodelist=HOSTS ntasks-per-core=N
      ntasks-per-gpu=N ntasks-per-socket=N ntasks-per-tres=N O,overcommit s,oversubscribe power=X
      prefer=X priority=X profile=X propagate[=X] q,qos=X reboot reservation=X signal=X
      sockets-per-node=N spread-job switches=X test-only thread-spec=N threads-per-core=N
      time-min=TIME tmp=SIZE uid=X use-min-nodes
      """;

  /** The variables of unsupported options, which are refused as the options are. */
  private static final Map<String, String> UNSUPPORTED_VARIABLES =
      Map.of(
          "array",
          "SBATCH_ARRAY_INX",
          "clusters",
          "SBATCH_CLUSTERS",
          "constraint",
          "SBATCH_CONSTRAINT",
          "cpus-per-gpu",
          "SBATCH_CPUS_PER_GPU",
          "distribution",
          "SBATCH_DISTRIBUTION",
          "input",
          "SBATCH_INPUT",
          "mem-per-gpu",
          "SBATCH_MEM_PER_GPU",
          "qos",
          "SBATCH_QOS",
          "reservation",
          "SBATCH_RESERVATION",
          "signal",
          "SBATCH_SIGNAL");

  public static final OptionTable TABLE =
      new OptionTable(
              List.of(
                  works("J,job-name=NAME", "The job's name").from("SBATCH_JOB_NAME"),
                  works("p,partition=NAME", "The partition to run in").from("SBATCH_PARTITION"),
                  works("A,account=NAME", "The account to charge").from("SBATCH_ACCOUNT"),
                  works("comment=TEXT", "A note kept with the job"),
                  works("t,time=TIME", "The limit: MINUTES, HH:MM:SS or DAYS-HH:MM")
                      .from("SBATCH_TIMELIMIT"),
                  works("N,nodes=N", "The number of nodes (not a range)"),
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
                  works("H,hold", "Wait until released"),
                  works("b,begin=now", "Start as soon as possible (no other time)"),
                  works("wrap=COMMAND", "Run a shell command in place of a script"),
                  works("W,wait", "Wait for the job and exit with its status").from("SBATCH_WAIT"),
                  works("parsable", "Print only the job's id"),
                  works("Q,quiet", "Print only errors and warnings"),
                  works("ignore-pbs", "Do not warn about #PBS, #MSUB and #BSUB lines")
                      .from("SBATCH_IGNORE_PBS"),
                  works("h,help", "Show this help"),
                  works("usage", "The same as --help"),
                  works("V,version", "Show the version"),
                  ignored("mail-type=EVENTS", NO_MAIL),
                  ignored("mail-user=ADDRESS", NO_MAIL),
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
    for (Option option : TABLE.options()) {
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
