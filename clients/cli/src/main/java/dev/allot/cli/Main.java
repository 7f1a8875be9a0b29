package dev.allot.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.allot.api.v1.SubmitJobRequest;
import dev.allot.cli.allot.AllotCommand;
import dev.allot.cli.shell.CallingProcess;
import dev.allot.cli.shell.CommandException;
import dev.allot.cli.shell.OutputClosedException;
import dev.allot.cli.shell.Shell;
import dev.allot.cli.shell.ThisProcess;
import dev.allot.cli.slurm.SlurmCommand;
import dev.allot.cli.warm.CallHandler;
import dev.allot.cli.warm.WarmServer;
import dev.allot.client.ClientException;
import java.io.BufferedOutputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Runs the command that the first argument names, which is allot or a Slurm-named command. */
public final class Main {
  static final WarmServer.Commands COMMANDS = Main::run;

  private Main() {}

  public static void main(String[] args) {
    boolean warm = args.length == 2 && args[0].equals("allot-warm");
    if (warm || (args.length > 0 && args[0].equals("sbatch"))) {
      prepareSubmission();
    }
    if (warm) {
      WarmServer.serve(Path.of(args[1]), COMMANDS);
      return;
    }
    if (args.length == 1 && args[0].equals("allot-steps")) {
      WarmServer.serve(null, COMMANDS);
      return;
    }
    if (args.length == 1 && args[0].equals("allot-once")) {
      new CallHandler(COMMANDS).serveInherited();
      System.exit(0);
    }
    boolean launches = launches(args);
    Path directory = ThisProcess.directory();
    System.exit(
        run(
            launches ? ThisProcess.arguments(List.of(args)) : List.of(args),
            callersEnvironment(launches ? ThisProcess.environment() : System.getenv()),
            directory,
            System.in,
            new FileOutputStream(FileDescriptor.out),
            new FileOutputStream(FileDescriptor.err),
            new ThisProcess(directory, true)));
  }

  /** Runs a command in this process, and gives its exit status. Output is UTF-8. */
  public static int run(
      List<String> args,
      Map<String, String> environment,
      Path workingDirectory,
      InputStream in,
      OutputStream out,
      OutputStream err) {
    Path directory = workingDirectory.toAbsolutePath();
    return run(args, environment, directory, in, out, err, new ThisProcess(directory, false));
  }

  static int run(
      List<String> args,
      Map<String, String> environment,
      Path directory,
      InputStream in,
      OutputStream out,
      OutputStream err,
      CallingProcess process) {
    Shell shell =
        new Shell(
            args.isEmpty() ? "allot" : args.getFirst(),
            environment,
            directory,
            in,
            new PrintStream(new BufferedOutputStream(out, 1 << 16), false, UTF_8),
            new PrintStream(err, true, UTF_8),
            process);
    int status = dispatch(shell, args.stream().skip(1).toList());
    // This flushes too. It is silent, since the usual cause is a pipe whose reader has had enough.
    return shell.out().checkError() ? Math.max(status, CommandException.FAILED) : status;
  }

  private static int dispatch(Shell shell, List<String> arguments) {
    try {
      if (shell.program().equals("allot")) {
        return AllotCommand.run(shell, arguments);
      }
      return SlurmCommand.of(shell)
          .orElseThrow(
              () ->
                  new CommandException(
                      CommandException.BAD_USAGE,
                      "the first argument must be allot, sbatch, srun, salloc, sattach, sbcast, sstat, squeue, sinfo, scontrol, scancel, sdiag, scrontab, sacct, seff, sacctmgr, sreport, sshare or sprio"))
          .run(arguments);
    } catch (CommandException e) {
      shell.error(e.getMessage());
      return e.exitStatus();
    } catch (ClientException e) {
      shell.error(e.getMessage());
      return CommandException.exitStatus(e);
    } catch (OutputClosedException e) {
      return CommandException.FAILED;
    } catch (RuntimeException e) {
      shell.error("this is a bug in Allot; please report it with the command that you ran: " + e);
      return CommandException.FAILED;
    }
  }

  /** Whether the command hands its arguments and variables on to a program. */
  private static boolean launches(String[] args) {
    return args.length > 1
        ? args[0].equals("sbatch") || args[1].equals("submit")
        : args.length == 1;
  }

  /** The launcher replaces LC_ALL, and passes the caller's as "LC_ALL=VALUE", or "" if unset. */
  private static Map<String, String> callersEnvironment(Map<String, String> own) {
    Map<String, String> environment = new HashMap<>(own);
    String locale = System.getProperty("allot.locale");
    if (locale != null) {
      environment.compute(
          "LC_ALL", (name, _) -> locale.isEmpty() ? null : locale.substring(name.length() + 1));
    }
    return environment;
  }

  /** The map of variables needs the descriptors, which another core can build in the meantime. */
  static void prepareSubmission() {
    Thread.ofPlatform().daemon().start(() -> requireNonNull(SubmitJobRequest.getDescriptor()));
  }
}
