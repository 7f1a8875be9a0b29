package dev.allot.cli.slurm;

import dev.allot.api.v1.Job;
import dev.allot.api.v1.JobView;
import dev.allot.cli.shell.Shell;
import dev.allot.client.JobsClient;
import dev.allot.slurm.SyntaxException;
import dev.allot.slurm.jobs.GpuUse;
import dev.allot.slurm.jobs.JobEfficiency;
import dev.allot.slurm.jobs.JobFacts;
import dev.allot.slurm.options.Arguments;
import dev.allot.slurm.options.Option;
import dev.allot.slurm.options.OptionTable;
import dev.allot.slurm.values.JobRef;
import java.util.List;

final class SeffCommand extends SlurmCommand {
  SeffCommand(Shell shell) {
    super(
        shell,
        new OptionTable(
            List.of(
                Option.works("h,help", "Show this help"),
                Option.works("V,version", "Show the version"))),
        "JOB\nShows what a job used of what it asked for.",
        "seff 42\nseff 42_3\n");
  }

  @Override
  int execute(Arguments arguments) {
    if (arguments.operands().size() != 1) {
      throw new SyntaxException("name one job, as in: seff 42");
    }
    String id = arguments.operands().getFirst().text();
    JobsClient jobs = shell.client().jobs();
    Job job = jobs.get(JobRef.parse(jobs.number(id)).toString(), JobView.JOB_VIEW_BASIC);
    boolean sampled = job.hasConsumption() && JobFacts.gpus(job) > 0;
    new JobEfficiency(job, sampled ? GpuUse.of(job, jobs.activity(job.getId())) : List.of())
        .report()
        .forEach(shell.out()::println);
    return 0;
  }
}
