package dev.allot.slurm.submit.steps;

import dev.allot.slurm.RefusalException;
import dev.allot.slurm.SyntaxException;
import dev.allot.slurm.launch.FilePattern;
import dev.allot.slurm.launch.RawText;
import dev.allot.slurm.launch.ResourceLimit;
import dev.allot.slurm.options.Argument;
import dev.allot.slurm.options.Arguments;
import dev.allot.slurm.submit.sbatch.ExportOption;
import dev.allot.slurm.values.Counts;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Stream;

/**
 * The options of srun that say how tasks run, as opposed to where.
 *
 * @param input "all", "none", a rank or a file's pattern
 * @param output a file's pattern, or empty for srun's own
 * @param errors likewise
 * @param gpusPerTask 0 if not given
 * @param propagate the list of resource limits, if one is given
 */
public record StepOptions(
    String name,
    List<String> command,
    String input,
    String output,
    String errors,
    boolean append,
    boolean label,
    boolean unbuffered,
    boolean killOnBadExit,
    boolean pmi,
    boolean terminal,
    int gpusPerTask,
    ExportOption export,
    Optional<String> propagate) {

  public static StepOptions of(Arguments arguments, Map<String, String> environment) {
    if (arguments.operands().isEmpty()) {
      throw new RefusalException("No command given to execute; name it after the options");
    }
    boolean terminal = arguments.has("pty");
    if (terminal && Stream.of("input", "output", "error", "label").anyMatch(arguments::has)) {
      throw new RefusalException("--pty cannot go with --input, --output, --error or --label");
    }
    String output = arguments.last("output").orElse("");
    String errors = arguments.last("error").orElse(output);
    boolean label = arguments.has("label");
    if (label && (FilePattern.variesByTask(output) || FilePattern.variesByTask(errors))) {
      throw new RefusalException("--label cannot go with a file for each task or node; remove one");
    }
    String program = arguments.operands().getFirst().text();
    // A shell is no rank, and an mpirun typed into it would be misled by a rank's variables.
    String mpi = terminal ? "none" : "pmi2";
    return new StepOptions(
        RawText.shown(
            arguments.last("job-name").orElse(program.substring(program.lastIndexOf('/') + 1))),
        arguments.operands().stream().map(Argument::text).toList(),
        arguments.last("input").orElse("all"),
        output,
        errors,
        StepRequest.value(arguments, text -> choose(text, "append", "truncate"), "open-mode")
            .orElse(false),
        label,
        terminal || arguments.has("unbuffered"),
        StepRequest.value(
                arguments, text -> text.isEmpty() || choose(text, "1", "0"), "kill-on-bad-exit")
            .orElse(false),
        pmi(arguments.last("mpi").orElse(environment.getOrDefault("SLURM_MPI_TYPE", mpi))),
        terminal,
        StepRequest.value(
                arguments,
                text -> Counts.parse(text.substring(text.indexOf(':') + 1), 1),
                "gpus-per-task")
            .orElse(0),
        ExportOption.parse(
            arguments.last("export").orElse(environment.getOrDefault("SLURM_EXPORT_ENV", "ALL"))),
        StepRequest.value(
            arguments,
            list -> {
              ResourceLimit.parse(list);
              return list;
            },
            "propagate"));
  }

  /** The rank that alone gets srun's input, if one is named. */
  public OptionalInt inputRank() {
    return input.matches("\\d{1,9}")
        ? OptionalInt.of(Integer.parseInt(input))
        : OptionalInt.empty();
  }

  private static boolean choose(String text, String yes, String no) {
    if (!text.equalsIgnoreCase(yes) && !text.equalsIgnoreCase(no)) {
      throw new SyntaxException("write " + yes + " or " + no);
    }
    return text.equalsIgnoreCase(yes);
  }

  private static boolean pmi(String type) {
    return switch (type.toLowerCase(Locale.ROOT)) {
      case "pmi2" -> true;
      case "none" -> false;
      default ->
          throw new RefusalException(
              "the MPI type %s is not supported; leave out --mpi and SLURM_MPI_TYPE, since MPICH and Open MPI 4 start under plain srun, or start the program with mpirun"
                  .formatted(SyntaxException.quote(type)));
    };
  }
}
