package dev.allot.slurm.steps;

import static dev.allot.slurm.options.Option.ignored;
import static dev.allot.slurm.options.Option.works;

import dev.allot.slurm.options.Option;
import dev.allot.slurm.options.OptionTable;
import dev.allot.slurm.options.Word;
import dev.allot.slurm.sbatch.SbatchOptions;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** The options of srun and salloc. Both ask for an allocation as sbatch does. */
public final class SrunOptions {
  /** Those of sbatch that describe only an allocation. */
  public static final Set<String> JOB_ONLY =
      names(
          """
          signal mail-type mail-user
          partition account comment time mem mem-per-cpu gres gpus gpus-per-node hold dependency
          begin deadline time-min qos reservation nice constraint licenses switches
          """);

  /** Those that describe an allocation or a step. */
  public static final Set<String> SHARED =
      names(
          """
          nodes ntasks ntasks-per-node tasks-per-node cpus-per-task gpus-per-task exclusive
          nodelist exclude job-name
          """);

  private static final Set<String> GENERAL =
      names("chdir quiet help usage version hint mem-bind gpu-bind wckey verbose");

  private static final String UNSUPPORTED =
      """
      acctg-freq=X bb=X bbf=X M,clusters=X container=X contiguous S,core-spec=N cores-per-socket=N
      cpu-freq=X cpus-per-gpu=N delay-boot=X B,extra-node-info=X gid=X gpu-freq=X gpus-per-socket=N
      gres-flags=X I,immediate[=X] k,no-kill[=X] mcs-label=X mem-per-gpu=SIZE mincpus=N network=X
      F,nodefile=X ntasks-per-core=N ntasks-per-gpu=N ntasks-per-socket=N s,oversubscribe power=X
      prefer=X priority=X profile=X reboot sockets-per-node=N spread-job thread-spec=N
      threads-per-core=N tmp=SIZE uid=X use-min-nodes x11[=X]
      """;

  private static final OptionTable COMMON =
      new OptionTable(
              SbatchOptions.TABLE.options().stream()
                  .filter(
                      option ->
                          Stream.of(JOB_ONLY, SHARED, GENERAL)
                              .anyMatch(group -> group.contains(option.name())))
                  .toList())
          .plus(Option.unsupported(UNSUPPORTED));

  public static final OptionTable SALLOC =
      COMMON.plus(
          Option.unsupported(
              "bell no-bell no-shell K,kill-command[=X] m,distribution=X O,overcommit"));

  public static final OptionTable SRUN =
      COMMON
          .plus(
              List.of(
                  works("m,distribution=ORDER", "block or cyclic"),
                  works("overlap", "Share CPUs with other steps in place of waiting"),
                  works("O,overcommit", "Allow more tasks than CPUs in a step"),
                  works("exact", "Tell tasks only of the CPUs that they hold"),
                  works("l,label", "Begin each line with its task's number"),
                  works("u,unbuffered", "Pass output on without waiting for whole lines"),
                  works("o,output=PATTERN", "The output file; %t gives each task its own"),
                  works("e,error=PATTERN", "The error file (with the output)"),
                  works("i,input=WHAT", "all, none, a task's number or a file's pattern"),
                  works("open-mode=MODE", "append or truncate"),
                  works("export=LIST", "ALL, NONE, or NAME[=VALUE],..."),
                  works("K,kill-on-bad-exit[=0|1]", "End the step when a task fails"),
                  works("mpi=TYPE", "pmi2 (PMI-1 and PMI-2, the default), none or list"),
                  works("pty", "Give task 0 a terminal"),
                  works("cpu-bind=none", "Tasks share the job's CPUs; other values only warn"),
                  ignored("W,wait=SECONDS", "use --kill-on-bad-exit")))
          .plus(
              Option.unsupported(
                  """
                  bcast[=X] X,disable-status epilog=X het-group=X jobid=X multi-prog Z,no-allocate
                  E,preserve-env prolog=X propagate[=X] r,relative=N resv-ports[=X] task-epilog=X
                  task-prolog=X test-only T,threads=N
                  """));

  private SrunOptions() {}

  /** What srun's variables stand for, as options to put before the command line's. */
  public static List<Word> ofSrunVariables(Map<String, String> environment) {
    List<Word> words = new ArrayList<>();
    if (!environment.containsKey("SLURM_JOB_ID")) {
      words.addAll(ofJobVariables("SLURM_", environment));
    }
    add(words, environment, "SRUN_CPUS_PER_TASK", "--cpus-per-task=");
    add(words, environment, "SLURM_KILL_BAD_EXIT", "--kill-on-bad-exit=");
    if (!environment.getOrDefault("SLURM_LABELIO", "0").equals("0")) {
      words.add(new Word("--label", "SLURM_LABELIO"));
    }
    return words;
  }

  /** The same for the variables with a prefix that describe a new job. */
  public static List<Word> ofJobVariables(String prefix, Map<String, String> environment) {
    List<Word> words = new ArrayList<>();
    for (String option : List.of("account", "partition", "qos", "reservation", "constraint")) {
      add(words, environment, prefix + option.toUpperCase(Locale.ROOT), "--" + option + "=");
    }
    add(words, environment, prefix + "TIMELIMIT", "--time=");
    return words;
  }

  private static void add(
      List<Word> words, Map<String, String> environment, String variable, String option) {
    String value = environment.getOrDefault(variable, "");
    if (!value.isEmpty()) {
      words.add(new Word(option + value, variable));
    }
  }

  private static Set<String> names(String text) {
    return Set.of(text.strip().split("\\s+", -1));
  }
}
