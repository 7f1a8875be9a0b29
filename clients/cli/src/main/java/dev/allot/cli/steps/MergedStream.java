package dev.allot.cli.steps;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.ByteString;
import dev.allot.slurm.submit.steps.PlacedStep;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.Map;
import java.util.TreeMap;

/** Merges the output, or the errors, of all of a step's tasks without mixing their lines. */
final class MergedStream {
  private static final int MAX_LINE = 65_536;

  private final PrintStream out;
  private final boolean byLine;
  private final String label;
  private final Map<Integer, ByteString> unfinished = new TreeMap<>();

  MergedStream(PrintStream out, PlacedStep step) {
    this.out = out;
    int tasks = step.layout().taskCount();
    boolean labelled = step.options().label();
    byLine = labelled || (tasks > 1 && !step.options().unbuffered());
    label = labelled ? "%" + String.valueOf(tasks - 1).length() + "s: " : "";
  }

  /** Returns whether the stream can still be written. */
  synchronized boolean write(int rank, ByteString bytes) {
    byte[] text = unfinished.getOrDefault(rank, ByteString.EMPTY).concat(bytes).toByteArray();
    int end = text.length;
    while (byLine && end > 0 && text[end - 1] != '\n') {
      end--;
    }
    end = text.length - end >= MAX_LINE ? text.length : end;
    print(rank, text, end);
    unfinished.put(rank, ByteString.copyFrom(text, end, text.length - end));
    return !out.checkError();
  }

  /** Writes the lines that tasks left unfinished, and returns whether all was written. */
  synchronized boolean finish() {
    unfinished.forEach((rank, rest) -> print(rank, rest.toByteArray(), rest.size()));
    unfinished.clear();
    return !out.checkError();
  }

  private void print(int rank, byte[] text, int end) {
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
