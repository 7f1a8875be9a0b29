package dev.allot.gateway;

import com.google.protobuf.Message;
import dev.allot.platform.limits.CallMemory;
import dev.allot.platform.limits.ParsedSize;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;

/** Bodies in protobuf's binary form, for clients that say so in Content-Type or Accept. */
final class BinaryBodies {
  static final String MEDIA_TYPE = "application/x-protobuf";

  private BinaryBodies() {}

  static void merge(byte[] body, CallMemory callMemory, Message.Builder message) {
    try {
      ParsedSize.weigh(message.getDescriptorForType(), body, callMemory::add);
      message.mergeFrom(body);
    } catch (IOException e) {
      throw RestError.invalid(
          "body",
          "is not a " + message.getDescriptorForType().getName() + " in protobuf's binary form");
    }
    if (!message.getUnknownFields().isEmpty()) {
      throw RestError.invalid(
          "body",
          "has fields that this version does not know; use a client of the cluster's version");
    }
  }

  static void send(HttpServletResponse response, Message answer) throws IOException {
    response.setContentType(MEDIA_TYPE);
    response.setContentLength(answer.getSerializedSize());
    answer.writeTo(response.getOutputStream());
  }
}
