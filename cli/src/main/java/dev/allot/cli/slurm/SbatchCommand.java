package dev.allot.cli.slurm;

import dev.allot.api.v1.Job;
import dev.allot.api.v1.JobState;
import dev.allot.cli.client.ApiException;
import dev.allot.cli.client.Jobs;
import dev.allot.cli.shell.CommandException;
import dev.allot.cli.shell.Shell;
import dev.allot.cli.submit.Submitter;
import dev.allot.slurm.RefusalException;
import dev.allot.slurm.SyntaxException;
import dev.allot.slurm.options.Arguments;
import dev.allot.slurm.options.Word;
import dev.allot.slurm.sbatch.Sbatch;
import dev.allot.slurm.sbatch.SbatchOptions;
import java.util.List;

/**
 * Submits a script. Standard output holds the job's id and nothing else that tools could take for
 * it.
 */
final class SbatchCommand extends SlurmCommand {
  private static final int BAD_OPTION = 255;

  SbatchCommand(Shell shell) {
    super(
        shell,
        SbatchOptions.TABLE,
        "[OPTION]... [SCRIPT [ARGUMENT]...]\nQueues a script, read from standard input when none is named.",
        """
        sbatch -c 4 --mem=8G -t 2:00:00 job.sh input.dat
        id=$(sbatch --parsable --wrap 'make test')
        """);
  }

  @Override
  Arguments parse(List<Word> words) {
    return SbatchOptions.TABLE.parseLeading(words);
  }

  @Override
  int exitStatus(SyntaxException failure) {
    return failure instanceof RefusalException ? CommandException.FAILED : BAD_OPTION;
  }

  @Override
  int execute(Arguments arguments) {
    Submitter submitter = new Submitter(arguments, shell);
    Sbatch.Submission submission = submitter.submission();
    Jobs jobs = new Jobs(shell);
    Job job;
    try {
      job = submitter.submit(jobs, "");
    } catch (ApiException e) {
      throw new CommandException("Batch job submission failed: " + e.getMessage());
    }
    if (!submission.quiet()) {
      shell.out().println((submission.parsable() ? "" : "Submitted batch job ") + job.getId());
      shell.out().flush();
    }
    if (!submission.waits()) {
      return 0;
    }
    Job ended = jobs.awaitEnd(job.getId());
    return ended.getState() == JobState.JOB_STATE_COMPLETED
        ? 0
        : Math.max(CommandException.FAILED, ended.getExitCode());
  }
}
