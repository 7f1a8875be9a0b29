package dev.allot.cli.slurm;

import dev.allot.cli.shell.CommandException;
import dev.allot.cli.shell.Shell;
import dev.allot.client.ClientException;
import dev.allot.slurm.SyntaxException;
import dev.allot.slurm.commands.scontrol.ConfigDescription;
import dev.allot.slurm.options.Argument;
import dev.allot.slurm.options.Arguments;
import dev.allot.slurm.options.GivenOption;
import dev.allot.slurm.options.Option;
import dev.allot.slurm.options.OptionTable;
import dev.allot.slurm.options.ThisCluster;
import java.util.List;
import java.util.Optional;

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
        SprioCommand {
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
      case "sinfo" -> Optional.of(new SinfoCommand(shell));
      case "scontrol" -> Optional.of(new ScontrolCommand(shell));
      case "sprio" -> Optional.of(new SprioCommand(shell));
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
      return execute(arguments);
    } catch (SyntaxException e) {
      shell.error(e.getMessage());
      return exitStatus(e);
    } catch (CommandException | ClientException e) {
      shell.error(e.getMessage());
      return CommandException.FAILED;
    }
  }

  abstract int execute(Arguments arguments);

  final OptionTable table() {
    return table;
  }

  Arguments parse(List<Argument> words) {
    return table.parse(words);
  }

  int exitStatus(SyntaxException failure) {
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

  /** Warns if SLURM_TIME_FORMAT asks for a format that is not supported. */
  final void warnOfTimeFormat() {
    if (!shell
        .environment()
        .getOrDefault("SLURM_TIME_FORMAT", "")
        .matches("|standard|%Y-%m-%dT%H:%M:%S|%FT%T")) {
      shell.warn("SLURM_TIME_FORMAT has no effect: times are written as 2030-01-31T23:59:00");
    }
  }

  final void warnOfIgnored(Arguments arguments) {
    arguments.options().stream()
        .map(GivenOption::option)
        .filter(option -> option.support() == Option.Support.IGNORED)
        .distinct()
        .forEach(option -> shell.warn("--" + option.name() + " has no effect: " + option.note()));
  }
}
