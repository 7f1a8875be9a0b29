package dev.allot.slurm.submit.steps;

import dev.allot.slurm.RefusalException;
import dev.allot.slurm.SyntaxException;
import dev.allot.slurm.launch.FilePattern;
import dev.allot.slurm.launch.RawText;
import dev.allot.slurm.launch.ResourceLimit;
import dev.allot.slurm.options.Argument;
import dev.allot.slurm.options.Arguments;
import dev.allot.slurm.submit.sbatch.ExportOption;
import dev.allot.slurm.values.BindSpec;
import dev.allot.slurm.values.Counts;
import dev.allot.slurm.values.Hint;
import dev.allot.slurm.values.TimeSpans;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * The options of srun that say how tasks run, as opposed to where.
 *
 * @param propagate the list of resource limits, if one is given
 * @param limit zero for none
 * @param image empty to run on the node itself
 * @param preservesCounts whether tasks keep the job's counts of tasks and nodes in their variables
 */
public record StepOptions(
    String name,
    List<String> command,
    Optional<MultiProgram> programs,
    Streams streams,
    Binding binding,
    Mpi mpi,
    Duration limit,
    ExportOption export,
    Optional<String> propagate,
    Optional<String> taskProlog,
    Optional<String> taskEpilog,
    String image,
    boolean preservesCounts) {
  /** What tasks are offered for finding each other. */
  public enum Mpi {
    ALL,
    PMI2,
    PMIX,
    NONE
  }

  /**
   * Where the tasks read and write.
   *
   * @param input "all", "none", a rank or a file's pattern
   * @param output a file's pattern, or empty for srun's own
   * @param errors likewise
   */
  public record Streams(
      String input,
      String output,
      String errors,
      boolean append,
      boolean label,
      boolean unbuffered,
      boolean terminal) {
    /** The rank that alone gets srun's input, if one is named. */
    public OptionalInt inputRank() {
      return input.matches("\\d{1,9}")
          ? OptionalInt.of(Integer.parseInt(input))
          : OptionalInt.empty();
    }

    /** Whether a task reads srun's own input. */
    public boolean reachesTask(int rank) {
      return terminal ? rank == 0 : input.equalsIgnoreCase("all") || inputRank().orElse(-1) == rank;
    }
  }

  /**
   * How tasks are bound.
   *
   * @param oneThread whether they use only one thread of each core
   */
  public record Binding(BindSpec cpus, BindSpec gpus, boolean oneThread) {}

  /** Reads the options. The function gives the text of the file of --multi-prog. */
  public static StepOptions of(Arguments arguments, UnaryOperator<String> files) {
    List<String> command = arguments.operands().stream().map(Argument::text).toList();
    if (command.isEmpty()) {
      throw new RefusalException("No command given to execute; name it after the options");
    }
    String program = command.getFirst();
    Streams streams = streams(arguments);
    // A lone shell is no rank, and an mpirun typed into it would be misled by a rank's variables.
    Mpi usual =
        streams.terminal() && arguments.last("ntasks").orElse("1").equals("1") ? Mpi.NONE : Mpi.ALL;
    return new StepOptions(
        RawText.shown(
            arguments.last("job-name").orElse(program.substring(program.lastIndexOf('/') + 1))),
        command,
        arguments
            .last("multi-prog")
            .map(
                _ ->
                    new MultiProgram(
                        program, files.apply(program), command.subList(1, command.size()))),
        streams,
        binding(arguments),
        arguments.value(StepOptions::mpi, "mpi").orElse(usual),
        arguments.value(TimeSpans::parseLimit, "time").orElse(Duration.ZERO),
        ExportOption.parse(arguments.last("export").orElse("ALL")),
        arguments.value(
            list -> {
              ResourceLimit.parse(list);
              return list;
            },
            "propagate"),
        program(arguments, "task-prolog"),
        program(arguments, "task-epilog"),
        arguments.last("container-image").orElse(""),
        arguments.has("preserve-env"));
  }

  /** For a step whose limit is its job's. */
  public StepOptions withoutLimit() {
    return new StepOptions(
        name,
        command,
        programs,
        streams,
        binding,
        mpi,
        Duration.ZERO,
        export,
        propagate,
        taskProlog,
        taskEpilog,
        image,
        preservesCounts);
  }

  /** The program that an option names, unless that is "none". */
  public static Optional<String> program(Arguments arguments, String option) {
    return arguments.last(option).filter(name -> !name.equalsIgnoreCase("none"));
  }

  /** Reads a value that is one of two words. */
  public static boolean choose(String text, String yes, String no) {
    if (!text.equalsIgnoreCase(yes) && !text.equalsIgnoreCase(no)) {
      throw new SyntaxException("write " + yes + " or " + no);
    }
    return text.equalsIgnoreCase(yes);
  }

  private static Streams streams(Arguments arguments) {
    boolean terminal = arguments.has("pty");
    if (terminal && Stream.of("input", "output", "error", "label").anyMatch(arguments::has)) {
      throw new RefusalException("--pty cannot go with --input, --output, --error or --label");
    }
    String output = arguments.last("output").orElse("").replaceFirst("(?i)^(all|-)$", "");
    String errors = arguments.last("error").orElse(output).replaceFirst("(?i)^(all|-)$", "");
    boolean label = arguments.has("label");
    if (label && (FilePattern.variesByTask(output) || FilePattern.variesByTask(errors))) {
      throw new RefusalException("--label cannot go with a file for each task or node; remove one");
    }
    return new Streams(
        arguments.last("input").orElse("all").replaceFirst("^-$", "all"),
        output,
        errors,
        arguments
            .value(
                text ->
                    choose(
                        text.replaceFirst("(?i)^a$", "append").replaceFirst("(?i)^t$", "truncate"),
                        "append",
                        "truncate"),
                "open-mode")
            .orElse(false),
        label,
        terminal || arguments.has("unbuffered"),
        terminal);
  }

  static Binding binding(Arguments arguments) {
    Set<Hint> hints = arguments.value(Hint::parse, "hint").orElse(Set.of());
    BindSpec cpus =
        arguments.value(BindSpec::ofCpus, "cpu-bind", "cpu_bind").orElse(BindSpec.UNSET);
    boolean oneThread =
        hints.contains(Hint.NOMULTITHREAD)
            || hints.contains(Hint.MEMORY_BOUND)
            || arguments.value(text -> Counts.parse(text, 1), "threads-per-core").orElse(0) == 1;
    if (cpus.type().isEmpty() && (oneThread || !hints.isEmpty())) {
      cpus =
          new BindSpec(
              hints.contains(Hint.COMPUTE_BOUND) && !oneThread ? "cores" : "threads",
              List.of(),
              0,
              cpus.verbose(),
              "");
    }
    return new Binding(
        cpus, arguments.value(BindSpec::ofGpus, "gpu-bind").orElse(BindSpec.UNSET), oneThread);
  }

  private static Mpi mpi(String type) {
    return switch (type.toLowerCase(Locale.ROOT).replaceFirst("^pmix_v\\d+$", "pmix")) {
      case "pmi2" -> Mpi.PMI2;
      case "pmix" -> Mpi.PMIX;
      case "none" -> Mpi.NONE;
      default ->
          throw new RefusalException(
              "the MPI type %s is not supported; leave it out, since MPICH and Open MPI start under plain srun"
                  .formatted(SyntaxException.quote(type)));
    };
  }
}
