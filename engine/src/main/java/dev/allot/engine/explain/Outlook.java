package dev.allot.engine.explain;

/** A judgement of whether a job's wait is normal or needs someone's attention, with the reason. */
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
