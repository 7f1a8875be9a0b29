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

  static Outlook expected(String reason) {
    return new Outlook(Kind.EXPECTED, reason);
  }

  static Outlook unexpected(String reason) {
    return new Outlook(Kind.UNEXPECTED, reason);
  }

  static Outlook never(String reason) {
    return new Outlook(Kind.NEVER, reason);
  }
}
