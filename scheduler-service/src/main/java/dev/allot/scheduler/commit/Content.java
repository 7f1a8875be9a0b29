package dev.allot.scheduler.commit;

import com.google.common.hash.Hashing;
import com.google.protobuf.ByteString;

/**
 * A job's script, or its arguments and environment. Each is stored once under its hash, and is not
 * kept in memory.
 */
public record Content(String hash, ByteString data) {
  public static Content of(ByteString data) {
    return new Content(Hashing.sha256().hashBytes(data.asReadOnlyByteBuffer()).toString(), data);
  }
}
