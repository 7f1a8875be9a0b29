package dev.allot.engine.explain;

/** Whether a wait is as it should be, and why. */
public record Outlook(Kind kind, String reason) {
  /** The verdict. */
  public enum Kind {
    NOT_WAITING,
    EXPECTED,
    UNEXPECTED,
    /** Waiting will not help. */
    NEVER
  }
}
