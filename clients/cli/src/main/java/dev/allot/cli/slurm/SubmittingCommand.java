package dev.allot.cli.slurm;

import dev.allot.cli.shell.CommandException;
import dev.allot.cli.shell.Shell;
import dev.allot.slurm.RefusalException;
import dev.allot.slurm.SyntaxException;
import dev.allot.slurm.options.Argument;
import dev.allot.slurm.options.Arguments;
import dev.allot.slurm.options.OptionTable;
import dev.allot.slurm.submit.sbatch.TresPerTask;
import java.util.List;
import java.util.stream.Stream;

/** The base of sbatch, srun and salloc. Their options end at the first operand. */
abstract sealed class SubmittingCommand extends SlurmCommand
    permits SbatchCommand, SrunCommand, SallocCommand {
  private static final int BAD_OPTION = 255;

  /** The arguments as they were typed, which the job records. */
  List<Argument> line = List.of();

  SubmittingCommand(Shell shell, OptionTable table, String usage, String examples) {
    super(shell, table, usage, examples);
  }

  /** The options that environment variables stand for. Those that are typed override them. */
  List<Argument> optionsOfVariables() {
    return List.of();
  }

  @Override
  final Arguments parse(List<Argument> words) {
    line = words;
    Arguments parsed =
        table().parseLeading(Stream.concat(optionsOfVariables().stream(), words.stream()).toList());
    return new Arguments(TresPerTask.expand(parsed.options()), parsed.operands());
  }

  @Override
  final int exitStatus(SyntaxException failure) {
    return failure instanceof RefusalException ? failureStatus() : BAD_OPTION;
  }

  @Override
  final int failureStatus() {
    String chosen = shell.environment().getOrDefault("SLURM_EXIT_ERROR", "");
    return chosen.matches("[1-9]\\d{0,2}")
        ? Math.min(BAD_OPTION, Integer.parseInt(chosen))
        : CommandException.FAILED;
  }
}
