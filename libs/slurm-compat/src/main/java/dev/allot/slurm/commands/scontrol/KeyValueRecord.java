package dev.allot.slurm.commands.scontrol;

import dev.allot.slurm.Printable;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/** One record as scontrol prints it: lines of KEY=VALUE, all but the first indented. */
public final class KeyValueRecord {
  private final List<String> lines = new ArrayList<>();

  KeyValueRecord line(Object... keysAndValues) {
    StringJoiner line = new StringJoiner(" ");
    for (int i = 0; i < keysAndValues.length; i += 2) {
      line.add(keysAndValues[i] + "=" + keysAndValues[i + 1]);
    }
    lines.add(Printable.line(line.toString()));
    return this;
  }

  KeyValueRecord lineIf(boolean present, Object... keysAndValues) {
    return present ? line(keysAndValues) : this;
  }

  /** Without a line end. */
  public String text(boolean oneLine) {
    return String.join(oneLine ? " " : "\n   ", lines);
  }

  static String orNull(String text) {
    return text.isEmpty() ? "(null)" : text;
  }
}
