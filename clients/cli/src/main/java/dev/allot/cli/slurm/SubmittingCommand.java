package dev.allot.cli.slurm;

import dev.allot.api.v1.Job;
import dev.allot.cli.shell.CommandException;
import dev.allot.cli.shell.Shell;
import dev.allot.cli.submit.JobRejection;
import dev.allot.cli.submit.JobSubmitter;
import dev.allot.client.ApiException;
import dev.allot.client.JobsClient;
import dev.allot.slurm.Printable;
import dev.allot.slurm.RefusalException;
import dev.allot.slurm.SyntaxException;
import dev.allot.slurm.options.Argument;
import dev.allot.slurm.options.Arguments;
import dev.allot.slurm.options.Components;
import dev.allot.slurm.options.OptionTable;
import dev.allot.slurm.submit.sbatch.TresPerTask;
import java.util.List;
import java.util.Set;

/** The base of sbatch, srun and salloc. Their options end at the first operand. */
abstract sealed class SubmittingCommand extends SlurmCommand
    permits SbatchCommand, SrunCommand, SallocCommand {
  private static final int BAD_OPTION = 255;

  /** The arguments as they were typed, which the job records. */
  List<Argument> line = List.of();

  /** Those of each component. An ordinary job has one. */
  List<Arguments> components = List.of();

  SubmittingCommand(Shell shell, OptionTable table, String usage, String examples) {
    super(shell, table, usage, examples);
  }

  /** Splits a command line into the components of a heterogeneous job. */
  List<Arguments> split(List<Argument> words) {
    return Components.ofOptions(table(), words, Set.of(":"));
  }

  @Override
  final Arguments parse(List<Argument> words) {
    line = words;
    components =
        split(words).stream()
            .map(one -> new Arguments(TresPerTask.expand(one.options()), one.operands()))
            .toList();
    return Components.joined(components);
  }

  /** Obeys --test-only. */
  final int test(JobSubmitter submitter, JobsClient jobs) {
    Job job;
    try {
      job = submitter.test(jobs);
    } catch (ApiException e) {
      shell.err().println(Printable.line(JobRejection.of(e).tell(shell, "allocation failure")));
      return CommandException.FAILED;
    }
    shell.note(submitter.forecast(job));
    return 0;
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
