package dev.allot.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.FieldMask;
import com.google.protobuf.Message;
import dev.allot.platform.errors.ApiErrors;
import dev.allot.platform.limits.CallMemory;
import jakarta.servlet.http.HttpServletRequest;
import java.net.URLDecoder;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.stream.Stream;
import org.springframework.web.util.UriUtils;
import tools.jackson.databind.JsonNode;

/** Builds a request message from an HTTP request's body, query and path. */
final class RequestBinder {
  private RequestBinder() {}

  static Message bind(
      Route route, HttpServletRequest request, byte[] bytes, CallMemory callMemory) {
    Message.Builder message = route.request().newBuilderForType();
    Descriptor type = message.getDescriptorForType();
    // Not getParameter, which would take a body sent by "curl -d" for a form.
    bindQuery(route, Objects.requireNonNullElse(request.getQueryString(), ""), message);

    boolean binary =
        !route.body().isEmpty() && BinaryBodies.MEDIA_TYPE.equals(request.getContentType());
    JsonNode body = Json.read(binary ? new byte[0] : bytes, callMemory);
    if (binary) {
      BinaryBodies.merge(
          bytes,
          callMemory,
          route.body().equals("*")
              ? message
              : message.getFieldBuilder(type.findFieldByName(route.body())));
    } else if (route.body().equals("*")) {
      BodyBinder.merge(body, message, "");
    } else if (!route.body().isEmpty()) {
      FieldDescriptor field = type.findFieldByName(route.body());
      Message.Builder resource = message.newBuilderForField(field);
      BodyBinder.merge(body, resource, "");
      message.setField(field, resource.build());
      implyUpdateMask(route, body, message);
    } else if (!body.isObject() || !body.isEmpty()) {
      throw RestError.invalid(
          "body", route.verb() + " " + route.template() + " takes no body; use query parameters");
    }
    Matcher path = route.pattern().matcher(request.getRequestURI());
    for (int i = 0; path.matches() && i < route.variables().size(); i++) {
      bindPath(message, route.variables().get(i), UriUtils.decode(path.group(i + 1), UTF_8));
    }
    String lastEvent = request.getHeader("Last-Event-ID");
    FieldDescriptor cursor = type.findFieldByName(StreamRelay.CURSOR);
    if (lastEvent != null && !lastEvent.isEmpty() && cursor != null) {
      message.setField(cursor, lastEvent);
    }
    return message.build();
  }

  private static void bindQuery(Route route, String query, Message.Builder message) {
    List<FieldDescriptor> fields = route.queryFields();
    Set<FieldDescriptor> seen = new HashSet<>();
    for (String pair : query.split("&", -1)) {
      if (pair.isEmpty()) {
        continue;
      }
      String[] sides = pair.split("=", 2);
      String name = decode(sides[0]);
      String value = sides.length == 2 ? decode(sides[1]) : "";
      FieldDescriptor field = FieldValues.find(fields, name, "", "query parameter");
      if (field.isRepeated()) {
        for (String item :
            field.getType() == FieldDescriptor.Type.ENUM
                ? value.split(",", -1)
                : new String[] {value}) {
          message.addRepeatedField(field, FieldValues.parse(message, field, item, name));
        }
      } else if (seen.add(field)) {
        boolean bareFlag = sides.length == 1 && field.getType() == FieldDescriptor.Type.BOOL;
        message.setField(field, FieldValues.parse(message, field, bareFlag ? "true" : value, name));
      } else {
        throw RestError.invalid(name, "takes one value, but is given twice");
      }
    }
  }

  private static String decode(String text) {
    try {
      return URLDecoder.decode(text, UTF_8);
    } catch (IllegalArgumentException e) {
      throw RestError.invalid(
          "query", ApiErrors.quote(text) + " has a bad escape; write a percent sign as %25");
    }
  }

  private static void bindPath(Message.Builder message, String variable, String text) {
    String[] steps = variable.split("\\.", 2);
    FieldDescriptor field = message.getDescriptorForType().findFieldByName(steps[0]);
    if (steps.length == 2) {
      bindPath(message.getFieldBuilder(field), steps[1], text);
      return;
    }
    Object value = FieldValues.parse(message, field, text, field.getJsonName());
    if (message.hasField(field) && !message.getField(field).equals(value)) {
      throw RestError.invalid(
          field.getJsonName(), "differs between the path and the body; leave it out of the body");
    }
    message.setField(field, value);
  }

  /** A message cannot show that a field was set to false or to nothing; the body's keys can. */
  private static void implyUpdateMask(Route route, JsonNode body, Message.Builder message) {
    FieldDescriptor mask = message.getDescriptorForType().findFieldByName("update_mask");
    if (mask != null && !message.hasField(mask)) {
      List<FieldDescriptor> fields =
          message.getDescriptorForType().findFieldByName(route.body()).getMessageType().getFields();
      message.setField(
          mask,
          FieldMask.newBuilder()
              .addAllPaths(
                  body.properties().stream()
                      .flatMap(
                          property ->
                              paths(
                                  FieldValues.find(fields, property.getKey(), "", "field"),
                                  property.getValue()))
                      .filter(name -> !route.variables().contains(route.body() + "." + name))
                      .toList())
              .build());
    }
  }

  /** Looks one level into an object, as an absent mask does, so that its other parts stay. */
  private static Stream<String> paths(FieldDescriptor field, JsonNode value) {
    if (field.isRepeated() || !FieldValues.isObject(field) || value.isEmpty()) {
      return Stream.of(field.getName());
    }
    List<FieldDescriptor> parts = field.getMessageType().getFields();
    return value.propertyNames().stream()
        .map(key -> field.getName() + "." + FieldValues.find(parts, key, "", "field").getName());
  }
}
