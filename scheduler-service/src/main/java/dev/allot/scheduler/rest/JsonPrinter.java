package dev.allot.scheduler.rest;

import com.google.protobuf.ByteString;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.EnumValueDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Duration;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.MapEntry;
import com.google.protobuf.Message;
import com.google.protobuf.Timestamp;
import com.google.protobuf.util.Durations;
import java.io.ByteArrayOutputStream;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.io.SerializedString;
import tools.jackson.core.util.DefaultPrettyPrinter;
import tools.jackson.core.util.Separators;
import tools.jackson.databind.ObjectWriter;

/**
 * Writes a message as {@link Json#PRINTER} would. That one sorts each message's fields and formats
 * through streams of characters, which made it most of the cost of a list of jobs.
 */
final class JsonPrinter {
  private record Column(
      FieldDescriptor field, SerializedString name, boolean optional, boolean map, boolean list) {}

  private static final Map<Descriptor, List<Column>> COLUMNS = new ConcurrentHashMap<>();
  private static final ObjectWriter WRITER =
      Json.MAPPER
          .writer()
          .with(
              new DefaultPrettyPrinter(
                      Separators.createDefaultInstance()
                          .withObjectNameValueSpacing(Separators.Spacing.AFTER)
                          .withArrayElementSpacing(Separators.Spacing.AFTER)
                          .withArrayEmptySeparator("")
                          .withObjectEmptySeparator(""))
                  .withArrayIndenter(DefaultPrettyPrinter.NopIndenter.instance()));

  private JsonPrinter() {}

  /** In UTF-8, with a line's end. */
  static byte[] print(Message message) throws InvalidProtocolBufferException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream(256 + 5 * message.getSerializedSize());
    try (JsonGenerator json = WRITER.createGenerator(bytes)) {
      write(json, message);
    }
    bytes.write('\n');
    return bytes.toByteArray();
  }

  private static void write(JsonGenerator json, Message message)
      throws InvalidProtocolBufferException {
    Descriptor type = message.getDescriptorForType();
    if (message instanceof Timestamp time) {
      json.writeString(Instant.ofEpochSecond(time.getSeconds(), time.getNanos()).toString());
    } else if (message instanceof Duration length) {
      json.writeString(Durations.toString(length));
    } else if (type.getFullName().startsWith("google.protobuf.")) {
      json.writeRawValue(Json.PRINTER.print(message));
    } else {
      json.writeStartObject();
      for (Column column : COLUMNS.computeIfAbsent(type, JsonPrinter::columns)) {
        if (!column.optional() || message.hasField(column.field())) {
          json.writeName(column.name());
          writeField(json, column, message.getField(column.field()));
        }
      }
      json.writeEndObject();
    }
  }

  private static void writeField(JsonGenerator json, Column column, Object value)
      throws InvalidProtocolBufferException {
    if (column.map()) {
      json.writeStartObject();
      for (Object item : (List<?>) value) {
        MapEntry<?, ?> entry = (MapEntry<?, ?>) item;
        json.writeName(entry.getKey().toString());
        writeValue(json, entry.getField(column.field().getMessageType().findFieldByNumber(2)));
      }
      json.writeEndObject();
    } else if (column.list()) {
      json.writeStartArray();
      for (Object item : (List<?>) value) {
        writeValue(json, item);
      }
      json.writeEndArray();
    } else {
      writeValue(json, value);
    }
  }

  /** The API has no unsigned numbers. */
  private static void writeValue(JsonGenerator json, Object value)
      throws InvalidProtocolBufferException {
    switch (value) {
      case String text -> json.writeString(text);
      case Integer number -> json.writeNumber(number);
      case Long number -> json.writeString(number.toString());
      case Double number -> json.writeNumber(number);
      case Boolean flag -> json.writeBoolean(flag);
      case Message message -> write(json, message);
      case EnumValueDescriptor unknown when unknown.getIndex() < 0 ->
          json.writeNumber(unknown.getNumber());
      case EnumValueDescriptor constant -> json.writeString(constant.getName());
      case ByteString bytes -> json.writeBinary(bytes.toByteArray());
      default -> json.writeNumber((Float) value);
    }
  }

  private static List<Column> columns(Descriptor type) {
    return type.getFields().stream()
        .sorted()
        .map(
            field ->
                new Column(
                    field,
                    new SerializedString(field.getJsonName()),
                    field.hasPresence(),
                    field.isMapField(),
                    field.isRepeated()))
        .toList();
  }
}
