package dev.allot.engine;

/** Carries a refusal out of a check. It is thrown only before anything has been changed. */
final class Refusal extends RuntimeException {
  private final transient Outcome.Refused refused;

  Refusal(Outcome.Refused refused) {
    super(refused.message(), null, false, false);
    this.refused = refused;
  }

  Refusal(Outcome.Kind kind, String message) {
    this(new Outcome.Refused(kind, message));
  }

  static Refusal invalid(String field, String message) {
    return new Refusal(new Outcome.Refused(Outcome.Kind.INVALID, field, message, 0));
  }

  Outcome.Refused refused() {
    return refused;
  }
}
