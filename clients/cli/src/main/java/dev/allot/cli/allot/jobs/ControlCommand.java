package dev.allot.cli.allot.jobs;

import dev.allot.api.v1.Job;
import dev.allot.cli.allot.output.OutputFormat;
import dev.allot.cli.allot.parsing.Subcommand;
import dev.allot.cli.shell.Shell;
import dev.allot.client.JobsClient;
import dev.allot.slurm.SyntaxException;
import dev.allot.slurm.values.Signals;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The base of the commands that act on each named job, and then print its new state. */
public abstract class ControlCommand extends Subcommand {
  @Parameters(paramLabel = "JOB", arity = "0..*", description = "Ids such as 42, 42_3 or 42_[1-5].")
  List<String> ids = new ArrayList<>();

  @Mixin OutputFormat output = new OutputFormat();

  abstract Job act(JobsClient jobs, String id);

  @Override
  public int run(Shell shell) {
    if (ids.isEmpty()) {
      throw new SyntaxException("no job is named; give at least one id");
    }
    JobsClient jobs = shell.client().jobs();
    return forEach(
        shell,
        ids(ids),
        id -> {
          Job job = act(jobs, id);
          output.print(shell, job, () -> JobText.summary(job));
        });
  }

  @Command(
      description = "Run running or ended jobs again from their start.",
      footer = "  allot requeue 42")
  public static final class Requeue extends ControlCommand {
    @Override
    Job act(JobsClient jobs, String id) {
      return jobs.requeue(id);
    }
  }

  @Command(
      description = "Stop running jobs' processes and lend out their CPUs, or let them go on.",
      footer = {"  allot suspend 42", "  allot suspend --resume 42"})
  public static final class Suspend extends ControlCommand {
    @Option(names = "--resume", description = "Let them go on, once their CPUs are free.")
    boolean resume;

    @Override
    Job act(JobsClient jobs, String id) {
      return resume ? jobs.resume(id) : jobs.suspend(id);
    }
  }

  @Command(
      description = "Send a signal to running jobs.",
      footer = "  allot signal -s USR1 --script-only 42")
  public static final class Signal extends ControlCommand {
    @Option(
        names = {"-s", "--signal"},
        required = true,
        paramLabel = "SIGNAL",
        description = "A name such as USR1, or a number.")
    String signal = "";

    @Option(names = "--script-only", description = "Leave out the script's children.")
    boolean scriptOnly;

    @Option(names = "--steps-only", description = "Signal only the tasks that srun started.")
    boolean stepsOnly;

    @Override
    Job act(JobsClient jobs, String id) {
      return jobs.signal(id, Signals.name(signal), scriptOnly, stepsOnly);
    }
  }
}
