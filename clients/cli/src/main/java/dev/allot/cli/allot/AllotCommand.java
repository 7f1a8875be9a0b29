package dev.allot.cli.allot;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.allot.cli.allot.access.AuditLogCommand;
import dev.allot.cli.allot.access.PortalCommand;
import dev.allot.cli.allot.access.TokenCommand;
import dev.allot.cli.allot.access.UsersCommand;
import dev.allot.cli.allot.access.WhoamiCommand;
import dev.allot.cli.allot.accounts.AccountCommand;
import dev.allot.cli.allot.accounts.BudgetsCommand;
import dev.allot.cli.allot.accounts.DirectoryCommand;
import dev.allot.cli.allot.accounts.SharesCommand;
import dev.allot.cli.allot.awards.AwardCommand;
import dev.allot.cli.allot.awards.ProgrammeCommand;
import dev.allot.cli.allot.awards.UsageCommand;
import dev.allot.cli.allot.cluster.DoctorCommand;
import dev.allot.cli.allot.cluster.ManagersCommand;
import dev.allot.cli.allot.cluster.NodesCommand;
import dev.allot.cli.allot.cluster.PartitionsCommand;
import dev.allot.cli.allot.cluster.PauseCommand;
import dev.allot.cli.allot.cluster.PolicyCommand;
import dev.allot.cli.allot.cluster.QosCommand;
import dev.allot.cli.allot.cluster.ReservationsCommand;
import dev.allot.cli.allot.cluster.TopologyCommand;
import dev.allot.cli.allot.config.ApplyCommand;
import dev.allot.cli.allot.config.DeleteCommand;
import dev.allot.cli.allot.config.ImportCommand;
import dev.allot.cli.allot.jobs.ControlCommand;
import dev.allot.cli.allot.jobs.FilteredCommand;
import dev.allot.cli.allot.jobs.JobsCommand;
import dev.allot.cli.allot.jobs.LogsCommand;
import dev.allot.cli.allot.jobs.PlanCommand;
import dev.allot.cli.allot.jobs.ShowCommand;
import dev.allot.cli.allot.jobs.SubmitCommand;
import dev.allot.cli.allot.jobs.TopCommand;
import dev.allot.cli.allot.jobs.UpdateCommand;
import dev.allot.cli.allot.jobs.WaitCommand;
import dev.allot.cli.allot.jobs.WhyCommand;
import dev.allot.cli.allot.parsing.Subcommand;
import dev.allot.cli.allot.profiles.ProfileCommand;
import dev.allot.cli.allot.profiles.ProfileRunCommand;
import dev.allot.cli.allot.reports.ReportCommand;
import dev.allot.cli.shell.CommandException;
import dev.allot.cli.shell.Shell;
import dev.allot.slurm.SyntaxException;
import java.io.PrintWriter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The root of the allot command. It parses the command line and runs a subcommand. */
@Command(
    name = "allot",
    description = "Runs and manages jobs on an Allot cluster.",
    synopsisSubcommandLabel = "COMMAND",
    footerHeading = "%nExamples:%n",
    footer = {
      "  . .allot/env                 Connect to the cluster of \"allot up\"",
      "  allot submit -f job.sh       Run a script and show its output",
      "  allot jobs --help            Show a command's options",
      "",
      "ALLOT_URL and ALLOT_TOKEN say where the cluster is and who you are.",
      "On a login node neither is needed."
    })
public final class AllotCommand extends Subcommand {
  @Option(
      names = {"-V", "--version"},
      description = "Show the version.")
  boolean version;

  /** Runs the subcommand that the arguments name, and gives its exit status. */
  public static int run(Shell shell, List<String> arguments) {
    if (!arguments.isEmpty() && arguments.getFirst().equals("help")) {
      return run(shell, Stream.concat(arguments.stream().skip(1), Stream.of("--help")).toList());
    }
    PrintWriter out = new PrintWriter(shell.out(), false, UTF_8);
    CommandLine line = commandLine(arguments.isEmpty() ? "" : arguments.getFirst()).setOut(out);
    try {
      CommandLine.ParseResult parsed = line.parseArgs(arguments.toArray(String[]::new));
      if (CommandLine.printHelpIfRequested(parsed)) {
        return 0;
      }
      refuseOptionsBeforeSubcommands(parsed);
      Subcommand command = parsed.asCommandLineList().getLast().getCommand();
      return command.run(shell);
    } catch (CommandLine.ParameterException e) {
      shell.error(explain(e));
      shell.note(
          "\""
              + e.getCommandLine().getCommandSpec().qualifiedName()
              + " --help\" shows how to use it");
      return CommandException.BAD_USAGE;
    } catch (SyntaxException e) {
      shell.error(e.getMessage());
      return CommandException.BAD_USAGE;
    } finally {
      out.flush();
    }
  }

  private static String explain(CommandLine.ParameterException failure) {
    if (!(failure instanceof CommandLine.UnmatchedArgumentException unmatched)) {
      return String.valueOf(failure.getMessage());
    }
    String word = SyntaxException.quote(unmatched.getUnmatched().getFirst());
    if (unmatched.isUnknownOption()) {
      List<String> guesses = unmatched.getSuggestions();
      return "unknown option "
          + word
          + (guesses.isEmpty() ? "" : "; did you mean " + guesses.getFirst() + "?");
    }
    Set<String> commands = failure.getCommandLine().getSubcommands().keySet();
    return commands.isEmpty()
        ? "unexpected argument " + word
        : "unknown command " + word + "; use one of " + String.join(", ", commands);
  }

