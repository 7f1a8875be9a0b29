package dev.allot.cli.allot.jobs;

import dev.allot.api.v1.Job;
import dev.allot.cli.allot.output.OutputFormat;
import dev.allot.cli.allot.parsing.Subcommand;
import dev.allot.cli.shell.Shell;
import dev.allot.client.JobsClient;
import dev.allot.slurm.values.JobRef;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    description = {
      "Wait for jobs to end, and exit with their result.",
      "The status is that of the first job named that did not complete: its exit code, 128 plus its signal, or 1."
    },
    footer = "  allot wait 42 43 && echo both completed")
public final class WaitCommand extends Subcommand {
  @Parameters(paramLabel = "JOB", arity = "1..*", description = "Ids of jobs, arrays or tasks.")
  List<String> ids = new ArrayList<>();

  @Mixin OutputFormat output = new OutputFormat();

  @Override
  public int run(Shell shell) {
    JobsClient jobs = shell.client().jobs();
    int status = 0;
    for (String id : ids(ids).stream().flatMap(JobRef::expand).toList()) {
      Job job = jobs.awaitEnd(id);
      output.print(shell, job, () -> JobText.summary(job));
      shell.out().flush();
      status = status == 0 ? JobText.exitStatus(job) : status;
    }
    return status;
  }
}
