package dev.allot.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.ByteString;
import com.google.protobuf.CodedInputStream;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.EnumValueDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Duration;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.Message;
import com.google.protobuf.NullValue;
import com.google.protobuf.Timestamp;
import com.google.protobuf.WireFormat;
import com.google.protobuf.util.Durations;
import java.io.IOException;
import java.time.Instant;
import java.util.Base64;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Prints a message as JSON exactly as {@link Json#PRINTER} would, but from its binary form.
 * Protobuf's printer reads each field by reflection, which is most of the cost of a list of jobs. A
 * message with a type of field that the API rarely uses is left to protobuf's printer.
 */
final class JsonPrinter {
  private record Column(
      FieldDescriptor field,
      ByteString name,
      boolean optional,
      boolean list,
      FieldDescriptor.Type type) {}

  private static final Set<FieldDescriptor.Type> QUICK_TYPES =
      EnumSet.of(
          FieldDescriptor.Type.STRING,
          FieldDescriptor.Type.MESSAGE,
          FieldDescriptor.Type.INT32,
          FieldDescriptor.Type.INT64,
          FieldDescriptor.Type.BOOL,
          FieldDescriptor.Type.DOUBLE,
          FieldDescriptor.Type.BYTES,
          FieldDescriptor.Type.ENUM);

  /** Empty for a type of message that is left to protobuf's printer. */
  private static final Map<Descriptor, Optional<Column[]>> COLUMNS = new ConcurrentHashMap<>();

  private final byte[] wire;
  private final CodedInputStream in;
  private final JsonBytes out;

  private JsonPrinter(byte[] wire) {
    this.wire = wire;
    in = CodedInputStream.newInstance(wire);
    out = new JsonBytes(1024 + Math.min(5 * wire.length, wire.length + (1 << 20)));
  }

  /** In UTF-8, with a line's end. */
  static byte[] print(Message message) throws IOException {
    JsonPrinter printer = new JsonPrinter(message.toByteArray());
    printer.message(message.getDescriptorForType());
    return printer.out.add('\n').toArray();
  }

  /** Reads up to the stream's limit. */
  private void message(Descriptor type) throws IOException {
    if (type.equals(Timestamp.getDescriptor())) {
      Timestamp time = Timestamp.parser().parsePartialFrom(in);
      out.quoted(Instant.ofEpochSecond(time.getSeconds(), time.getNanos()).toString());
    } else if (type.equals(Duration.getDescriptor())) {
      out.quoted(Durations.toString(Duration.parser().parsePartialFrom(in)));
    } else {
      Optional<Column[]> columns = COLUMNS.computeIfAbsent(type, JsonPrinter::columns);
      if (columns.isPresent()) {
        object(columns.get());
      } else {
        out.add(Json.PRINTER.print(DynamicMessage.parseFrom(type, in)).getBytes(UTF_8));
      }
    }
  }

  /**
   * Generated code writes fields in the order of their numbers, and last those it does not know.
   */
  private void object(Column[] columns) throws IOException {
    out.open();
    int tag = in.readTag();
    for (Column column : columns) {
      if (isOf(tag, column)) {
        out.member().add(column.name());
        tag = field(column, tag);
      } else if (!column.optional()) {
        out.member().add(column.name());
        absent(column);
      }
    }
    in.skipRawBytes(Math.max(0, in.getBytesUntilLimit()));
    out.close();
  }

  /** Returns the tag after the field's last value. */
  private int field(Column column, int first) throws IOException {
    if (!column.list()) {
      value(column.field(), column.type());
      return in.readTag();
    }
    int tag = first;
    if (column.field().isMapField()) {
      out.open();
      for (; isOf(tag, column); tag = in.readTag()) {
        entry(column.field().getMessageType().getFields());
      }
      out.close();
      return tag;
    }
    out.add('[');
    for (; isOf(tag, column); tag = in.readTag()) {
      if (column.field().isPacked()) {
        int outer = in.pushLimit(in.readRawVarint32());
        while (!in.isAtEnd()) {
          out.item();
          value(column.field(), column.type());
        }
        in.popLimit(outer);
      } else {
        out.item();
        value(column.field(), column.type());
      }
    }
    out.add(']');
    return tag;
  }

  /** An entry always has both its key and its value. */
  private void entry(List<FieldDescriptor> sides) throws IOException {
    in.readRawVarint32();
    in.readTag();
    out.member();
    value(sides.getFirst(), FieldDescriptor.Type.STRING);
    out.add(':').add(' ');
    in.readTag();
    value(sides.getLast(), sides.getLast().getType());
  }

  private void value(FieldDescriptor field, FieldDescriptor.Type type) throws IOException {
    switch (type) {
      case STRING -> {
        int length = in.readRawVarint32();
        out.text(wire, in.getTotalBytesRead(), length);
        in.skipRawBytes(length);
      }
      case MESSAGE -> {
        int outer = in.pushLimit(in.readRawVarint32());
        message(field.getMessageType());
        in.popLimit(outer);
      }
      case INT32 -> out.ascii(Integer.toString(in.readInt32()));
      case INT64 -> out.quoted(Long.toString(in.readInt64()));
      case BOOL -> out.ascii(Boolean.toString(in.readBool()));
      case DOUBLE -> out.number(in.readDouble());
      case BYTES -> out.quoted(Base64.getEncoder().encodeToString(in.readByteArray()));
      case ENUM -> constant(field, in.readEnum());
      default ->
          throw new IllegalStateException(field.getFullName() + " is for protobuf's printer");
    }
  }

  private void absent(Column column) {
    if (column.list()) {
      out.ascii(column.field().isMapField() ? "{}" : "[]");
      return;
    }
    switch (column.type()) {
      case INT32 -> out.add('0');
      case INT64 -> out.quoted("0");
      case BOOL -> out.ascii("false");
      case DOUBLE -> out.number(0);
      case ENUM -> constant(column.field(), 0);
      default -> out.quoted("");
    }
  }

  private void constant(FieldDescriptor field, int number) {
    EnumValueDescriptor known = field.getEnumType().findValueByNumber(number);
    if (known == null) {
      out.ascii(Integer.toString(number));
    } else {
      out.quoted(known.getName());
    }
  }

  private static boolean isOf(int tag, Column column) {
    return WireFormat.getTagFieldNumber(tag) == column.field().getNumber();
  }

  private static boolean isQuick(FieldDescriptor field) {
    if (field.isMapField()) {
      List<FieldDescriptor> sides = field.getMessageType().getFields();
      return sides.getFirst().getType() == FieldDescriptor.Type.STRING && isQuick(sides.getLast());
    }
    return QUICK_TYPES.contains(field.getType())
        && !(field.getType() == FieldDescriptor.Type.ENUM
            && field.getEnumType().equals(NullValue.getDescriptor()));
  }

  private static Optional<Column[]> columns(Descriptor type) {
    if (type.getFullName().startsWith("google.protobuf.")
        || type.isExtendable()
        || !type.getFields().stream().allMatch(JsonPrinter::isQuick)) {
      return Optional.empty();
    }
    return Optional.of(
        type.getFields().stream()
            .sorted()
            .map(
                field ->
                    new Column(
                        field,
                        ByteString.copyFromUtf8("\"" + field.getJsonName() + "\": "),
                        field.hasPresence(),
                        field.isRepeated(),
                        field.getType()))
            .toArray(Column[]::new));
  }
}
