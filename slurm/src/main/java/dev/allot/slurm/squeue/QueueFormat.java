package dev.allot.slurm.squeue;

import dev.allot.api.v1.Job;
import dev.allot.slurm.Printable;
import dev.allot.slurm.jobs.Cells;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** A row of squeue: fields, each with the text that follows it. */
record QueueFormat(String prefix, List<Column> columns) {
  private static final int LONG_FORM_WIDTH = 20;
  private static final Pattern SHORT_FORM =
      Pattern.compile("%(\\.?)(\\d*+)(.?)([^%]*+)", Pattern.DOTALL);
  private static final Pattern LONG_FORM =
      Pattern.compile("([^:]*+)(?::(\\.?)(\\d*+)(.*))?", Pattern.DOTALL);

  record Column(QueueField field, int width, boolean right, String suffix) {}

  /** Reads the value of --format, such as "%.18i %j". */
  static QueueFormat ofLetters(String format) {
    List<Column> columns = new ArrayList<>();
    if (format.equals("%all")) {
      List<QueueField> fields = QueueField.lettered();
      fields.forEach(
          field ->
              columns.add(
                  new Column(field, 0, false, columns.size() == fields.size() - 1 ? "" : "|")));
      return new QueueFormat("", columns);
    }
    StringBuilder prefix = new StringBuilder(format.split("%", 2)[0]);
    Matcher match = SHORT_FORM.matcher(format);
    while (match.find()) {
      if (!match.group(3).equals("%")) {
        columns.add(
            new Column(
                QueueField.byLetter(match.group(3)),
                Cells.width(match.group(2)),
                !match.group(1).isEmpty(),
                match.group(4)));
      } else if (columns.isEmpty()) {
        prefix.append('%').append(match.group(4));
      } else {
        Column last = columns.removeLast();
        columns.add(
            new Column(last.field, last.width, last.right, last.suffix + "%" + match.group(4)));
      }
    }
    return new QueueFormat(prefix.toString(), columns);
  }

  /** Reads the value of --Format, such as "JobID,Name:.12,State:|". */
  static QueueFormat ofNames(String format) {
    List<Column> columns = new ArrayList<>();
    for (String item : format.split(",", -1)) {
      Matcher match = LONG_FORM.matcher(item);
      if (match.matches()) {
        QueueField field = QueueField.byName(match.group(1).strip());
        columns.add(
            match.group(2) == null
                ? new Column(field, LONG_FORM_WIDTH, false, "")
                : new Column(
                    field, Cells.width(match.group(3)), !match.group(2).isEmpty(), match.group(4)));
      }
    }
    return new QueueFormat("", columns);
  }

  String headings() {
    return row(column -> fit(column.field.heading(), column));
  }

  String row(Job job, QueueField.Style style) {
    return row(
        column -> {
          String value = Printable.line(column.field.value().apply(job, style));
          return column.field.isLengthOfTime() && value.length() > column.width
              ? value
              : fit(value, column);
        });
  }

  private String row(Function<Column, String> cell) {
    return columns.stream()
        .map(column -> cell.apply(column) + column.suffix)
        .collect(Collectors.joining("", prefix, ""));
  }

  private static String fit(String text, Column column) {
    return Cells.fit(text, column.width, column.right, "");
  }
}
