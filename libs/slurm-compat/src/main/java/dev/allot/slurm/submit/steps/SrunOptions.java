package dev.allot.slurm.submit.steps;

import static dev.allot.slurm.options.Option.ignored;
import static dev.allot.slurm.options.Option.works;

import dev.allot.slurm.options.Argument;
import dev.allot.slurm.options.Option;
import dev.allot.slurm.options.OptionTable;
import dev.allot.slurm.submit.sbatch.SbatchOptions;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Defines the options of srun and salloc. Those that ask for an allocation are sbatch's. */
public final class SrunOptions {
  /** The options of sbatch that apply to an allocation but not to a step. */
  public static final Set<String> JOB_ONLY =
      names(
          """
          signal mail-type mail-user
          partition account comment time mem mem-per-cpu gres gpus gpus-per-node hold dependency
          begin deadline time-min qos reservation nice constraint licenses switches
          mem-per-gpu cpus-per-gpu mincpus ntasks-per-gpu gpus-per-socket nodefile spread-job use-min-nodes segment wckey extra
          """);

  /** The options that apply to both an allocation and a step. */
  public static final Set<String> SHARED =
      names(
          """
          nodes ntasks ntasks-per-node tasks-per-node cpus-per-task gpus-per-task exclusive
          nodelist exclude job-name overcommit clusters tres-per-task
          """);

  private static final Set<String> GENERAL = names("chdir quiet help usage version");

  /** Those that only warn in sbatch, and that srun and salloc lack or define for themselves. */
  private static final Set<String> NOT_COMMON = names("distribution wait-all-nodes share");

  private static final OptionTable COMMON =
      new OptionTable(
              SbatchOptions.TABLE.options().stream()
                  .filter(
                      option ->
                          option.support() == Option.Support.IGNORED
                              ? !NOT_COMMON.contains(option.name())
                              : Stream.of(JOB_ONLY, SHARED, GENERAL)
                                  .anyMatch(group -> group.contains(option.name())))
                  .toList())
          .plus(
              List.of(
                  works("I,immediate[=SECONDS]", "Give up if the job has not started by then (1)")))
          .plus(Option.unsupported("bb=X bbf=X container=X gid=X reboot uid=X x11[=X]"));

  public static final OptionTable SALLOC =
      COMMON
          .plus(
              List.of(
                  ignored("m,distribution=ORDER", "only srun orders tasks, so give it there"),
                  ignored("wait-all-nodes=0|1", "jobs start only on nodes that are ready"),
                  ignored("propagate[=LIMITS]", "only srun starts tasks, so give it there"),
                  ignored("bell", "there is no bell"),
                  ignored("no-bell", "there is no bell")))
          .plus(Option.unsupported("no-shell K,kill-command[=X]"));

  public static final OptionTable SRUN =
      COMMON
          .plus(
              List.of(
                  works("m,distribution=ORDER", "block or cyclic"),
                  works("overlap", "Share CPUs with other steps in place of waiting"),
                  works("exact", "Tell tasks only of the CPUs that they hold"),
                  works("l,label", "Begin each line with its task's number"),
                  works("u,unbuffered", "Pass output on without waiting for whole lines"),
                  works("o,output=PATTERN", "The output file; %t gives each task its own"),
                  works("e,error=PATTERN", "The error file (with the output)"),
                  works("i,input=WHAT", "all, none, a task's number or a file's pattern"),
                  works("open-mode=MODE", "append or truncate"),
                  works("export=LIST", "ALL, NONE, or NAME[=VALUE],..."),
                  works(
                      "propagate[=LIMITS]",
                      "Which of your ulimits go along: ALL, NONE or NOFILE,STACK,..."),
                  works("K,kill-on-bad-exit[=0|1]", "End the step when a task fails"),
                  works("mpi=TYPE", "pmi2 (PMI-1 and PMI-2, the default), none or list"),
                  works("pty", "Give task 0 a terminal"),
                  works("cpu-bind=none", "Tasks share the job's CPUs; other values only warn"),
                  ignored("W,wait=SECONDS", "use --kill-on-bad-exit")))
          .plus(
              Option.unsupported(
                  """
                  bcast[=X] X,disable-status epilog=X het-group=X jobid=X multi-prog Z,no-allocate
                  E,preserve-env prolog=X r,relative=N resv-ports[=X] task-epilog=X
                  task-prolog=X test-only T,threads=N
                  """));

  private SrunOptions() {}

  /** What srun's variables stand for, as options to put before the command line's. */
  public static List<Argument> ofSrunVariables(Map<String, String> environment) {
    List<Argument> words = new ArrayList<>();
    if (!environment.containsKey("SLURM_JOB_ID")) {
      words.addAll(ofJobVariables("SLURM_", environment));
    }
    add(words, environment, "SRUN_CPUS_PER_TASK", "--cpus-per-task=");
    add(words, environment, "SLURM_KILL_BAD_EXIT", "--kill-on-bad-exit=");
    if (environment.getOrDefault("SLURM_OVERCOMMIT", "").equals("1")) {
      words.add(new Argument("--overcommit", "SLURM_OVERCOMMIT"));
    }
    if (!environment.getOrDefault("SLURM_LABELIO", "0").equals("0")) {
      words.add(new Argument("--label", "SLURM_LABELIO"));
    }
    return words;
  }

  /** The same for the variables with a prefix that describe a new job. */
  public static List<Argument> ofJobVariables(String prefix, Map<String, String> environment) {
    List<Argument> words = new ArrayList<>();
    for (String option : List.of("account", "partition", "qos", "reservation", "constraint")) {
      add(words, environment, prefix + option.toUpperCase(Locale.ROOT), "--" + option + "=");
    }
    add(words, environment, prefix + "TIMELIMIT", "--time=");
    return words;
  }

  private static void add(
      List<Argument> words, Map<String, String> environment, String variable, String option) {
    String value = environment.getOrDefault(variable, "");
    if (!value.isEmpty()) {
      words.add(new Argument(option + value, variable));
    }
  }

  private static Set<String> names(String text) {
    return Set.of(text.strip().split("\\s+", -1));
  }
}
