package dev.allot.scheduler.rest;

import com.google.protobuf.Message;
import dev.allot.scheduler.limits.Footprint;
import dev.allot.scheduler.limits.WireWeight;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;

/** Bodies in protobuf's binary form, for clients that say so in Content-Type or Accept. */
final class Binary {
  static final String MEDIA_TYPE = "application/x-protobuf";

  private Binary() {}

  static void merge(byte[] body, Footprint footprint, Message.Builder message) {
    try {
      WireWeight.weigh(message.getDescriptorForType(), body, footprint::add);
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
