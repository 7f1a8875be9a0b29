package dev.allot.cli.allot.output;

import dev.allot.slurm.Printable;
import dev.allot.slurm.jobs.FixedWidth;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/** Lays rows out in columns that fit their text. Control characters are shown as "?". */
public sealed class Table permits ListTable {
  final List<List<Object>> given = new ArrayList<>();

  /** The cells as a spreadsheet should have them. */
  public List<List<Object>> values() {
    return given.stream()
        .map(
            row ->
                row.stream()
                    .map(cell -> cell instanceof Cell figure ? figure.value() : cell)
                    .toList())
        .toList();
  }

  public Table add(Object... cells) {
    given.add(List.of(cells));
    return this;
  }

  /** Adds a label and its value, unless that is empty. */
  public Table fact(String label, String value) {
    return value.isEmpty() ? this : add(label, value);
  }

  /** Keeps one long name from pushing every row's other columns off the screen. */
  public static String shortened(String text) {
    int most = 32;
    return FixedWidth.length(text) > most ? FixedWidth.fit(text, most, false, "...") : text;
  }

  public String render() {
    List<List<String>> rows =
        given.stream()
            .map(row -> row.stream().map(cell -> Printable.line(cell.toString())).toList())
            .toList();
    int[] widths = new int[rows.stream().mapToInt(List::size).max().orElse(0)];
    for (List<String> row : rows) {
      for (int i = 0; i < row.size(); i++) {
        widths[i] = Math.max(widths[i], FixedWidth.length(row.get(i)));
      }
    }
    StringJoiner lines = new StringJoiner("\n");
    for (List<String> row : rows) {
      StringJoiner line = new StringJoiner("  ");
      for (int i = 0; i < row.size(); i++) {
        line.add(FixedWidth.fit(row.get(i), widths[i], false, ""));
      }
      lines.add(line.toString().stripTrailing());
    }
    return lines.toString();
  }
}
