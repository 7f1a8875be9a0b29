package dev.allot.slurm.commands.scontrol;

import dev.allot.slurm.Printable;
import java.util.ArrayList;
import java.util.List;

/** One record as scontrol prints it: lines of KEY=VALUE, all but the first indented. */
public final class KeyValueRecord {
  private final List<String> lines = new ArrayList<>();

  /** Adds a line in which each "%s" stands for the next value. */
  KeyValueRecord line(String template, Object... values) {
    String[] parts = template.split("%s", -1);
    StringBuilder line = new StringBuilder(parts[0]);
    for (int i = 1; i < parts.length; i++) {
      line.append(values[i - 1]).append(parts[i]);
    }
    lines.add(Printable.line(line.toString()));
    return this;
  }

  KeyValueRecord lineIf(boolean present, String template, Object... values) {
    return present ? line(template, values) : this;
  }

  /** Without a line end. */
  public String text(boolean oneLine) {
    return String.join(oneLine ? " " : "\n   ", lines);
  }

  static String orNull(String text) {
    return text.isEmpty() ? "(null)" : text;
  }
}
