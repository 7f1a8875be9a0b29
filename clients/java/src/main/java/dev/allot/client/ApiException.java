package dev.allot.client;

import java.time.Duration;

/** The cluster refused a call, or did not answer it. */
public final class ApiException extends ClientException {
  private final int status;
  private final String field;
  private final boolean maybeDone;
  private final Duration retryAfter;

  private ApiException(
      int status, String field, boolean maybeDone, Duration retryAfter, String message) {
    super(message);
    this.status = status;
    this.field = field;
    this.maybeDone = maybeDone;
    this.retryAfter = retryAfter;
  }

  /** Retry-After is obeyed only in a refusal for load. In an outage it is the server's guess. */
  static ApiException answered(int status, String field, long retryAfterSeconds, String message) {
    long seconds = status == 429 ? Math.clamp(retryAfterSeconds, 0, Integer.MAX_VALUE) : 0;
    return new ApiException(status, field, status >= 500, Duration.ofSeconds(seconds), message);
  }

  static ApiException unanswered(boolean sent, String message) {
    return new ApiException(503, "", sent, Duration.ZERO, message);
  }

  /** The HTTP status of the answer, or 503 if there was none. */
  public int status() {
    return status;
  }

  /** The field with a bad value, such as "resources.nodes". Empty if no one field is at fault. */
  public String field() {
    return field;
  }

  @Override
  public boolean isOutage() {
    return status == 429 || (status >= 502 && status <= 504);
  }

  public boolean isNotFound() {
    return status == 404;
  }

  public boolean isDenied() {
    return status == 403;
  }

  /** Whether any other call would fail too, because of an outage or a token that is not valid. */
  public boolean affectsAllCalls() {
    return isOutage() || status == 401;
  }

  /** Whether the cluster may have acted on the call even though it failed. */
  boolean maybeDone() {
    return maybeDone;
  }

  /** How long the cluster has asked the client to wait before it calls again. */
  Duration retryAfter() {
    return retryAfter;
  }

  ApiException withAdvice(String advice) {
    return withMessage(getMessage() + (getMessage().endsWith(".") ? " " : ". ") + advice);
  }

  ApiException withMessage(String message) {
    return new ApiException(status, field, maybeDone, retryAfter, message);
  }
}
