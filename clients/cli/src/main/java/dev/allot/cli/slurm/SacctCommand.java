package dev.allot.cli.slurm;

import dev.allot.cli.shell.Shell;
import dev.allot.client.JobsClient;
import dev.allot.slurm.commands.sacct.Sacct;
import dev.allot.slurm.jobs.UnixUsers;
import dev.allot.slurm.options.Arguments;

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
    if (arguments.has("helpformat")) {
      shell.out().print(Sacct.fieldHelp());
      return 0;
    }
    UnixUsers users = new LocalUsers();
    Sacct sacct = new Sacct(arguments, shell.environment(), shell.now(), users);
    warnOfNoEffect(arguments);
    warnOfTimeFormat();
    sacct.warnings().forEach(shell::warn);
    JobsClient jobs = shell.client().jobs();
    sacct.lines(jobs.all(sacct.selection(jobs::me).withNames(users))).forEach(shell.out()::println);
    return 0;
  }
}
