package dev.allot.cli.allot;

import dev.allot.api.v1.Job;
import dev.allot.api.v1.JobView;
import dev.allot.cli.client.Jobs;
import dev.allot.cli.shell.Shell;
import dev.allot.slurm.Printable;
import dev.allot.slurm.jobs.JobFacts;
import dev.allot.slurm.jobs.States;
import dev.allot.slurm.values.Memory;
import dev.allot.slurm.values.Moments;
import dev.allot.slurm.values.Times;
import java.time.ZoneId;
import java.util.TreeMap;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    description = "Show all about one job.",
    footer = {"  allot show 42", "  allot show 42 --full --json"})
final class ShowCommand extends Subcommand {
  @Parameters(paramLabel = "JOB", description = "The job's id.")
  String id = "";

  @Option(
      names = "--full",
      description = "Also its arguments, variables and script. For its owner and administrators.")
  boolean full;

  @Mixin Output output = new Output();

  @Override
  int run(Shell shell) {
    Job job = new Jobs(shell).get(id(id), full ? JobView.JOB_VIEW_FULL : JobView.JOB_VIEW_BASIC);
    output.print(
        shell, job, () -> facts(job, shell.now().getZone()) + (full ? "\n\n" + script(job) : ""));
    return 0;
  }

  private static String facts(Job job, ZoneId zone) {
    Table table =
        new Table()
            .fact("Job", job.getId())
            .fact("Name", job.getName())
            .fact("State", States.name(job.getState()))
            .fact(
                "Reason",
                job.getReason()
                    + (job.getMessage().isEmpty() || job.getReason().isEmpty() ? "" : ": ")
                    + job.getMessage())
            .fact("Result", JobText.exit(job))
            .fact("Cancelled by", job.getCancelledBy())
            .fact("User", job.getOwner())
            .fact("Account", job.getAccount())
            .fact("Partition", job.getPartition())
            .fact("Comment", job.getComment())
            .fact("Resources", resources(job))
            .fact("Nodes", JobFacts.nodeList(job))
            .fact("Submitted", Moments.format(job.getSubmitTime(), zone))
            .fact("Started", job.hasStartTime() ? Moments.format(job.getStartTime(), zone) : "")
            .fact("Ended", job.hasEndTime() ? Moments.format(job.getEndTime(), zone) : "")
            .fact("Run time", Times.compact(job.getRunTime().getSeconds()))
            .fact("Time limit", JobText.limit(job))
            .fact("Attempts", job.getAttempt() > 1 ? Integer.toString(job.getAttempt()) : "")
            .fact("Directory", job.getWorkDir())
            .fact("Output", job.getStdoutPath())
            .fact(
                "Errors",
                job.getStderrPath().equals(job.getStdoutPath()) ? "" : job.getStderrPath())
            .fact("Request id", job.getRequestId());
    job.getArgsList().forEach(argument -> table.add("Argument", argument));
    new TreeMap<>(job.getEnvironmentMap())
        .forEach((name, value) -> table.add("Variable", name + "=" + value));
    return table.render();
  }

  private static String resources(Job job) {
    long memory = JobFacts.memoryMib(job);
    long gpus = JobFacts.gpus(job);
    return counted(JobFacts.nodes(job), "node")
        + ", "
        + counted(JobFacts.tasks(job), "task")
        + ", "
        + counted(JobFacts.cpus(job), "CPU")
        + (memory == 0 ? "" : ", " + Memory.format(memory) + " of memory")
        + (gpus == 0 ? "" : ", " + counted(gpus, "GPU"))
        + (job.getResources().getExclusive() ? ", exclusive" : "");
  }

  private static String counted(long count, String noun) {
    return count + " " + noun + (count == 1 ? "" : "s");
  }

  private static String script(Job job) {
    return job.getScript()
        .lines()
        .map(line -> Printable.line(line.replace("\t", "    ")))
        .collect(Collectors.joining("\n"));
  }
}
