package dev.allot.cli.shell;

import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * The process of srun and its like, which stays with its command and does what a JVM cannot do for
 * it.
 */
public interface Attendant {
  /** A file that the process has open until it ends. */
  interface OpenFile {
    /** With the bits of its kind. */
    int mode();

    long modifiedSeconds();

    /** The next piece, which is empty at the end. */
    byte[] read() throws IOException;

    /** A failure to write is told to {@link #onWriteFailure}. */
    OutputStream output();
  }

  /** How a file is opened. */
  enum Access {
    READ,
    TRUNCATE,
    APPEND
  }

  /** The working directory, as {@link RawText}. */
  String directory();

  /** Catches signals from now on. Each comes by its name, without "SIG", on a thread of its own. */
  void onSignal(Consumer<String> handler);

  /** For output that could not be written. The action must not block. */
  void onWriteFailure(Runnable action);

  /** Returns once all that was sent has been written, or its failure has been told. */
  void settle();

  /** The next piece of standard input, which is empty at its end. Only one thread may read. */
  byte[] readInput() throws InterruptedException;

  OpenFile open(String path, Access access) throws IOException;

  /**
   * Puts the terminal, if there is one, in raw mode or back, and gives its size as "ROWS COLUMNS".
   */
  String setRaw(boolean raw);

  /** Runs a child with the process's own streams, and gives its exit status. */
  int run(String directory, List<String> command, Map<String, String> variables)
      throws InterruptedException;

  /** Sends that child a signal. */
  void signalChild(int number);
}
