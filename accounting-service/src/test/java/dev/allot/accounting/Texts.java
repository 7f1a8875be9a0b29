package dev.allot.accounting;

import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import com.google.protobuf.util.JsonFormat;

/** Messages written briefly. */
public final class Texts {
  private Texts() {}

  /** The fields are JSON that needs no quotes. */
  public static <B extends Message.Builder> B parse(B builder, String fields) {
    try {
      JsonFormat.parser().merge("{" + fields + "}", builder);
      return builder;
    } catch (InvalidProtocolBufferException e) {
      throw new IllegalArgumentException(e);
    }
  }
}
