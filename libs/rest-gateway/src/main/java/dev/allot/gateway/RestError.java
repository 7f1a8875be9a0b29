package dev.allot.gateway;

import com.google.protobuf.Any;
import com.google.protobuf.Duration;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.rpc.BadRequest;
import com.google.rpc.Code;
import com.google.rpc.RetryInfo;
import com.google.rpc.Status;
import dev.allot.platform.errors.ApiErrors;
import io.grpc.Metadata;
import io.grpc.protobuf.StatusProto;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** A failed request, in the JSON form of AIP-193. */
public final class RestError extends RuntimeException {
  private final int httpStatus;
  private final Status status;

  private RestError(int httpStatus, Status status) {
    super(status.getMessage());
    this.httpStatus = httpStatus;
    this.status = status;
  }

  public static RestError of(int httpStatus, Code code, String message) {
    return new RestError(
        httpStatus, Status.newBuilder().setCode(code.getNumber()).setMessage(message).build());
  }

  public static RestError of(io.grpc.Status status, @Nullable Metadata trailers) {
    return new RestError(
        httpStatus(status.getCode()), StatusProto.fromStatusAndTrailers(status, trailers));
  }

  static RestError invalid(String field, String problem) {
    BadRequest detail =
        BadRequest.newBuilder()
            .addFieldViolations(
                BadRequest.FieldViolation.newBuilder().setField(field).setDescription(problem))
            .build();
    return new RestError(
        400,
        Status.newBuilder()
            .setCode(Code.INVALID_ARGUMENT_VALUE)
            .setMessage(field + ": " + problem)
            .addDetails(Any.pack(detail))
            .build());
  }

  /** An error for which only the HTTP status is known. */
  static RestError ofContainer(int httpStatus, String path) {
    String quoted = ApiErrors.quote(path);
    return switch (httpStatus) {
      case 404 ->
          of(404, Code.NOT_FOUND, "there is no route " + quoted + "; /docs lists the routes");
      case 405 ->
          of(
              405,
              Code.UNIMPLEMENTED,
              quoted + " does not take this method; /docs lists the routes");
      default ->
          httpStatus < 500
              ? of(
                  httpStatus,
                  Code.INVALID_ARGUMENT,
                  "the HTTP request for " + quoted + " is malformed or incomplete")
              : of(
                  httpStatus,
                  Code.INTERNAL,
                  "the request failed; the scheduler's log has the cause");
    };
  }

  void send(HttpServletResponse response) throws IOException {
    setStatusOf(response);
    Json.send(response, json());
  }

  /** Sets the status and the headers that go with it, and leaves the body to the caller. */
  public void setStatusOf(HttpServletResponse response) throws IOException {
    response.setStatus(httpStatus);
    if (httpStatus == 401) {
      response.setHeader("WWW-Authenticate", "Bearer");
    }
    if (httpStatus == 429 || httpStatus == 503) {
      response.setHeader("Retry-After", Long.toString(retrySeconds()));
    }
  }

  /** On one line. */
  String json() throws InvalidProtocolBufferException {
    ObjectNode root = Json.MAPPER.createObjectNode();
    String name = io.grpc.Status.fromCodeValue(status.getCode()).getCode().name();
    ArrayNode details =
        root.putObject("error")
            .put("code", httpStatus)
            .put("status", name)
            .put("message", status.getMessage().isEmpty() ? name : status.getMessage())
            .putArray("details");
    for (Any detail : status.getDetailsList()) {
      details.add(Json.MAPPER.readTree(Json.PRINTER.print(detail)));
    }
    return root.toString();
  }

  private long retrySeconds() throws InvalidProtocolBufferException {
    for (Any detail : status.getDetailsList()) {
      if (detail.is(RetryInfo.class)) {
        Duration delay = detail.unpack(RetryInfo.class).getRetryDelay();
        return Math.max(1, delay.getSeconds() + (delay.getNanos() > 0 ? 1 : 0));
      }
    }
    return 1;
  }

  private static int httpStatus(io.grpc.Status.Code code) {
    return switch (code) {
      case INVALID_ARGUMENT, FAILED_PRECONDITION, OUT_OF_RANGE -> 400;
      case UNAUTHENTICATED -> 401;
      case PERMISSION_DENIED -> 403;
      case NOT_FOUND -> 404;
      case ALREADY_EXISTS, ABORTED -> 409;
      case RESOURCE_EXHAUSTED -> 429;
      case CANCELLED -> 499;
      case OK, UNKNOWN, INTERNAL, DATA_LOSS -> 500;
      case UNIMPLEMENTED -> 501;
      case UNAVAILABLE -> 503;
      case DEADLINE_EXCEEDED -> 504;
    };
  }
}
