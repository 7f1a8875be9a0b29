package dev.allot.platform.limits;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.WireFormat;
import java.io.IOException;
import java.util.function.LongConsumer;

/**
 * Estimates how much heap a protobuf message will take before it is parsed. Two bytes on the wire
 * can become an object of hundreds.
 */
public final class ParsedSize {
  /** A message of so many bytes is not worth weighing. */
  public static final int NEGLIGIBLE_BYTES = 2048;

  private static final int MESSAGE = 192;
  private static final int VALUE = 48;
  private static final int PACKED_BYTE = 16;
  private static final int UNKNOWN_FIELD = 512;
  private static final int MAX_DEPTH = 32;

  private static final int AT_ONCE = 1 << 20;

  private final LongConsumer scale;
  private long weight;

  private ParsedSize(LongConsumer scale) {
    this.scale = scale;
  }

  /**
   * Gives the scale, a part at a time, the heap that its fields will take besides their text.
   * Throws if it is malformed, or the scale does.
   */
  public static void weigh(Descriptor type, byte[] bytes, LongConsumer scale) throws IOException {
    if (bytes.length > NEGLIGIBLE_BYTES) {
      ParsedSize sum = new ParsedSize(scale);
      sum.add(type, CodedInputStream.newInstance(bytes), 0);
      scale.accept(sum.weight);
    }
  }

  private void add(Descriptor type, CodedInputStream in, int depth) throws IOException {
    for (int tag = in.readTag(); tag != 0; tag = in.readTag()) {
      int form = WireFormat.getTagWireType(tag);
      // No message of the API has groups, whose fields would go unweighed.
      if (form == WireFormat.WIRETYPE_START_GROUP
          || form == WireFormat.WIRETYPE_END_GROUP
          || depth > MAX_DEPTH) {
        throw new InvalidProtocolBufferException("It has groups, or is nested too deeply");
      }
      FieldDescriptor field = type.findFieldByNumber(WireFormat.getTagFieldNumber(tag));
      boolean delimited = form == WireFormat.WIRETYPE_LENGTH_DELIMITED;
      if (field != null && delimited && field.getType() == FieldDescriptor.Type.MESSAGE) {
        int outer = in.pushLimit(in.readRawVarint32());
        weight += MESSAGE;
        add(field.getMessageType(), in, depth + 1);
        in.popLimit(outer);
      } else {
        int start = in.getTotalBytesRead();
        in.skipField(tag);
        if (field == null) {
          weight += UNKNOWN_FIELD;
        } else if (delimited && field.isPackable()) {
          weight += VALUE + (long) PACKED_BYTE * (in.getTotalBytesRead() - start);
        } else {
          weight += VALUE;
        }
      }
      if (weight >= AT_ONCE) {
        scale.accept(weight);
        weight = 0;
      }
    }
  }
}
