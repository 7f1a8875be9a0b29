package dev.allot.cli.shell;

import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.regex.Pattern;

/** Passes a job's output to a terminal. It keeps colours, and shows other controls as "?". */
public final class TerminalFilter extends FilterOutputStream {
  private static final int ESCAPE = 0x1b;
  private static final int DELETE = 0x7f;

  /** The first byte of the controls U+0080 to U+009F, and of some letters. */
  private static final int C1_LEAD = 0xc2;

  private static final Pattern COLOUR = Pattern.compile("\\e\\[[0-9;]{0,40}m");

  /** The bytes of a sequence that is not yet complete. */
  private final StringBuilder held = new StringBuilder();

  public TerminalFilter(OutputStream terminal) {
    super(terminal);
  }

  @Override
  public void write(int value) throws IOException {
    int next = value & 0xff;
    if (!held.isEmpty() && continues(next)) {
      return;
    }
    if (next == ESCAPE || next == C1_LEAD) {
      held.append((char) next);
    } else {
      out.write(
          (next < ' ' && next != '\n' && next != '\t' && next != '\r') || next == DELETE
              ? '?'
              : next);
    }
  }

  @Override
  public void write(byte[] bytes, int offset, int length) throws IOException {
    for (int i = offset; i < offset + length; i++) {
      write(bytes[i]);
    }
  }

  /** Whether the byte was taken as a part of the held sequence. */
  private boolean continues(int next) throws IOException {
    String sequence = held.toString() + (char) next;
    boolean whole =
        COLOUR.matcher(sequence).matches()
            || (sequence.charAt(0) == C1_LEAD && next >= 0xa0 && next <= 0xbf);
    if (COLOUR.matcher(sequence + "m").matches()) {
      held.append((char) next);
      return true;
    }
    String shown = whole ? sequence : "?" + held.substring(1);
    out.write(shown.getBytes(StandardCharsets.ISO_8859_1));
    held.setLength(0);
    return whole || (sequence.charAt(0) == C1_LEAD && next >= 0x80 && next < 0xa0);
  }
}
