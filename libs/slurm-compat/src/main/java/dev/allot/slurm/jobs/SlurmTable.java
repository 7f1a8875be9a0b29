package dev.allot.slurm.jobs;

import dev.allot.slurm.Printable;
import dev.allot.slurm.SyntaxException;
import dev.allot.slurm.options.Arguments;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Formats the tables of sacctmgr and sshare, in fixed columns or with "|" between fields. */
public final class SlurmTable {
  private static final Pattern NUMBER = Pattern.compile("[\\d.]+");
  private static final Pattern SIZED = Pattern.compile("(.*)%(-?)(\\d+)");

  /** A negative width aligns to the left. */
  public record Column(String heading, int width) {
    /** With the width of an item such as "Account%-30", if it has one. */
    public Column sized(String item) {
      Matcher match = SIZED.matcher(item);
      return match.matches()
          ? new Column(
              heading, FixedWidth.width(match.group(3)) * (match.group(2).isEmpty() ? 1 : -1))
          : this;
    }
  }

  private SlurmTable() {}

  /** An item of a format without its width. */
  public static String name(String item) {
    Matcher match = SIZED.matcher(item);
    return match.matches() ? match.group(1) : item;
  }

  /** Obeys --noheader, --parsable and --parsable2. */
  public static List<String> lines(
      Arguments arguments, List<Column> columns, List<List<String>> rows) {
    boolean parsable = arguments.has("parsable") || arguments.has("parsable2");
    List<List<String>> all = new ArrayList<>();
    if (!arguments.has("noheader")) {
      all.add(columns.stream().map(Column::heading).toList());
      if (!parsable) {
        all.add(columns.stream().map(column -> "-".repeat(Math.abs(column.width()))).toList());
      }
    }
    all.addAll(rows);
    String end = arguments.has("parsable2") ? "" : "|";
    return all.stream()
        .map(
            row ->
                parsable
                    ? row.stream()
                        .map(cell -> Printable.line(cell).replace('|', '?'))
                        .collect(Collectors.joining("|", "", end))
                    : fixed(columns, row))
        .toList();
  }

  private static String fixed(List<Column> columns, List<String> row) {
    StringBuilder line = new StringBuilder();
    for (int i = 0; i < columns.size(); i++) {
      String cell = Printable.line(row.get(i));
      int width = Math.abs(columns.get(i).width());
      // A number that is cut short is a wrong number.
      boolean overflows = cell.length() > width && NUMBER.matcher(cell).matches();
      line.append(overflows ? cell : FixedWidth.fit(cell, width, columns.get(i).width() > 0, "+"))
          .append(' ');
    }
    return line.toString();
  }

  /** For a command that has --helpformat. */
  public static SyntaxException unknownField(String item) {
    return new SyntaxException(
        "Invalid field requested: \"" + Printable.line(item) + "\"; --helpformat lists the fields");
  }
}
