package dev.allot.cli.client;

import dev.allot.cli.shell.CommandException;

/** A call that the cluster refused or did not answer. */
public final class ApiException extends CommandException {
  private final int httpStatus;
  private final boolean maybeDone;
  private final long waitSeconds;

  private ApiException(int httpStatus, boolean maybeDone, long waitSeconds, String message) {
    super(isOutage(httpStatus) ? OUTAGE : FAILED, message);
    this.httpStatus = httpStatus;
    this.maybeDone = maybeDone;
    this.waitSeconds = waitSeconds;
  }

  static ApiException answered(int httpStatus, String message) {
    return new ApiException(httpStatus, httpStatus >= 500, 0, message);
  }

  static ApiException unanswered(boolean sent, String message) {
    return new ApiException(503, sent, 0, message);
  }

  /** Whether the same call may work later. */
  public boolean isOutage() {
    return isOutage(httpStatus);
  }

  public boolean isNotFound() {
    return httpStatus == 404;
  }

  public boolean isDenied() {
    return httpStatus == 403;
  }

  /** Whether every other call would fail alike. */
  public boolean isGeneral() {
    return isOutage() || httpStatus == 401;
  }

  /** Whether the cluster may have acted on the call all the same. */
  public boolean maybeDone() {
    return maybeDone;
  }

  /** Takes the Retry-After of a refusal for load. That of an outage is only a guess. */
  ApiException retryAfter(long seconds) {
    return httpStatus == 429
        ? new ApiException(
            httpStatus,
            maybeDone,
            Math.clamp(seconds, 0, Integer.MAX_VALUE),
            String.valueOf(getMessage()))
        : this;
  }

  /** How long the cluster has asked to be left alone. */
  long waitMillis() {
    return waitSeconds * 1000;
  }

  ApiException with(String advice) {
    return new ApiException(
        httpStatus,
        maybeDone,
        waitSeconds,
        getMessage() + (getMessage().endsWith(".") ? " " : ". ") + advice);
  }

  ApiException saying(String message) {
    return new ApiException(httpStatus, maybeDone, waitSeconds, message);
  }

  private static boolean isOutage(int httpStatus) {
    return httpStatus == 429 || (httpStatus >= 502 && httpStatus <= 504);
  }
}
