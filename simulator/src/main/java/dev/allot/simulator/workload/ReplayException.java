package dev.allot.simulator.workload;

/** A fault in what the user gave, as a sentence with its fix. */
public final class ReplayException extends RuntimeException {
  public ReplayException(String message) {
    super(message);
  }
}
