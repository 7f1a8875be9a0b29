package dev.allot.cli.allot.parsing;

import dev.allot.cli.shell.Shell;
import dev.allot.slurm.options.Argument;
import dev.allot.slurm.options.Arguments;
import dev.allot.slurm.options.GivenOption;
import dev.allot.slurm.values.TimeSpans;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.Stack;
import java.util.function.Supplier;
import picocli.CommandLine;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;

/** The base of the subcommands that take sbatch's options, which picocli does not parse. */
public abstract class SbatchStyleCommand extends Subcommand {
  public final List<String> words = new ArrayList<>();

  /**
   * Rewrites each length of time that has a unit, such as 2h, in the notation that sbatch takes.
   */
  public static Arguments withoutUnits(Arguments arguments) {
    List<GivenOption> options = new ArrayList<>(arguments.options());
    options.replaceAll(
        given ->
            Set.of("time", "time-min", "switches").contains(given.name())
                ? new GivenOption(given.option(), new Argument(withoutUnit(given.value()), ""))
                : given);
    return new Arguments(options, arguments.operands());
  }

  /** In --switches, the length of time follows an "@". */
  public static String withoutUnit(String value) {
    int start = value.indexOf('@') + 1;
    return value.substring(0, start) + TimeSpans.withoutUnit(value.substring(start));
  }

  /** Prints the help or the version, and returns whether either was asked for. */
  public static boolean printedHelp(
      Shell shell, Arguments arguments, Supplier<CommandLine> command) {
    if (arguments.has("version")) {
      shell.out().println(Shell.version());
    } else if (arguments.has("help") || arguments.has("usage")) {
      shell.out().print(command.get().getUsageMessage());
    } else {
      return false;
    }
    return true;
  }

  public static final class TakeAll implements CommandLine.IParameterPreprocessor {
    @Override
    public boolean preprocess(
        Stack<String> rest, CommandSpec command, ArgSpec argument, Map<String, Object> info) {
      ((SbatchStyleCommand) command.userObject()).words.addAll(rest.reversed());
      rest.clear();
      return true;
    }
  }
}
