package dev.allot.simulator.workload;

/** A fault in the input to a replay. The message names the cause and the fix. */
public final class ReplayException extends RuntimeException {
  public ReplayException(String message) {
    super(message);
  }
}
