package dev.allot.cli.slurm;

import static dev.allot.slurm.options.Option.ignored;
import static dev.allot.slurm.options.Option.works;

import dev.allot.api.v1.JobView;
import dev.allot.cli.shell.CommandException;
import dev.allot.cli.shell.Shell;
import dev.allot.client.ApiException;
import dev.allot.slurm.Printable;
import dev.allot.slurm.SyntaxException;
import dev.allot.slurm.jobs.JobSelection;
import dev.allot.slurm.options.Argument;
import dev.allot.slurm.options.Arguments;
import dev.allot.slurm.options.Option;
import dev.allot.slurm.options.OptionTable;
import dev.allot.slurm.options.ThisCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Optional;

/** Shows and changes jobs, nodes, partitions and reservations. */
final class ScontrolCommand extends SlurmCommand {
  private static final OptionTable TABLE =
      new OptionTable(
              List.of(
                  works("o,oneliner", "One line for each record"),
                  works("d,details", "What a job holds on each node"),
                  works("a,all", "All partitions (none is ever hidden)"),
                  works("hide", "Without hidden partitions (none is)"),
                  works("local", "Only this cluster (there is no other)"),
                  works("Q,quiet", "Print only errors and what was asked for (the default)"),
                  ThisCluster.OPTION,
                  works("h,help", "Show this help"),
                  works("usage", "The same as --help"),
                  works("V,version", "Show the version"),
                  ignored("v,verbose", "there is nothing more to print")))
          .plus(Option.unsupported("federation F,future json sibling u,uid=X yaml"));

  /** A word stands for the first of these that it begins. */
  private static final List<String> VERBS =
      List.of(
          "show",
          "update",
          "hold",
          "uhold",
          "release",
          "requeue",
          "resume",
          "suspend",
          "create",
          "delete",
          "ping",
          "reboot",
          "write",
          "version",
          "reconfigure");

  ScontrolCommand(Shell shell) {
    super(
        shell,
        TABLE,
        """
        [OPTION]... COMMAND
          show job|node|partition|reservation [NAME], show licenses|config
          show hostnames|hostlist|hostlistsorted [HOSTS]
          hold|release|requeue|suspend|resume JOBS
          update JobId=|NodeName=|PartitionName=|ReservationName=NAME KEY=VALUE...
          create|delete PartitionName=|ReservationName=NAME [KEY=VALUE]...
          write batch_script JOB [FILE|-], reboot HOSTS, ping""",
        """
        scontrol show job 42
        scontrol update JobId=42 TimeLimit=2:00:00
        scontrol update NodeName=n1 State=DRAIN Reason='bad fan'
        """);
  }

  @Override
  int execute(Arguments arguments) {
    arguments.requireSupported();
    warnOfNoEffect(arguments);
    List<String> words = arguments.operands().stream().map(Argument::text).toList();
    if (words.isEmpty()) {
      throw new SyntaxException("a command is missing, such as \"show job\"; --help lists them");
    }
    List<String> rest = words.subList(1, words.size());
    String verb = keyword(words.getFirst(), VERBS).orElse("");
    ScontrolChanges changes = new ScontrolChanges(shell);
    return switch (verb) {
      case "show" ->
          new ScontrolShow(shell, arguments.has("oneliner"), arguments.has("details")).run(rest);
      case "update", "create", "delete" -> changes.change(verb, rest);
      case "hold", "uhold", "release", "requeue", "resume", "suspend" ->
          changes.control(verb, rest);
      case "reboot" -> changes.reboot(rest);
      case "ping" -> ping();
      case "write" -> write(rest);
      case "version" -> {
        shell.out().println(version());
        yield 0;
      }
      case "reconfigure" -> {
        shell.warn("reconfigure has no effect: allot apply changes settings at once");
        yield 0;
      }
      default -> refuse(shell, "invalid keyword: " + words.getFirst());
    };
  }

  static Optional<String> keyword(String word, List<String> choices) {
    return choices.stream()
        .filter(choice -> !word.isEmpty() && choice.regionMatches(true, 0, word, 0, word.length()))
        .findFirst();
  }

  /** Prints an error without the program's name, as Slurm's scontrol does, and returns 1. */
  static int refuse(Shell shell, String line) {
    shell.out().flush();
    shell.err().println(Printable.line(line));
    return CommandException.FAILED;
  }

  private int ping() {

    boolean up = true;
    try {
      shell.client().partitions();
    } catch (ApiException e) {
      if (!e.isOutage()) {
        throw e;
      }
      up = false;
    }
    shell
        .out()
        .println("Slurmctld(primary) at " + shell.client().host() + " is " + (up ? "UP" : "DOWN"));
    return up ? 0 : CommandException.FAILED;
  }

  private int write(List<String> words) {
    if (words.size() < 2
        || words.size() > 3
        || keyword(words.getFirst(), List.of("batch_script")).isEmpty()) {
      throw new SyntaxException("write takes: batch_script JOB [FILE|-]");
    }
    String id = JobSelection.ids(List.of(words.get(1)), "Invalid job id specified: ").getFirst();
    String script = shell.client().jobs().get(id, JobView.JOB_VIEW_FULL).getScript();
    String file = words.size() == 3 ? words.getLast() : "slurm-" + id + ".sh";
    if (file.equals("-")) {
      shell.out().print(script);
      return 0;
    }
    try {
      Files.writeString(shell.directory().resolve(file), script);
    } catch (IOException e) {
      throw new CommandException(
          "cannot write " + file + " (" + e + "); name another file, or - for the output");
    }
    shell.out().println("batch script for job " + id + " written to " + file);
    return 0;
  }
}
