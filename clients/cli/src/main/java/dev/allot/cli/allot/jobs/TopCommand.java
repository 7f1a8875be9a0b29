package dev.allot.cli.allot.jobs;

import dev.allot.api.v1.Activity;
import dev.allot.api.v1.Job;
import dev.allot.api.v1.JobView;
import dev.allot.cli.allot.output.OutputFormat;
import dev.allot.cli.allot.parsing.Subcommand;
import dev.allot.cli.shell.OutputClosedException;
import dev.allot.cli.shell.Shell;
import dev.allot.client.JobsClient;
import dev.allot.slurm.jobs.JobFacts;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    description =
        "Show what a job is using of each node, step and GPU, and what it has used over time.",
    footer = {"  allot top 42", "  allot top --every=5 42"})
public final class TopCommand extends Subcommand {
  @Parameters(paramLabel = "JOB", description = "The id of a job or a task.")
  String id = "";

  @Option(
      names = "--every",
      paramLabel = "SECONDS",
      description = "Show it again at this interval, until the job ends.")
  int seconds;

  @Mixin OutputFormat output = new OutputFormat();

  @Override
  public int run(Shell shell) {
    JobsClient jobs = shell.client().jobs();
    while (true) {
      Job job = jobs.get(id(id), JobView.JOB_VIEW_BRIEF);
      Activity activity = jobs.activity(id(id));
      Job withSteps = jobs.withLiveSteps(List.of(job), true, _ -> {}).getFirst();
      output.print(shell, activity, () -> ActivityText.of(withSteps, activity));
      if (seconds <= 0 || JobFacts.hasEnded(job)) {
        return 0;
      }
      shell.out().println();
      if (shell.out().checkError()) {
        throw new OutputClosedException();
      }
      LockSupport.parkNanos(TimeUnit.SECONDS.toNanos(seconds));
    }
  }
}
