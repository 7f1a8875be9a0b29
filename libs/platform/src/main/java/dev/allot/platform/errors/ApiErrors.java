package dev.allot.platform.errors;

import com.google.common.base.Throwables;
import com.google.protobuf.Any;
import com.google.protobuf.util.Durations;
import com.google.rpc.BadRequest;
import com.google.rpc.RetryInfo;
import io.grpc.Status;
import io.grpc.StatusException;
import io.grpc.StatusRuntimeException;
import io.grpc.protobuf.StatusProto;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.dao.DataAccessResourceFailureException;
import org.springframework.dao.RecoverableDataAccessException;
import org.springframework.dao.TransientDataAccessException;
import org.springframework.transaction.TransactionException;

/** Builds the errors that a gRPC method throws. A message names the cause and the fix. */
public final class ApiErrors {
  private static final Logger LOG = LoggerFactory.getLogger(ApiErrors.class);
  private static final int MAX_MESSAGE_CHARACTERS = 1000;
  private static final int MAX_QUOTED_CHARACTERS = 60;
  private static final String DISK_FULL = "53100";
  private static final Any RETRY_SOON =
      Any.pack(RetryInfo.newBuilder().setRetryDelay(Durations.fromSeconds(1)).build());

  private ApiErrors() {}

  /**
   * A field holds a bad value. The field is named as in JSON, such as {@code resources.nodes}, or
   * is empty if no one field is at fault.
   */
  public static StatusRuntimeException invalid(String field, String problem) {
    BadRequest.FieldViolation violation =
        BadRequest.FieldViolation.newBuilder()
            .setField(field)
            .setDescription(cut(problem, MAX_MESSAGE_CHARACTERS))
            .build();
    return error(
        Status.Code.INVALID_ARGUMENT,
        field.isEmpty() ? problem : field + ": " + problem,
        Any.pack(BadRequest.newBuilder().addFieldViolations(violation).build()));
  }

  public static StatusRuntimeException notFound(String message) {
    return error(Status.Code.NOT_FOUND, message);
  }

  public static StatusRuntimeException alreadyExists(String message) {
    return error(Status.Code.ALREADY_EXISTS, message);
  }

  public static StatusRuntimeException denied(String message) {
    return error(Status.Code.PERMISSION_DENIED, message);
  }

  /** The request is sound, but the present state does not allow it. */
  public static StatusRuntimeException precondition(String message) {
    return error(Status.Code.FAILED_PRECONDITION, message);
  }

  /** An outage: the same request may succeed soon. */
  public static StatusRuntimeException unavailable(String message) {
    return error(Status.Code.UNAVAILABLE, message, RETRY_SOON);
  }

  /** A limit on load was reached: the same request may succeed soon. */
  public static StatusRuntimeException exhausted(String message) {
    return error(Status.Code.RESOURCE_EXHAUSTED, message, RETRY_SOON);
  }

  /** The same, for a limit that knows how long to wait. */
  public static StatusRuntimeException exhausted(String message, Duration wait) {
    return error(
        Status.Code.RESOURCE_EXHAUSTED,
        message,
        Any.pack(
            RetryInfo.newBuilder().setRetryDelay(Durations.fromNanos(wait.toNanos())).build()));
  }

  /** The same refusal, of one item of a batch. */
  public static StatusRuntimeException within(String item, StatusRuntimeException refusal) {
    Status status = refusal.getStatus();
    String message = Objects.requireNonNullElse(status.getDescription(), "");
    return status.getCode() == Status.Code.INVALID_ARGUMENT
        ? invalid(item, message)
        : error(status.getCode(), item + ": " + message);
  }

  /** A user's text as it may stand in a message. */
  public static String quote(String text) {
    return '"'
        + cut(text, MAX_QUOTED_CHARACTERS)
            .replaceAll("[\\p{Cc}\\x{2028}-\\x{202e}\\x{2066}-\\x{2069}]", "?")
        + '"';
  }

  /** What a client is told of a failure. The cause of an unforeseen one stays in the log. */
  public static StatusException toStatus(Throwable failure) {
    return switch (failure) {
      case StatusException status -> status;
      case StatusRuntimeException status -> status.getStatus().asException(status.getTrailers());
      case TransientDataAccessException _,
          RecoverableDataAccessException _,
          DataAccessResourceFailureException _,
          TransactionException _ -> {
        LOG.warn("The database failed a call: {}", failure.toString());
        yield toStatus(unavailable(outage(failure) + " Try again shortly."));
      }
      default -> {
        LOG.error("A call failed", failure);
        yield Status.INTERNAL
            .withDescription("The service failed unexpectedly. Its log has the cause.")
            .asException();
      }
    };
  }

  /** What is wrong with the database, as a sentence. */
  public static String outage(Throwable failure) {
    return Throwables.getCausalChain(failure).stream()
            .anyMatch(
                cause -> cause instanceof SQLException sql && DISK_FULL.equals(sql.getSQLState()))
        ? "The database's disk is full, and an administrator must make room."
        : "The database is not answering.";
  }

  private static StatusRuntimeException error(Status.Code code, String message, Any... details) {
    // A status travels in the trailers, which clients limit to 8 KiB.
    return StatusProto.toStatusRuntimeException(
        com.google.rpc.Status.newBuilder()
            .setCode(code.value())
            .setMessage(cut(message, MAX_MESSAGE_CHARACTERS))
            .addAllDetails(List.of(details))
            .build());
  }

  private static String cut(String text, int most) {
    return text.length() <= most ? text : text.substring(0, most) + "...";
  }
}
