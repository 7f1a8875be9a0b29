package dev.allot.engine.events;

/**
 * Refuses an event from deep within a check. It is only thrown before anything has been changed.
 */
public final class RefusedException extends RuntimeException {
  private final transient Outcome.Refused refused;

  RefusedException(Outcome.Refused refused) {
    super(refused.message(), null, false, false);
    this.refused = refused;
  }

  public RefusedException(Outcome.Kind kind, String message) {
    this(new Outcome.Refused(kind, message));
  }

  public static RefusedException invalid(String field, String message) {
    return new RefusedException(new Outcome.Refused(Outcome.Kind.INVALID, field, message, 0));
  }

  public Outcome.Refused refused() {
    return refused;
  }
}
