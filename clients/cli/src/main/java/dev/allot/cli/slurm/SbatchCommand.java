package dev.allot.cli.slurm;

import dev.allot.api.v1.Job;
import dev.allot.api.v1.JobState;
import dev.allot.cli.shell.CommandException;
import dev.allot.cli.shell.Shell;
import dev.allot.cli.submit.JobRejection;
import dev.allot.cli.submit.JobSubmitter;
import dev.allot.client.ApiException;
import dev.allot.client.JobsClient;
import dev.allot.slurm.RefusalException;
import dev.allot.slurm.options.Arguments;
import dev.allot.slurm.submit.sbatch.Sbatch;
import dev.allot.slurm.submit.sbatch.SbatchOptions;

/** Submits a script. Tools parse standard output, so it holds nothing but the job's id. */
final class SbatchCommand extends SubmittingCommand {

  private static final String FAILURE = "Batch job submission failed";

  SbatchCommand(Shell shell) {
    super(
        shell,
        SbatchOptions.TABLE,
        "[OPTION]... [SCRIPT [ARGUMENT]...]\nQueues a script, read from standard input when none is named.",
        """
        sbatch -c 4 --mem=8G -t 2:00:00 job.sh input.dat
        id=$(sbatch --parsable --wrap 'make test')
        sbatch --array=1-100%10 --dependency=afterok:$id job.sh
        """);
  }

  @Override
  int execute(Arguments arguments) {
    JobSubmitter submitter;
    try {
      submitter = new JobSubmitter(components, shell, line, "");
    } catch (RefusalException e) {
      throw new CommandException(JobRejection.of(e).tell(shell, FAILURE));
    }
    Sbatch.Submission submission = submitter.submission();
    JobsClient jobs = shell.client().jobs();
    if (submission.testOnly()) {
      return test(submitter, jobs);
    }
    Job job;
    try {
      job = submitter.submit(jobs, shell.process().callId());
    } catch (ApiException e) {
      throw new CommandException(JobRejection.of(e).tell(shell, FAILURE));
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
