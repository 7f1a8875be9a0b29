package dev.allot.cli.slurm;

import dev.allot.cli.shell.Attendant;
import dev.allot.cli.shell.CommandException;
import dev.allot.cli.shell.Shell;
import dev.allot.cli.steps.InteractiveJob;
import dev.allot.cli.steps.StepLauncher;
import dev.allot.cli.steps.run.RunOptions;
import dev.allot.cli.steps.streams.XDisplay;
import dev.allot.slurm.launch.RawText;
import dev.allot.slurm.options.Argument;
import dev.allot.slurm.options.Arguments;
import dev.allot.slurm.submit.steps.SrunOptions;
import dev.allot.slurm.values.Signals;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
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
  List<Arguments> split(List<Argument> words) {
    return super.split(words).stream()
        .map(part -> table().withVariables(part, shell.environment()))
        .toList();
  }

  @Override
  int execute(Arguments arguments) throws InterruptedException {
    arguments.requireSupported();
    warnOfIgnored(arguments);
    String x11 = RunOptions.x11(arguments);
    if (!x11.isEmpty()) {
      XDisplay _ = XDisplay.of(shell);
    }
    Optional<Integer> lastSignal =
        arguments.value(name -> Signals.number(name.isEmpty() ? "TERM" : name), "kill-command");
    Consumer<String> notes = arguments.has("quiet") ? _ -> {} : shell::note;
    String name = arguments.has("no-shell") ? "no-shell" : "interactive";
    try (InteractiveJob job = InteractiveJob.await(shell, components, line, name, notes)) {
      notes.accept("Granted job allocation " + job.id());
      if (arguments.has("no-shell")) {
        return 0;
      }
      job.end(CommandException.FAILED);
      Map<String, String> variables = job.variables();
      if (!x11.isEmpty()) {
        variables.put("SLURM_X11", x11);
      }
      job.onRevocation(
          () -> {
            shell.note("Job allocation " + job.id() + " has been revoked.");
            lastSignal.ifPresent(shell.process().attendant()::signalChild);
          });
      int status =
          arguments.has("on-node")
              ? runOnNode(arguments, job, variables)
              : runHere(arguments, variables);
      notes.accept("Relinquishing job allocation " + job.id());
      return job.end(status);
    }
  }

  private List<String> command(Arguments arguments) {
    return arguments.operands().isEmpty()
        ? List.of(shell.environment().getOrDefault("SHELL", "/bin/sh"))
        : arguments.operands().stream().map(Argument::text).toList();
  }

  /** Ctrl-C at the terminal reaches the command too, which decides. */
  private int runHere(Arguments arguments, Map<String, String> variables)
      throws InterruptedException {
    Attendant caller = shell.process().attendant();
    caller.onSignal(
        name -> {
          if (name.equals("TERM") || name.equals("HUP")) {
            caller.signalChild(Signals.number(name));
          }
        });
    return caller.run(
        RawText.resolve(caller.directory(), arguments.last("chdir").orElse("")),
        command(arguments),
        variables);
  }

  /** As a step that holds nothing, so that the steps which it starts have all of the job. */
  private int runOnNode(Arguments arguments, InteractiveJob job, Map<String, String> variables)
      throws InterruptedException {
    List<String> words =
        new ArrayList<>(
            List.of(
                "--job-name=interactive",
                "--overlap",
                "--whole",
                "--preserve-env",
                "--nodes=1",
                "--ntasks=1",
                "--relative=0",
                "--distribution=block",
                "--mpi=none",
                "--cpu-bind=none",
                "--gpu-bind=none"));
    arguments.last("chdir").ifPresent(directory -> words.add("--chdir=" + directory));
    if (shell.process().isOnTerminal()) {
      words.add("--pty");
    }
    words.add("--");
    words.addAll(command(arguments));
    return new StepLauncher(shell.withEnvironment(variables), job.ports(), shell::note)
        .run(List.of(SrunOptions.SRUN.parseLeading(Argument.ofCommandLine(words))), variables);
  }
}
