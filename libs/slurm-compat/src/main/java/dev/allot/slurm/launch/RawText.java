package dev.allot.slurm.launch;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.nio.file.Path;

/**
 * Keeps arguments and variables that are not valid UTF-8 in strings, without loss. Each byte that
 * is not part of a character is stored as a lone surrogate, from U+DC80 to U+DCFF.
 */
public final class RawText {
  private static final int ESCAPE = 0xdc00;

  private RawText() {}

  public static String decode(byte[] bytes) {
    ByteBuffer in = ByteBuffer.wrap(bytes);
    CharBuffer text = CharBuffer.allocate(bytes.length);
    CharsetDecoder decoder = UTF_8.newDecoder();
    while (decoder.decode(in, text, true).isError()) {
      text.put((char) (ESCAPE | Byte.toUnsignedInt(in.get())));
    }
    return text.flip().toString();
  }

  public static byte[] encode(String text) {
    if (isText(text)) {
      return text.getBytes(UTF_8);
    }
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    for (int point : text.codePoints().toArray()) {
      if (isByte(point)) {
        bytes.write(point);
      } else {
        bytes.writeBytes(Character.toString(point).getBytes(UTF_8));
      }
    }
    return bytes.toByteArray();
  }

  /** Whether all of it is UTF-8. */
  public static boolean isText(String text) {
    for (int at = 0; at < text.length(); at += Character.charCount(text.codePointAt(at))) {
      if (isByte(text.codePointAt(at))) {
        return false;
      }
    }
    return true;
  }

  /** The path that a name stands for in a directory, without the steps that lead nowhere. */
  public static String resolve(String directory, String name) {
    String whole = name.startsWith("/") ? name : directory + "/" + name;
    return isText(whole) ? Path.of(whole).normalize().toString() : whole;
  }

  /** For people to read: what is not UTF-8 becomes the replacement character. */
  public static String shown(String text) {
    return new String(encode(text), UTF_8);
  }

  /** One word of a POSIX shell's script, itself UTF-8, that stands for exactly these bytes. */
  public static String shellWord(String text) {
    StringBuilder word = new StringBuilder("'");
    for (int point : text.codePoints().toArray()) {
      if (isByte(point)) {
        word.append("'\"$(printf '\\%o')\"'".formatted(point - ESCAPE));
      } else if (point == '\'') {
        word.append("'\\''");
      } else {
        word.appendCodePoint(point);
      }
    }
    return word.append('\'').toString();
  }

  private static boolean isByte(int point) {
    return point >= ESCAPE + 0x80 && point <= ESCAPE + 0xff;
  }
}
