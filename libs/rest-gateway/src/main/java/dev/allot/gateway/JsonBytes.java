package dev.allot.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.ByteString;
import java.util.Arrays;
import tools.jackson.core.io.JsonStringEncoder;

/** Builds indented JSON directly as UTF-8 bytes. */
final class JsonBytes {
  private static final int INDENT = 2;
  private static final double LEAST_WITH_EXPONENT = 1e7;

  private byte[] bytes;
  private int size;
  private int depth;

  JsonBytes(int room) {
    bytes = new byte[room];
  }

  void open() {
    add('{');
    depth++;
  }

  void close() {
    depth--;
    if (bytes[size - 1] != '{') {
      newLine();
    }
    add('}');
  }

  /** Goes before each name in an object. */
  JsonBytes member() {
    if (bytes[size - 1] != '{') {
      add(',');
    }
    newLine();
    return this;
  }

  /** Goes before each value in a list. */
  void item() {
    if (bytes[size - 1] != '[') {
      add(',').add(' ');
    }
  }

  /** Text that needs no escapes. */
  void quoted(String ascii) {
    add('"').ascii(ascii).add('"');
  }

  void text(byte[] utf8, int from, int length) {
    int end = from + length;
    int plain = from;
    while (plain < end
        && (utf8[plain] & 0xff) >= ' '
        && utf8[plain] != '"'
        && utf8[plain] != '\\') {
      plain++;
    }
    add('"').add(utf8, from, plain - from);
    if (plain < end) {
      add(JsonStringEncoder.getInstance().quoteAsUTF8(new String(utf8, plain, end - plain, UTF_8)));
    }
    add('"');
  }

  void number(double value) {
    if (!Double.isFinite(value)) {
      quoted(Double.toString(value));
    } else if (value >= 0 && value < LEAST_WITH_EXPONENT && value == (int) value) {
      ascii(Integer.toString((int) value)).ascii(".0");
    } else {
      ascii(Double.toString(value));
    }
  }

  JsonBytes ascii(String text) {
    reserve(text.length());
    for (int at = 0; at < text.length(); at++) {
      bytes[size++] = (byte) text.charAt(at);
    }
    return this;
  }

  JsonBytes add(char ascii) {
    reserve(1);
    bytes[size++] = (byte) ascii;
    return this;
  }

  void add(ByteString more) {
    reserve(more.size());
    more.copyTo(bytes, size);
    size += more.size();
  }

  JsonBytes add(byte[] more) {
    return add(more, 0, more.length);
  }

  private JsonBytes add(byte[] more, int from, int length) {
    reserve(length);
    System.arraycopy(more, from, bytes, size, length);
    size += length;
    return this;
  }

  byte[] toArray() {
    return Arrays.copyOf(bytes, size);
  }

  private void newLine() {
    add('\n');
    reserve(INDENT * depth);
    Arrays.fill(bytes, size, size + INDENT * depth, (byte) ' ');
    size += INDENT * depth;
  }

  private void reserve(int more) {
    if (size + more > bytes.length) {
      bytes = Arrays.copyOf(bytes, Math.max(size + more, 2 * size));
    }
  }
}
