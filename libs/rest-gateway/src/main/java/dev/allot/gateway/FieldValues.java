package dev.allot.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CaseFormat;
import com.google.protobuf.ByteString;
import com.google.protobuf.Descriptors.EnumDescriptor;
import com.google.protobuf.Descriptors.EnumValueDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import com.google.protobuf.util.JsonFormat;
import dev.allot.platform.errors.ApiErrors;
import java.math.BigDecimal;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * Finds a message's fields by name and parses their values from text, in the same way for a path, a
 * query and a body.
 */
final class FieldValues {
  private static final int MAX_NUMBER_LENGTH = 40;

  /** The messages that JSON writes as text, with an example of each. */
  private static final Map<String, String> TEXT_MESSAGES =
      Map.of(
          "google.protobuf.Timestamp", "a time such as \"2030-01-20T12:00:00Z\"",
          "google.protobuf.Duration", "a duration in seconds such as \"3600s\"",
          "google.protobuf.FieldMask", "field names such as \"name,timeLimit\"");

  private FieldValues() {}

  /** Whether JSON writes the field's values as objects. */
  static boolean isObject(FieldDescriptor field) {
    return field.getJavaType() == FieldDescriptor.JavaType.MESSAGE
        && !TEXT_MESSAGES.containsKey(field.getMessageType().getFullName());
  }

  /** Finds a field by its name in camelCase or snake_case. */
  static FieldDescriptor find(
      List<FieldDescriptor> fields, String name, String prefix, String kind) {
    for (FieldDescriptor field : fields) {
      if (field.getJsonName().equals(name) || field.getName().equals(name)) {
        return field;
      }
    }
    String quoted = ApiErrors.quote(name);
    String known =
        fields.stream().map(FieldDescriptor::getJsonName).collect(Collectors.joining(", "));
    throw RestError.invalid(
        prefix + quoted.substring(1, quoted.length() - 1),
        "unknown "
            + kind
            + "; "
            + (known.isEmpty() ? "this route takes none" : "use one of " + known));
  }

  static Object parse(Message.Builder parent, FieldDescriptor field, String text, String name) {
    try {
      return switch (field.getJavaType()) {
        case STRING -> wellFormed(text, name);
        case INT -> number(text).intValueExact();
        case LONG -> number(text).longValueExact();
        case FLOAT -> number(text).floatValue();
        case DOUBLE -> number(text).doubleValue();
        case BOOLEAN -> bool(text);
        case BYTE_STRING -> ByteString.copyFrom(Base64.getDecoder().decode(text));
        case ENUM -> constant(field.getEnumType(), text);
        case MESSAGE -> message(parent.newBuilderForField(field), text);
      };
    } catch (IllegalArgumentException | ArithmeticException | InvalidProtocolBufferException e) {
      throw RestError.invalid(
          name, "must be " + expected(field) + ", not " + ApiErrors.quote(text));
    }
  }

  static String expected(FieldDescriptor field) {
    return switch (field.getJavaType()) {
      case STRING -> "text in quotes";
      case INT -> "a whole number of 32 bits";
      case LONG -> "a whole number of 64 bits";
      case FLOAT, DOUBLE -> "a number";
      case BOOLEAN -> "true or false";
      case BYTE_STRING -> "base64 text";
      case ENUM ->
          "one of "
              + field.getEnumType().getValues().stream()
                  .filter(value -> value.getNumber() != 0)
                  .map(FieldValues::shortName)
                  .collect(Collectors.joining(", "));
      case MESSAGE -> TEXT_MESSAGES.getOrDefault(field.getMessageType().getFullName(), "an object");
    };
  }

  /** Protobuf would turn half of a surrogate pair into a question mark. */
  private static String wellFormed(String text, String name) {
    if (hasSurrogates(text) && !UTF_8.newEncoder().canEncode(text)) {
      throw RestError.invalid(name, "holds half of a surrogate pair; send valid Unicode");
    }
    return text;
  }

  private static boolean hasSurrogates(String text) {
    for (int at = 0; at < text.length(); at++) {
      if (Character.isSurrogate(text.charAt(at))) {
        return true;
      }
    }
    return false;
  }

  private static BigDecimal number(String text) {
    if (text.length() > MAX_NUMBER_LENGTH) {
      throw new NumberFormatException();
    }
    return new BigDecimal(text);
  }

  private static boolean bool(String text) {
    return switch (text.toLowerCase(Locale.ROOT)) {
      case "true", "1" -> true;
      case "false", "0" -> false;
      default -> throw new IllegalArgumentException();
    };
  }

  private static EnumValueDescriptor constant(EnumDescriptor type, String text) {
    return type.getValues().stream()
        .filter(
            value ->
                text.equalsIgnoreCase(value.getName())
                    || text.equalsIgnoreCase(shortName(value))
                    || text.equals(Integer.toString(value.getNumber())))
        .findFirst()
        .orElseThrow(IllegalArgumentException::new);
  }

  private static String shortName(EnumValueDescriptor value) {
    String prefix =
        CaseFormat.UPPER_CAMEL.to(CaseFormat.UPPER_UNDERSCORE, value.getType().getName()) + "_";
    return value.getName().startsWith(prefix)
        ? value.getName().substring(prefix.length())
        : value.getName();
  }

  private static Message message(Message.Builder builder, String text)
      throws InvalidProtocolBufferException {
    JsonFormat.parser().merge(Json.MAPPER.writeValueAsString(text), builder);
    return builder.build();
  }
}
