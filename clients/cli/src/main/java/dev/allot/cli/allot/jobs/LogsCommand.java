package dev.allot.cli.allot.jobs;

import dev.allot.cli.allot.parsing.Subcommand;
import dev.allot.cli.shell.Shell;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    description = "Print a job's output, or that of an array's tasks in turn.",
    footer = {"  allot logs -f 42", "  allot logs --stderr 42 | tail"})
public final class LogsCommand extends Subcommand {
  @Parameters(paramLabel = "JOB", description = "The id of a job, an array or its tasks.")
  String id = "";

  @Option(
      names = {"-f", "--follow"},
      description = "Wait for the job to start, and print until it ends.")
  boolean follow;

  @Option(names = "--stderr", description = "Print the error file.")
  boolean stderr;

  @Option(names = "--raw", description = "Send control characters even to a terminal.")
  boolean raw;

  @Override
  public int run(Shell shell) {
    new JobOutput(shell, stderr, follow, raw).print(id(id));
    return 0;
  }
}
