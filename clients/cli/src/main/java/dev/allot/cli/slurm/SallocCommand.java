package dev.allot.cli.slurm;

import dev.allot.cli.shell.Shell;
import dev.allot.cli.steps.InteractiveJob;
import dev.allot.slurm.options.Argument;
import dev.allot.slurm.options.Arguments;
import dev.allot.slurm.submit.steps.SrunOptions;
import java.util.List;
import java.util.function.Consumer;

/** Holds an allocation for as long as a command runs here. */
final class SallocCommand extends SubmittingCommand {

  SallocCommand(Shell shell) {
    super(
        shell,
        SrunOptions.SALLOC,
        "[OPTION]... [COMMAND [ARGUMENT]...]\nHolds an allocation while a command, or your shell, runs on this host.",
        """
        salloc -N 2 -t 30
        salloc -n 8 mpirun ./simulation
        """);
  }

  @Override
  List<Argument> optionsOfVariables() {
    return SrunOptions.ofJobVariables("SALLOC_", shell.environment());
  }

  @Override
  int execute(Arguments arguments) {
    arguments.requireSupported();
    warnOfIgnored(arguments);
    List<String> command =
        arguments.operands().isEmpty()
            ? List.of(shell.environment().getOrDefault("SHELL", "/bin/sh"))
            : arguments.operands().stream().map(Argument::text).toList();
    Consumer<String> notes = arguments.has("quiet") ? _ -> {} : shell::note;
    try (InteractiveJob job = InteractiveJob.await(shell, arguments, line, "interactive", notes)) {
      notes.accept("Granted job allocation " + job.id());
      int status = job.run(command, shell.directory().resolve(arguments.last("chdir").orElse("")));
      notes.accept("Relinquishing job allocation " + job.id());
      return job.end(status);
    }
  }
}
