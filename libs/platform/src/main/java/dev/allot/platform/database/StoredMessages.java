package dev.allot.platform.database;

import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Parser;

/** Reads messages that a service stored itself. */
public final class StoredMessages {
  private StoredMessages() {}

  public static <M> M parse(Parser<M> parser, byte[] bytes) {
    try {
      return parser.parseFrom(bytes);
    } catch (InvalidProtocolBufferException e) {
      throw new IllegalStateException("A stored record is damaged", e);
    }
  }
}
