package dev.allot.cli.allot;

import dev.allot.slurm.Printable;
import dev.allot.slurm.jobs.Cells;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.StringJoiner;

/** Rows in columns as wide as their text, which is made harmless on a terminal. */
final class Table {
  private final List<List<String>> rows = new ArrayList<>();

  Table add(Object... cells) {
    rows.add(Arrays.stream(cells).map(cell -> Printable.line(cell.toString())).toList());
    return this;
  }

  /** Adds a label and its value, unless that is empty. */
  Table fact(String label, String value) {
    return value.isEmpty() ? this : add(label, value);
  }

  /** Keeps one long name from pushing every row's other columns off the screen. */
  static String shortened(String text) {
    int most = 32;
    return Cells.length(text) > most ? Cells.fit(text, most, false, "...") : text;
  }

  String render() {
    int[] widths = new int[rows.stream().mapToInt(List::size).max().orElse(0)];
    for (List<String> row : rows) {
      for (int i = 0; i < row.size(); i++) {
        widths[i] = Math.max(widths[i], Cells.length(row.get(i)));
      }
    }
    StringJoiner lines = new StringJoiner("\n");
    for (List<String> row : rows) {
      StringJoiner line = new StringJoiner("  ");
      for (int i = 0; i < row.size(); i++) {
        line.add(Cells.fit(row.get(i), widths[i], false, ""));
      }
      lines.add(line.toString().stripTrailing());
    }
    return lines.toString();
  }
}
