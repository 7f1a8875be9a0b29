package dev.allot.cli.slurm;

import dev.allot.api.v1.ListSharesResponse;
import dev.allot.cli.shell.Shell;
import dev.allot.slurm.commands.sshare.Sshare;
import dev.allot.slurm.options.Arguments;

/** Lists the share tree. */
final class SshareCommand extends SlurmCommand {
  SshareCommand(Shell shell) {
    super(
        shell,
        Sshare.TABLE,
        "[OPTION]...\nLists shares and recent usage by account and user.",
        """
        sshare -l -a -A physics
        sshare --gpu -U
        """);
  }

  @Override
  int execute(Arguments arguments) {
    if (arguments.has("helpformat")) {
      shell.out().print(Sshare.fieldHelp());
      return 0;
    }
    Sshare sshare = new Sshare(arguments);
    warnOfNoEffect(arguments);
    sshare.warnings().forEach(shell::warn);
    ListSharesResponse shares =
        shell.client().accounts().shares(sshare.request(shell.client().jobs()::me));
    sshare.lines(shares.getRowsList()).forEach(shell.out()::println);
    return 0;
  }
}
