package dev.allot.cli.slurm;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.allot.cli.shell.CommandException;
import dev.allot.cli.shell.Shell;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.Optional;

/** Asks questions on standard output, and reads the answers from standard input. */
final class Prompter {
  private final Shell shell;
  private final BufferedReader answers;

  Prompter(Shell shell) {
    this.shell = shell;
    answers = new BufferedReader(new InputStreamReader(shell.in(), UTF_8));
  }

  /** The next line, or empty at the end of the input. */
  Optional<String> ask(String prompt) {
    shell.out().print(prompt);
    shell.out().flush();
    try {
      return Optional.ofNullable(answers.readLine());
    } catch (IOException e) {
      throw new CommandException("cannot read standard input: " + e.getMessage());
    }
  }
}