  /** Only the last command runs, so an option of one before it would be lost. */
  private static void refuseOptionsBeforeSubcommands(CommandLine.ParseResult parsed) {
    for (CommandLine.ParseResult level = parsed;
        level.hasSubcommand();
        level = level.subcommand()) {
      if (!level.matchedOptions().isEmpty()) {
        throw new SyntaxException(
            level.matchedOptions().getFirst().longestName()
                + " stands before \""
                + level.subcommand().commandSpec().name()
                + "\"; give options after it");
      }
    }
  }

  /** Reading a subcommand's annotations is slow, so all are read only when none is named. */
  static CommandLine commandLine(String named) {
    Map<String, Supplier<Subcommand>> commands = new LinkedHashMap<>();
    commands.put("up", Up::new);
    commands.put("replay", Replay::new);
    commands.put("submit", SubmitCommand::new);
    commands.put("jobs", JobsCommand::new);
    commands.put("show", ShowCommand::new);
    commands.put("why", WhyCommand::new);
    commands.put("top", TopCommand::new);
    commands.put("plan", PlanCommand::new);
    commands.put("logs", LogsCommand::new);
    commands.put("wait", WaitCommand::new);
    commands.put("cancel", FilteredCommand.Cancel::new);
    commands.put("hold", FilteredCommand.Hold::new);
    commands.put("release", FilteredCommand.Release::new);
    commands.put("requeue", ControlCommand.Requeue::new);
    commands.put("suspend", ControlCommand.Suspend::new);
    commands.put("signal", ControlCommand.Signal::new);
    commands.put("update", UpdateCommand::new);
    commands.put("profile", ProfileCommand::new);
    commands.put("nodes", NodesCommand::new);
    commands.put("partitions", PartitionsCommand::new);
    commands.put("managers", ManagersCommand::new);
    commands.put("qos", QosCommand::new);
    commands.put("reservations", ReservationsCommand::new);
    commands.put("policy", PolicyCommand::new);
    commands.put("topology", TopologyCommand::new);
    commands.put("apply", ApplyCommand::new);
    commands.put("import", ImportCommand::new);
    commands.put("delete", DeleteCommand::new);
    commands.put("pause", PauseCommand.Pause::new);
    commands.put("resume", PauseCommand.Resume::new);
    commands.put("account", AccountCommand::new);
    commands.put("award", AwardCommand::new);
    commands.put("programme", ProgrammeCommand::new);
    commands.put("shares", SharesCommand::new);
    commands.put("usage", UsageCommand::new);
    commands.put("budgets", BudgetsCommand::new);
    commands.put("report", ReportCommand::new);
    commands.put("directory", DirectoryCommand::new);
    commands.put("users", UsersCommand::new);
    commands.put("portal", PortalCommand::new);
    commands.put("audit", AuditLogCommand::new);
    commands.put("whoami", WhoamiCommand::new);
    commands.put("doctor", DoctorCommand::new);
    commands.put("token", TokenCommand::new);
    commands.put("completion", Completion::new);
    if (commands.containsKey(named)) {
      commands.keySet().retainAll(Set.of(named));
    }
    CommandLine line = new CommandLine(new AllotCommand());
    commands.forEach((name, command) -> line.addSubcommand(name, command.get()));
    return line.setExpandAtFiles(false)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setColorScheme(CommandLine.Help.defaultColorScheme(CommandLine.Help.Ansi.OFF));
  }

  @Override
  public int run(Shell shell) {
    shell.out().print(version ? Shell.version() + "\n" : spec.commandLine().getUsageMessage());
    return 0;
  }

  /** The launcher starts a cluster itself; this only lists the command in the help. */
  @Command(description = "Start a whole cluster on this machine.")
  static final class Up extends Subcommand {
    @Override
    public int run(Shell shell) {
      throw new CommandException("only the allot script starts a cluster; run \"./allot up\"");
    }
  }

  /** The launcher starts the simulator itself; this only lists the command in the help. */
  @Command(description = "Replay a workload log under one or more policies.")
  static final class Replay extends Subcommand {
    @Override
    public int run(Shell shell) {
      throw new CommandException(
          "only the allot script replays a log; run \"allot replay --help\"");
    }
  }

  @Command(
      description = "Print a script that completes commands in bash or zsh.",
      footer = "  source <(allot completion bash)")
  static final class Completion extends Subcommand {
    enum Dialect {
      BASH,
      ZSH
    }

    @Parameters(paramLabel = "SHELL", arity = "0..1", description = "bash (the default) or zsh.")
    Dialect dialect = Dialect.BASH;

    @Override
    public int run(Shell shell) {
      if (dialect == Dialect.ZSH) {
        shell
            .out()
            .println("(( $+functions[compdef] )) || { autoload -U +X compinit && compinit; }");
      }
      CommandLine all = commandLine("");
      SubmitCommand.describe(requireNonNull(all.getSubcommands().get("submit")));
      SubmitCommand.describe(
          requireNonNull(
              requireNonNull(all.getSubcommands().get("profile")).getSubcommands().get("run")),
          ProfileRunCommand.table());
      shell.out().print(AutoComplete.bash("allot", all));
      return 0;
    }
  }
}
