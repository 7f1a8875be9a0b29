package dev.allot.cli.shell;

import static java.util.Objects.requireNonNull;

import dev.allot.client.ClientException;

/** Ends a command with a message that names the cause and the fix. */
public final class CommandException extends RuntimeException {
  public static final int FAILED = 1;
  public static final int BAD_USAGE = 2;

  /** The cluster did not answer, and the same command may work later. It is EX_TEMPFAIL. */
  private static final int OUTAGE = 75;

  private final int exitStatus;

  public CommandException(String message) {
    this(FAILED, message);
  }

  public CommandException(int exitStatus, String message) {
    super(message);
    this.exitStatus = exitStatus;
  }

  /** The exit status of the allot command after a call that failed. */
  public static int exitStatus(ClientException failure) {
    return failure.isOutage() ? OUTAGE : FAILED;
  }

  public int exitStatus() {
    return exitStatus;
  }

  @Override
  public String getMessage() {
    return requireNonNull(super.getMessage());
  }
}
