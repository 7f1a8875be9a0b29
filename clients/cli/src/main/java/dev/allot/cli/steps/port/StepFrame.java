package dev.allot.cli.steps.port;

import com.google.protobuf.ByteString;
import com.google.protobuf.UnsafeByteOperations;
import dev.allot.slurm.launch.RawText;
import java.io.DataInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * One message between srun and a node.
 *
 * @param task usually an index among the node's own tasks
 */
public record StepFrame(char kind, int task, ByteString body) {
  public static final int HEAD_BYTES = 9;
  private static final int MAX_BODY = 64 << 20;

  public static StepFrame read(DataInputStream in) throws IOException {
    char kind = (char) in.readUnsignedByte();
    int task = in.readInt();
    int size = in.readInt();
    if (size < 0 || size > MAX_BODY) {
      throw new IOException("that is no step port");
    }
    byte[] body = new byte[size];
    in.readFully(body);
    return new StepFrame(kind, task, UnsafeByteOperations.unsafeWrap(body));
  }

  public static byte[] encode(char kind, int task, byte[] body) {
    return ByteBuffer.allocate(HEAD_BYTES + body.length)
        .put((byte) kind)
        .putInt(task)
        .putInt(body.length)
        .put(body)
        .array();
  }

  /** A body of "key=value" fields. */
  public static byte[] fields(List<String> fields) {
    return RawText.encode(String.join("\0", fields) + "\0");
  }

  public String text() {
    return body.toStringUtf8();
  }

  /** For a body of fields, a function that gives each value of a key. */
  public Function<String, List<String>> values() {
    Map<String, List<String>> values = new HashMap<>();
    for (String field : text().split("\0", -1)) {
      int equals = field.indexOf('=');
      if (equals > 0) {
        values
            .computeIfAbsent(field.substring(0, equals), _ -> new ArrayList<>())
            .add(field.substring(equals + 1));
      }
    }
    return key -> values.getOrDefault(key, List.of());
  }
}
