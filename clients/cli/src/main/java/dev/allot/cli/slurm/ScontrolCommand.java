package dev.allot.cli.slurm;

import dev.allot.api.v1.CreateTokenRequest;
import dev.allot.api.v1.Role;
import dev.allot.api.v1.Token;
import dev.allot.cli.shell.CommandException;
import dev.allot.cli.shell.Shell;
import dev.allot.client.ApiException;
import dev.allot.client.ClientException;
import dev.allot.slurm.Printable;
import dev.allot.slurm.SyntaxException;
import dev.allot.slurm.commands.sacctmgr.Sacctmgr;
import dev.allot.slurm.commands.scontrol.Assignments;
import dev.allot.slurm.commands.scontrol.Scontrol;
import dev.allot.slurm.json.ClusterJson;
import dev.allot.slurm.json.JsonAnswer;
import dev.allot.slurm.options.Argument;
import dev.allot.slurm.options.Arguments;
import dev.allot.slurm.options.GivenOption;
import dev.allot.slurm.values.Counts;
import dev.allot.slurm.values.TimeSpans;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * Shows and changes jobs, nodes, partitions and reservations, by one command or by those on
 * standard input.
 */
final class ScontrolCommand extends SlurmCommand {
  private static final Duration TOKEN_LIFETIME = Duration.ofMinutes(30);

  /** The options in force. A command such as "oneliner" adds to them for the lines after it. */
  private final List<GivenOption> options = new ArrayList<>();

  ScontrolCommand(Shell shell) {
    super(
        shell,
        Scontrol.TABLE,
        """
        [OPTION]... [COMMAND]
        With no command, reads commands from standard input.
          show job|node|partition|reservation|licenses|topology [NAME], show config
          show hostnames|hostlist|hostlistsorted [HOSTS]
          hold|uhold|release|requeue|requeuehold|suspend|resume|top JOBS
          update JobId=|NodeName=|PartitionName=|ReservationName=NAME KEY=VALUE...
          create|delete PartitionName=|ReservationName=NAME [KEY=VALUE]...
          notify JOB MESSAGE, wait_job JOB, write batch_script JOB [FILE|-]
          reboot|cancel_reboot HOSTS, completing, token [lifespan=SECONDS], ping\
        """,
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
    options.addAll(arguments.options());
    List<String> words = arguments.operands().stream().map(Argument::text).toList();
    return words.isEmpty() ? readCommands() : command(words);
  }

  /** As in Slurm, a line that fails does not stop those after it. */
  private int readCommands() {
    Prompter prompter = new Prompter(shell);
    String prompt = shell.process().isOnTerminal() ? "scontrol: " : "";
    int status = 0;
    List<String> words = List.of();
    for (Optional<String> line = prompter.ask(prompt);
        line.isPresent() && !line.get().strip().matches("(?i)exit|quit");
        line = prompter.ask(prompt)) {
      try {
        words = line.get().strip().equals("!!") ? words : Sacctmgr.words(line.get());
        status = Math.max(status, words.isEmpty() ? 0 : command(words));
      } catch (SyntaxException | CommandException | ClientException e) {
        if (prompt.isEmpty() && e instanceof ApiException refusal && refusal.affectsAllCalls()) {
          throw e;
        }
        shell.error(e.getMessage());
        status = CommandException.FAILED;
      }
    }
    return status;
  }

  private int command(List<String> words) {
    String first = words.getFirst().toLowerCase(Locale.ROOT);
    if (Scontrol.REFUSED.containsKey(first)) {
      throw new CommandException("not supported: " + first + "; " + Scontrol.REFUSED.get(first));
    }
    List<String> rest = words.subList(1, words.size());
    String verb = Scontrol.keyword(first, Scontrol.VERBS).orElse("");
    Arguments inForce = new Arguments(options, List.of());
    ScontrolJobs jobs = new ScontrolJobs(shell);
    ScontrolChanges changes = new ScontrolChanges(shell);
    return switch (verb) {
      case "show" -> new ScontrolShow(shell, inForce).run(rest);
      case "update", "create", "delete" -> changes.change(verb, rest);
      case "hold", "holdu", "uhold", "release", "requeue", "requeuehold", "resume", "suspend" ->
          jobs.control(verb, rest);
      case "top" -> new ScontrolTop(shell).run(rest);
      case "notify" -> jobs.notify(rest);
      case "wait_job" -> jobs.awaitNodes(rest);
      case "completing" -> jobs.completing();
      case "write" -> jobs.write(rest);
      case "reboot" -> changes.reboot(rest);
      case "cancel_reboot" -> changes.cancelReboot(rest);
      case "ping" -> ping(inForce);
      case "token" -> token(new Assignments(rest));
      case "help", "version" -> run(List.of("--" + verb));
      case "all", "details", "oneliner", "quiet", "verbose", "hide", "local" -> {
        Arguments more = table().parse(Argument.ofCommandLine(List.of("--" + verb)));
        warnOfIgnored(more);
        options.addAll(more.options());
        yield rest.isEmpty() ? 0 : refuse(shell, "too many arguments for keyword:" + verb);
      }
      case "exit", "quit" -> 0;
      case "reconfigure" -> {
        shell.warn("reconfigure has no effect: allot apply changes settings at once");
        yield 0;
      }
      default -> refuse(shell, "invalid keyword: " + words.getFirst());
    };
  }

  /** Prints an error without the program's name, as Slurm's scontrol does, and returns 1. */
  static int refuse(Shell shell, String line) {
    shell.out().flush();
    shell.err().println(Printable.line(line));
    return CommandException.FAILED;
  }

  static String pingLine(Shell shell, boolean up) {
    return "Slurmctld(primary) at " + shell.client().host() + " is " + (up ? "UP" : "DOWN");
  }

  private int ping(Arguments arguments) {
    boolean up = true;
    long began = System.nanoTime();
    try {
      shell.client().partitions();
    } catch (ApiException e) {
      if (!e.isOutage()) {
        throw e;
      }
      up = false;
    }
    if (JsonAnswer.isAskedFor(arguments)) {
      shell.print(
          ClusterJson.ping(
              shell.client().host(),
              up,
              Duration.ofNanos(System.nanoTime() - began),
              arguments.last("json").filter(parser -> !parser.isEmpty()).orElse(JsonAnswer.PARSER)),
          arguments);
    } else {
      shell.out().println(pingLine(shell, up));
    }
    return up ? 0 : CommandException.FAILED;
  }

  /** A user's token, for slurmrestd's routes. */
  private int token(Assignments words) {
    Duration lifetime =
        words
            .take("lifes|pan")
            .map(text -> Duration.ofSeconds(Counts.parse(text, 1)))
            .orElse(TOKEN_LIFETIME);
    CreateTokenRequest request =
        CreateTokenRequest.newBuilder()
            .setSubject(words.take("user|name").orElseGet(shell.client().jobs()::me))
            .setRole(Role.ROLE_USER)
            .setLifetime(TimeSpans.message(lifetime))
            .build();
    words.finish();
    shell
        .out()
        .println(
            "SLURM_JWT="
                + shell
                    .client()
                    .post("/v1/tokens", request, Token.getDefaultInstance(), false)
                    .getToken());
    return 0;
  }
}
