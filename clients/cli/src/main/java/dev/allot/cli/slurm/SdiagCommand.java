package dev.allot.cli.slurm;

import dev.allot.cli.shell.Shell;
import dev.allot.slurm.commands.sdiag.Sdiag;
import dev.allot.slurm.json.JsonAnswer;
import dev.allot.slurm.options.Arguments;
import dev.allot.slurm.options.ThisCluster;

/** Prints the scheduler's counts. */
final class SdiagCommand extends SlurmCommand {
  SdiagCommand(Shell shell) {
    super(
        shell,
        Sdiag.TABLE,
        "[OPTION]...\nShows what the scheduler has done since it started.",
        "sdiag\nsdiag --json\n");
  }

  @Override
  int execute(Arguments arguments) {
    arguments.requireSupported();
    arguments.requireNoOperands("sdiag takes only options");
    warnOfIgnored(arguments);
    ThisCluster.warning(arguments.items("cluster")).ifPresent(shell::warn);
    Sdiag sdiag = new Sdiag(shell.client().scheduler(), shell.now());
    if (JsonAnswer.isAskedFor(arguments)) {
      shell.print(sdiag.json(), arguments);
    } else {
      shell.print(sdiag.lines());
    }
    return 0;
  }
}
