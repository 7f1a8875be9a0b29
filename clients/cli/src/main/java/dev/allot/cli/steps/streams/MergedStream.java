package dev.allot.cli.steps.streams;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.ByteString;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.Map;
import java.util.TreeMap;

/** Merges the output, or the errors, of all of a step's tasks without mixing their lines. */
public final class MergedStream {
  private static final int MAX_LINE = 65_536;

  private final PrintStream out;
  private final boolean byLine;
  private final String label;
  private final Map<Integer, ByteString> unfinished = new TreeMap<>();

  public MergedStream(PrintStream out, int tasks, boolean labelled, boolean unbuffered) {
    this.out = out;
    byLine = labelled || (tasks > 1 && !unbuffered);
    label = labelled ? "%" + String.valueOf(tasks - 1).length() + "s: " : "";
  }

  public synchronized void write(int rank, ByteString bytes) {
    byte[] text = unfinished.getOrDefault(rank, ByteString.EMPTY).concat(bytes).toByteArray();
    int end = text.length;
    while (byLine && end > 0 && text[end - 1] != '\n') {
      end--;
    }
    end = text.length - end >= MAX_LINE ? text.length : end;
    print(rank, text, end);
    unfinished.put(rank, ByteString.copyFrom(text, end, text.length - end));
    out.flush();
  }

  /** Writes the lines that tasks left unfinished. */
  public synchronized void finish() {
    unfinished.forEach((rank, rest) -> print(rank, rest.toByteArray(), rest.size()));
    unfinished.clear();
    out.flush();
  }

  private void print(int rank, byte[] text, int end) {
    if (end == 0) {
      return;
    }
    if (label.isEmpty()) {
      out.write(text, 0, end);
      return;
    }
    byte[] prefix = label.formatted(rank).getBytes(UTF_8);
    ByteArrayOutputStream lines = new ByteArrayOutputStream();
    for (int start = 0; start < end; ) {
      int stop = start;
      while (stop < end && text[stop] != '\n') {
        stop++;
      }
      lines.writeBytes(prefix);
      lines.write(text, start, stop - start);
      lines.write('\n');
      start = stop + 1;
    }
    out.writeBytes(lines.toByteArray());
  }
}
