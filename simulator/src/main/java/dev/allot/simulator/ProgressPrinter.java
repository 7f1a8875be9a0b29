package dev.allot.simulator;

import java.io.Console;
import java.io.PrintWriter;
import java.util.Locale;
import java.util.Optional;
import java.util.function.IntConsumer;

/** Prints how far a replay has got: in place on a terminal, and otherwise at each quarter. */
final class ProgressPrinter implements IntConsumer {
  private static final int QUARTER = 25;

  private final PrintWriter err;
  private final boolean terminal =
      Optional.ofNullable(System.console()).filter(Console::isTerminal).isPresent();
  private final String name;
  private final int jobs;
  private final long startNanos = System.nanoTime();
  private int shown;

  ProgressPrinter(PrintWriter err, String name, int jobs) {
    this.err = err;
    this.name = name;
    this.jobs = jobs;
  }

  @Override
  public void accept(int submitted) {
    int percent = (int) (100L * submitted / jobs);
    if (terminal ? percent > shown : percent / QUARTER > shown / QUARTER) {
      shown = percent;
      err.print(name + ": " + percent + "%" + (terminal ? "\r" : "\n"));
      err.flush();
    }
  }

  void finish() {
    err.printf(
        Locale.ROOT, "%s: replayed in %.1f s%n", name, (System.nanoTime() - startNanos) / 1e9);
  }
}
