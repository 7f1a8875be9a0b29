package dev.allot.cli.slurm;

import dev.allot.cli.shell.CommandException;
import dev.allot.cli.shell.Shell;
import dev.allot.client.ClientException;
import dev.allot.slurm.SyntaxException;
import dev.allot.slurm.commands.scontrol.ConfigDescription;
import dev.allot.slurm.jobs.JobSelection;
import dev.allot.slurm.options.Argument;
import dev.allot.slurm.options.Arguments;
import dev.allot.slurm.options.GivenOption;
import dev.allot.slurm.options.Option;
import dev.allot.slurm.options.OptionTable;
import dev.allot.slurm.options.ThisCluster;
import dev.allot.slurm.options.Variable;
import dev.allot.slurm.values.TimeFormat;
import java.util.List;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Stream;

/** The base of the Slurm-named commands. It handles parsing, help and Slurm's exit statuses. */
public abstract sealed class SlurmCommand
    permits SinfoCommand,
        ScontrolCommand,
        SubmittingCommand,
        SqueueCommand,
        ScancelCommand,
        SacctCommand,
        SeffCommand,
        SacctmgrCommand,
        SshareCommand,
        SreportCommand,
        SprioCommand,
        SdiagCommand,
        ScrontabCommand,
        SattachCommand,
        SbcastCommand,
        SstatCommand {
  private static final int SIGNALLED = 128;

  final Shell shell;
  private final OptionTable table;
  private final String usage;
  private final String examples;

  SlurmCommand(Shell shell, OptionTable table, String usage, String examples) {
    this.shell = shell;
    this.table = table;
    this.usage = usage;
    this.examples = examples;
  }

  /** The command that the shell's program names, if it is one of these. */
  public static Optional<SlurmCommand> of(Shell shell) {
    return switch (shell.program()) {
      case "sbatch" -> Optional.of(new SbatchCommand(shell));
      case "srun" -> Optional.of(new SrunCommand(shell));
      case "salloc" -> Optional.of(new SallocCommand(shell));
      case "squeue" -> Optional.of(new SqueueCommand(shell));
      case "scancel" -> Optional.of(new ScancelCommand(shell));
      case "sacct" -> Optional.of(new SacctCommand(shell));
      case "seff" -> Optional.of(new SeffCommand(shell));
      case "sacctmgr" -> Optional.of(new SacctmgrCommand(shell));
      case "sshare" -> Optional.of(new SshareCommand(shell));
      case "sreport" -> Optional.of(new SreportCommand(shell));
      case "sinfo" -> Optional.of(new SinfoCommand(shell));
      case "scontrol" -> Optional.of(new ScontrolCommand(shell));
      case "sprio" -> Optional.of(new SprioCommand(shell));
      case "sdiag" -> Optional.of(new SdiagCommand(shell));
      case "scrontab" -> Optional.of(new ScrontabCommand(shell));
      case "sattach" -> Optional.of(new SattachCommand(shell));
      case "sbcast" -> Optional.of(new SbcastCommand(shell));
      case "sstat" -> Optional.of(new SstatCommand(shell));
      default -> Optional.empty();
    };
  }

  public final int run(List<String> words) {
    try {
      Arguments arguments = parse(Argument.ofCommandLine(words));
      if (arguments.has("help") || arguments.has("usage")) {
        shell
            .out()
            .print(
                "Usage: "
                    + shell.program()
                    + " "
                    + usage
                    + "\n\n"
                    + table.help()
                    + "\nExamples:\n"
                    + examples.indent(2));
        return 0;
      }
      if (arguments.has("version")) {
        shell.out().println(version());
        return 0;
      }
      warnOfVariables();
      return execute(arguments);
    } catch (SyntaxException e) {
      shell.error(e.getMessage());
      return exitStatus(e);
    } catch (CommandException e) {
      shell.error(e.getMessage());
      return e.exitStatus() > SIGNALLED ? e.exitStatus() : failureStatus();
    } catch (ClientException e) {
      shell.error(e.getMessage());
      return failureStatus();
    } catch (InterruptedException _) {
      // The caller has been killed.
      return failureStatus();
    }
  }

  abstract int execute(Arguments arguments) throws InterruptedException;

  final OptionTable table() {
    return table;
  }

  Arguments parse(List<Argument> words) {
    return table.withVariables(table.parse(words), shell.environment());
  }

  int exitStatus(SyntaxException failure) {
    return failureStatus();
  }

  int failureStatus() {
    return CommandException.FAILED;
  }

  /** Tools read the second word as Slurm's version, to learn which options they may use. */
  static String version() {
    return "slurm "
        + ConfigDescription.SLURM_VERSION
        + " (the commands of "
        + Shell.version()
        + ")";
  }

  /** Warns of options that are ignored, and of --clusters if it names another cluster. */
  final void warnOfNoEffect(Arguments arguments) {
    warnOfIgnored(arguments);
    ThisCluster.warning(arguments).ifPresent(shell::warn);
  }

  /** Warns of variables that have no effect. */
  private void warnOfVariables() {
    for (Variable variable : table.variables()) {
      if (variable.support() == Option.Support.IGNORED
          && shell.environment().containsKey(variable.name())) {
        shell.warn(variable.name() + " has no effect: " + variable.note());
      } else if (variable.equals(Variable.TIME_FORMAT)) {
        TimeFormat.fault(shell.environment()).ifPresent(shell::error);
      }
    }
  }

  /** Slurm refuses a filter that names a node which it does not have. */
  final void requireKnownNodes(JobSelection selection) {
    if (!selection.nodes().isEmpty()) {
      SortedSet<String> unknown = new TreeSet<>(selection.nodes());
      shell.client().nodes().list().forEach(node -> unknown.remove(node.getName()));
      if (!unknown.isEmpty()) {
        throw new CommandException("Invalid node name " + unknown.first());
      }
    }
  }

  final void warnOfIgnored(Arguments arguments) {
    arguments.options().stream()
        .map(GivenOption::option)
        .filter(option -> option.support() == Option.Support.IGNORED)
        .distinct()
        .forEach(option -> shell.warn("--" + option.name() + " has no effect: " + option.note()));
  }

  /** The owners in a filter who are neither the caller nor a user of this machine. */
  final Stream<String> unknownUsers(JobSelection selection) {
    return selection.request().getOwnersList().stream()
        .filter(
            owner ->
                !owner.equals(shell.client().jobs().me())
                    && shell.process().users().find(owner).isEmpty());
  }
}
