package dev.allot.agent.spool;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.allot.slurm.launch.RawText;
import java.util.HashMap;
import java.util.Map;

/** The format that supervisors read and write: {@code key=value} fields, each ended by a NUL. */
public final class FieldRecord {
  private static final String COMPLETE = "complete";

  private final StringBuilder text = new StringBuilder();

  /** Throws {@link IllegalArgumentException} if the value contains a NUL. */
  public FieldRecord add(String key, String value) {
    if (value.indexOf('\0') >= 0) {
      throw new IllegalArgumentException(
          "The job's %s holds a zero byte, which no process can be given. Remove it."
              .formatted(key));
    }
    text.append(key).append('=').append(value).append('\0');
    return this;
  }

  public FieldRecord add(String key, long value) {
    return add(key, Long.toString(value));
  }

  /** Adds the field by which a reader knows that it has them all. */
  public FieldRecord complete() {
    return add(COMPLETE, "");
  }

  public byte[] bytes() {
    return RawText.encode(text.toString());
  }

  static boolean isComplete(byte[] bytes) {
    return parse(bytes).containsKey(COMPLETE);
  }

  /** The last value of each key. A field that was cut short is left out. */
  static Map<String, String> parse(byte[] bytes) {
    String[] fields = new String(bytes, UTF_8).split("\0", -1);
    Map<String, String> values = new HashMap<>();
    for (int index = 0; index < fields.length - 1; index++) {
      String[] parts = fields[index].split("=", 2);
      if (parts.length == 2) {
        values.put(parts[0], parts[1]);
      }
    }
    return values;
  }
}
