package dev.allot.cli.steps;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.allot.cli.shell.CommandException;
import java.io.IOException;
import java.util.Optional;
import java.util.stream.Stream;

/** Puts the terminal on standard input, if there is one, in raw mode until it is closed. */
final class RawTerminal implements AutoCloseable {
  private static final String USUAL_SIZE = "24 80";

  private final Optional<String> before = stty("-g");

  RawTerminal() {
    before.ifPresent(_ -> stty("raw", "-echo"));
  }

  static boolean isPresent() {
    return stty("-g").isPresent();
  }

  /** "ROWS COLUMNS". */
  static String size() {
    return stty("size").orElse(USUAL_SIZE);
  }

  @Override
  public void close() {
    before.ifPresent(RawTerminal::stty);
  }

  private static Optional<String> stty(String... arguments) {
    try {
      Process stty =
          new ProcessBuilder(Stream.concat(Stream.of("stty"), Stream.of(arguments)).toList())
              .redirectInput(ProcessBuilder.Redirect.INHERIT)
              .redirectError(ProcessBuilder.Redirect.DISCARD)
              .start();
      String answer = new String(stty.getInputStream().readAllBytes(), UTF_8).strip();
      return stty.onExit().join().exitValue() == 0 ? Optional.of(answer) : Optional.empty();
    } catch (IOException e) {
      throw new CommandException("--pty needs the program stty: " + e.getMessage());
    }
  }
}
