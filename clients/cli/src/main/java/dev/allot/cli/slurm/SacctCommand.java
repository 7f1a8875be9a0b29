package dev.allot.cli.slurm;

import dev.allot.api.v1.Job;
import dev.allot.api.v1.JobView;
import dev.allot.cli.shell.CommandException;
import dev.allot.cli.shell.Shell;
import dev.allot.client.JobsClient;
import dev.allot.slurm.SyntaxException;
import dev.allot.slurm.commands.sacct.Sacct;
import dev.allot.slurm.jobs.ArrayRows;
import dev.allot.slurm.jobs.JobSelection;
import dev.allot.slurm.jobs.JobStates;
import dev.allot.slurm.jobs.UnixUsers;
import dev.allot.slurm.json.JsonAnswer;
import dev.allot.slurm.options.Arguments;
import java.util.List;
import java.util.TreeMap;

/** Lists jobs, ended ones included. */
final class SacctCommand extends SlurmCommand {
  SacctCommand(Shell shell) {
    super(
        shell,
        Sacct.TABLE,
        "[OPTION]...\nLists jobs and how they ended; by default, yours since midnight.",
        """
        sacct -j 42 -o JobID,State,ExitCode,Elapsed
        sacct -X -P -S now-7days -s FAILED,TIMEOUT
        """);
  }

  @Override
  int execute(Arguments arguments) {
    if (arguments.has("helpformat") || arguments.has("helpstate")) {
      shell.out().print(arguments.has("helpstate") ? JobStates.help() : Sacct.fieldHelp());
      return 0;
    }
    UnixUsers users = shell.process().users();
    Sacct sacct = new Sacct(arguments, shell.environment(), shell.now(), users);
    warnOfNoEffect(arguments);

    sacct.warnings().forEach(shell::warn);
    JobsClient jobs = shell.client().jobs();
    boolean showsScripts = arguments.has("batch-script") || arguments.has("env-vars");
    if (showsScripts
        && (!arguments.has("jobs")
            || (arguments.has("batch-script") && arguments.has("env-vars")))) {
      throw new SyntaxException(
          "give one of --batch-script and --env-vars, and name the jobs with -j");
    }
    JobSelection selection = sacct.selection(jobs::me).withNames(users);
    List<Job> found = sacct.kept(jobs.all(selection));
    if (!arguments.has("allocations") && !showsScripts) {
      found = LiveSteps.of(shell, found, false);
    }
    if (found.isEmpty()) {
      unknownUsers(selection)
          .findFirst()
          .ifPresent(
              name -> {
                throw new CommandException("Invalid user id: " + name);
              });
    }
    if (showsScripts) {
      found.forEach(job -> printSubmitted(job, arguments));
    } else if (JsonAnswer.isAskedFor(arguments)) {
      shell.print(sacct.json(found), arguments);
    } else {
      shell.print(sacct.lines(found));
    }
    return 0;
  }

  private void printSubmitted(Job row, Arguments arguments) {
    Job job = shell.client().jobs().get(row.getId(), JobView.JOB_VIEW_FULL);
    boolean script = arguments.has("batch-script");
    if (!arguments.has("noheader")) {
      shell.print(
          List.of(
              script
                  ? "Batch Script for " + ArrayRows.id(row)
                  : "Environment used for " + ArrayRows.id(row) + " (must be batch to display)",
              "-".repeat(80)));
    }
    if (script) {
      shell.out().print(job.getScript());
    } else {
      new TreeMap<>(job.getEnvironmentMap())
          .forEach((name, value) -> shell.out().println(name + "=" + value));
    }
    shell.out().println();
  }
}
