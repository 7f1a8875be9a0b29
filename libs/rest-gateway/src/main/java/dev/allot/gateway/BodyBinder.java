package dev.allot.gateway;

import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Descriptors.OneofDescriptor;
import com.google.protobuf.Message;
import dev.allot.platform.errors.ApiErrors;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import tools.jackson.databind.JsonNode;

/**
 * Fills a message from JSON. Protobuf's own parser is not used: it takes a number or a list where
 * text belongs, and its errors seldom name the field.
 */
final class BodyBinder {
  private BodyBinder() {}

  /** The path names the object in errors, and is empty for the body itself. */
  static void merge(JsonNode object, Message.Builder message, String path) {
    require(object.isObject(), path.isEmpty() ? "body" : path, "an object", object);
    String prefix = path.isEmpty() ? "" : path + ".";
    List<FieldDescriptor> fields = message.getDescriptorForType().getFields();
    Set<FieldDescriptor> seen = new HashSet<>();
    for (Map.Entry<String, JsonNode> property : object.properties()) {
      String name = prefix + property.getKey();
      FieldDescriptor field = FieldValues.find(fields, property.getKey(), prefix, "field");
      if (!seen.add(field)) {
        throw RestError.invalid(name, "is given twice, in two spellings; keep one");
      }
      if (!property.getValue().isNull()) {
        set(message, field, property.getValue(), name);
      }
    }
  }

  private static void set(
      Message.Builder message, FieldDescriptor field, JsonNode json, String name) {
    OneofDescriptor choice = field.getRealContainingOneof();
    if (choice != null && message.hasOneof(choice)) {
      throw RestError.invalid(
          name,
          "cannot go with " + message.getOneofFieldDescriptor(choice).getJsonName() + "; keep one");
    }
    if (field.isMapField()) {
      require(json.isObject(), name, "an object", json);
      FieldDescriptor key = field.getMessageType().findFieldByName("key");
      FieldDescriptor value = field.getMessageType().findFieldByName("value");
      for (Map.Entry<String, JsonNode> property : json.properties()) {
        String item = name + "[" + ApiErrors.quote(property.getKey()) + "]";
        Message.Builder entry = message.newBuilderForField(field);
        entry
            .setField(key, FieldValues.parse(entry, key, property.getKey(), item))
            .setField(value, value(entry, value, property.getValue(), item));
        message.addRepeatedField(field, entry.build());
      }
    } else if (field.isRepeated()) {
      require(json.isArray(), name, "a list", json);
      for (int i = 0; i < json.size(); i++) {
        message.addRepeatedField(field, value(message, field, json.get(i), name + "[" + i + "]"));
      }
    } else {
      message.setField(field, value(message, field, json, name));
    }
  }

  private static Object value(
      Message.Builder parent, FieldDescriptor field, JsonNode json, String name) {
    if (FieldValues.isObject(field)) {
      Message.Builder child = parent.newBuilderForField(field);
      merge(json, child, name);
      return child.build();
    }
    boolean fits =
        switch (field.getJavaType()) {
          case BOOLEAN -> json.isBoolean();
          case INT, LONG, FLOAT, DOUBLE, ENUM -> json.isNumber() || json.isString();
          case STRING, BYTE_STRING, MESSAGE -> json.isString();
        };
    if (!fits) {
      throw wrongType(name, FieldValues.expected(field), json);
    }
    return FieldValues.parse(parent, field, json.asString(), name);
  }

  private static void require(boolean fits, String name, String expected, JsonNode found) {
    if (!fits) {
      throw wrongType(name, expected, found);
    }
  }

  private static RestError wrongType(String name, String expected, JsonNode found) {
    return RestError.invalid(
        name,
        "must be "
            + expected
            + ", not a JSON "
            + found.getNodeType().name().toLowerCase(Locale.ROOT));
  }
}
