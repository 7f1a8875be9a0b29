package dev.allot.scheduler.leader;

import dev.allot.engine.events.Outcome;
import dev.allot.platform.errors.ApiErrors;
import io.grpc.StatusRuntimeException;
import java.time.Duration;

/** The engine's refusals as the API's errors. */
public final class RefusalErrors {
  /** Room in the queue comes only as jobs end. */
  private static final Duration ROOM_RETRY = Duration.ofSeconds(5);

  private RefusalErrors() {}

  /** The prefix, which is empty or ends in a dot, says where in the request the job stands. */
  public static StatusRuntimeException error(Outcome.Refused refusal, String prefix) {
    String field = (prefix + refusal.field()).replaceFirst("\\.$", "");
    return switch (refusal.kind()) {
      case INVALID -> ApiErrors.invalid(field, refusal.message());
      case NOT_FOUND -> ApiErrors.notFound(refusal.message());
      case ALREADY_EXISTS ->
          ApiErrors.alreadyExists((field.isEmpty() ? "" : field + ": ") + refusal.message());
      case DENIED -> ApiErrors.denied(refusal.message());
      case WRONG_STATE -> ApiErrors.precondition(refusal.message());
      case NOT_READY, STALE -> ApiErrors.unavailable(refusal.message());
      case FULL -> ApiErrors.exhausted(refusal.message(), ROOM_RETRY);
    };
  }
}
