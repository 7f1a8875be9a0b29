package dev.allot.gateway;

import com.google.common.base.Throwables;
import com.google.rpc.Code;
import dev.allot.platform.limits.CallMemory;
import dev.allot.platform.limits.MemoryBudget;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.io.InputStream;
import java.net.SocketTimeoutException;
import java.util.Arrays;
import java.util.Objects;

/** Reads a request's body, within the limits on memory and on time. */
public record BodyReader(MemoryBudget memory) {
  private static final int PIECE = 8192;

  /** A body of JSON, as maps, lists, texts, numbers and truth values. */
  public Object readJson(HttpServletRequest request, CallMemory callMemory) throws IOException {
    return Objects.requireNonNullElse(
        Json.MAPPER.convertValue(Json.read(read(request, callMemory), callMemory), Object.class),
        "");
  }

  byte[] read(HttpServletRequest request, CallMemory callMemory) throws IOException {
    long stated = request.getContentLengthLong();
    checkSize(stated);
    if (stated == 0 || (stated < 0 && request.getHeader("Transfer-Encoding") == null)) {
      return new byte[0];
    }
    callMemory.add(CallMemory.PER_BYTE * Math.max(0, stated));
    long deadline = System.nanoTime() + memory.uploadTime().toNanos();
    InputStream in = request.getInputStream();
    byte[] body = new byte[stated < 0 ? PIECE : (int) stated];
    int size = 0;
    while (size != stated) {
      if (size == body.length) {
        body = Arrays.copyOf(body, Math.min(2 * size, Json.MAX_BODY_BYTES + 1));
      }
      int count = readSome(in, body, size, deadline);
      if (count < 0) {
        return Arrays.copyOf(body, size);
      }
      size += count;
      if (stated < 0) {
        checkSize(size);
        callMemory.add((long) CallMemory.PER_BYTE * count);
      }
    }
    return body;
  }

  private int readSome(InputStream in, byte[] body, int from, long deadlineNanos)
      throws IOException {
    try {
      if (System.nanoTime() - deadlineNanos < 0) {
        return in.read(body, from, body.length - from);
      }
    } catch (IOException failure) {
      // A sender that has stopped is refused like one that is slow.
      if (Throwables.getCausalChain(failure).stream()
          .noneMatch(SocketTimeoutException.class::isInstance)) {
        throw failure;
      }
    }
    throw RestError.of(
        408, Code.DEADLINE_EXCEEDED, String.valueOf(memory.tooSlow().getStatus().getDescription()));
  }

  private static void checkSize(long bytes) {
    if (bytes > Json.MAX_BODY_BYTES) {
      throw RestError.of(
          413,
          Code.INVALID_ARGUMENT,
          "the body is larger than "
              + (Json.MAX_BODY_BYTES >> 20)
              + " MiB; send less in one request");
    }
  }
}
