package dev.allot.cli.allot.reports;

import dev.allot.api.v1.Report;
import dev.allot.api.v1.ReportRow;
import dev.allot.cli.allot.output.Cell;
import dev.allot.cli.allot.output.Table;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** Lays a report out for people, and for spreadsheets. */
final class ReportTables {
  private ReportTables() {}

  /** With its totals, and its tree shown by indentation. */
  static Table shown(Report report) {
    Table table = new Table().add(headings(report).toArray());
    Stream.concat(report.getRowsList().stream(), report.getTotalsList().stream())
        .forEach(row -> table.add(cells(report, row)));
    return table;
  }

  /**
   * In a spreadsheet a row of totals would be summed with the others, and a tree's rows need their
   * depth.
   */
  static Table exported(Report report) {
    boolean isTree = report.getRowsList().stream().anyMatch(row -> row.getDepth() > 0);
    Table table =
        new Table()
            .add(
                Stream.concat(headings(report), isTree ? Stream.of("Depth") : Stream.empty())
                    .toArray());
    report
        .getRowsList()
        .forEach(
            row ->
                table.add(
                    Stream.concat(
                            Stream.of(cells(report, row)),
                            isTree ? Stream.of(row.getDepth()) : Stream.empty())
                        .toArray()));
    return table;
  }

  /** Such as "Usage from 2030-01-01 00:00 to 2031-01-01 00:00 (UTC)". */
  static String title(Report report) {
    return report.getTitle() + " " + period(report);
  }

  static String period(Report report) {
    DateTimeFormatter format =
        DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm", Locale.ROOT)
            .withZone(ZoneId.of(report.getTimeZone()));
    return "from %s to %s (%s)"
        .formatted(
            format.format(Instant.ofEpochSecond(report.getSince().getSeconds())),
            format.format(Instant.ofEpochSecond(report.getUntil().getSeconds())),
            report.getTimeZone());
  }

  static Stream<String> headings(Report report) {
    return Stream.concat(report.getLabelNamesList().stream(), report.getValueNamesList().stream());
  }

  static Object[] cells(Report report, ReportRow row) {
    List<Object> cells = new ArrayList<>();
    for (int index = 0; index < row.getLabelsCount(); index++) {
      cells.add(
          new Cell(
              row.getLabels(index),
              "  ".repeat(report.getLabelNames(index).equals("Account") ? row.getDepth() : 0)
                  + row.getLabels(index)));
    }
    for (int index = 0; index < row.getValuesCount(); index++) {
      double value = row.getValues(index);
      String format =
          report.getValueNames(index).startsWith("Runs") || Math.abs(value) >= 1000
              ? "%,.0f"
              : Math.abs(value) >= 10 ? "%.1f" : "%.2f";
      // The sums are good to a millionth of an hour, and what is beyond that is rounding.
      double kept = Math.rint(value * 1e6) / 1e6 + 0.0;
      cells.add(
          Double.isNaN(value)
              ? Cell.text("")
              : new Cell(kept, String.format(Locale.ROOT, format, kept)));
    }
    return cells.toArray();
  }
}
