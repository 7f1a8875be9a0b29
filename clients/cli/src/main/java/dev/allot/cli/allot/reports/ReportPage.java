package dev.allot.cli.allot.reports;

import com.google.common.base.Ascii;
import com.google.common.html.HtmlEscapers;
import dev.allot.api.v1.Report;
import dev.allot.api.v1.ReportRow;
import dev.allot.sheets.Plot;
import java.util.List;
import java.util.SequencedMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Writes reports as one HTML page, which needs no other file and runs no script. */
final class ReportPage {
  /** A longer table is cut, and the workbook has it whole. */
  private static final int MAX_ROWS = 200;

  private static final int MAX_BARS = 36;
  private static final int MAX_TICKS = 6;

  private ReportPage() {}

  static String of(SequencedMap<String, Report> reports) {
    Report first = reports.firstEntry().getValue();
    StringBuilder page =
        new StringBuilder(
            """
        <!doctype html>
        <html lang="en">
        <meta charset="utf-8">
        <meta name="viewport" content="width=device-width, initial-scale=1">
        <title>%1$s</title>
        <style>
        %2$s
        .wide { overflow-x: auto; }
        .label { text-align: left; white-space: pre; }
        tfoot { font-weight: 600; }
        </style>
        <h1>%1$s</h1>
        """
                .formatted(escape(ReportTables.title(first)), Plot.STYLE));
    reports.forEach(
        (name, report) -> {
          page.append("<h2>").append(escape(name)).append("</h2>\n");
          if (!report.getSince().equals(first.getSince())) {
            page.append("<p>This is ")
                .append(escape(ReportTables.period(report)))
                .append(".</p>\n");
          }
          report
              .getNotesList()
              .forEach(note -> page.append("<p>").append(escape(note)).append("</p>\n"));
          page.append(
              report.getRowsCount() == 0
                  ? "<p>There is nothing to report.</p>\n"
                  : "<div class=\"plots\">" + plots(report) + "</div>\n" + table(report));
        });
    return page + "</html>\n";
  }

  private static String table(Report report) {
    int labels = report.getLabelNamesCount();
    Function<Stream<ReportRow>, String> rows =
        some ->
            some.map(row -> row("td", labels, ReportTables.cells(report, row)))
                .collect(Collectors.joining());
    return "<div class=\"wide\"><table>\n<thead>%s</thead><tbody>%s</tbody><tfoot>%s</tfoot></table></div>\n%s"
        .formatted(
            row("th", labels, ReportTables.headings(report).toArray()),
            rows.apply(report.getRowsList().stream().limit(MAX_ROWS)),
            rows.apply(report.getTotalsList().stream()),
            report.getRowsCount() > MAX_ROWS
                ? "<p>These are the first %d of %d rows. The total is of all.</p>\n"
                    .formatted(MAX_ROWS, report.getRowsCount())
                : "");
  }

  private static String row(String tag, int labels, Object[] cells) {
    return IntStream.range(0, cells.length)
        .mapToObj(
            index ->
                "<%s%s>%s</%1$s>"
                    .formatted(
                        tag,
                        index < labels ? " class=\"label\"" : "",
                        escape(cells[index].toString())))
        .collect(Collectors.joining("", "<tr>", "</tr>\n"));
  }

  /** Only reports with few rows of one kind make a readable plot. */
  private static String plots(Report report) {
    if (report.getLabelNamesList().contains("Resource")) {
      return Stream.of("CPU", "GPU")
          .map(
              resource ->
                  plot(
                      report,
                      resource + "-hours",
                      report.getRowsList().stream()
                          .filter(row -> row.getLabels(1).equals(resource))
                          .toList(),
                      "(Allocated|Idle|Reserved|Down) hours"))
          .collect(Collectors.joining());
    }
    if (report.getLabelNamesCount() > 1
        || report.getRowsList().stream().anyMatch(row -> row.getDepth() > 0)) {
      return "";
    }
    List<ReportRow> rows = report.getRowsList();
    return plot(report, "CPU-hours", rows, "CPU-hours")
        + plot(report, "GPU-hours", rows, "GPU-hours")
        + plot(report, "Hours waited", rows, "(Median wait|90th percentile) hours")
        + plot(report, "Core-hours", rows, "(Awarded|Delivered) core-hours")
        + plot(report, "RGU-hours", rows, "(Awarded|Delivered) RGU-hours");
  }

  /** Bars for the columns whose names match, if they have anything to show. */
  private static String plot(Report report, String unit, List<ReportRow> rows, String names) {
    List<Integer> columns =
        IntStream.range(0, report.getValueNamesCount())
            .filter(index -> report.getValueNames(index).matches(names))
            .boxed()
            .toList();
    double most =
        rows.stream().flatMap(row -> columns.stream().map(row::getValues)).reduce(0.0, Math::max);
    if (!(most > 0) || rows.size() > MAX_BARS) {
      return "";
    }
    double scale = most >= 1e6 ? 1e6 : most >= 1e4 ? 1e3 : 1;
    double end = Plot.roundUp(most / scale);
    int every = Math.ceilDiv(rows.size(), MAX_TICKS);
    List<Plot.Tick> ticks =
        IntStream.range(0, rows.size())
            .filter(index -> index % every == 0)
            .mapToObj(
                index ->
                    new Plot.Tick(
                        (index + 0.5) / rows.size(),
                        escape(Ascii.truncate(rows.get(index).getLabels(0), 14, "…"))))
            .toList();
    Plot plot =
        new Plot(
            unit,
            escape(report.getLabelNames(0)),
            ticks,
            unit + (scale == 1e6 ? ", millions" : scale == 1e3 ? ", thousands" : ""),
            Plot.ticks(end));
    StringBuilder legend = new StringBuilder();
    for (int series = 0; series < columns.size(); series++) {
      int column = columns.get(series);
      plot.bars(
          series,
          columns.size(),
          rows.stream()
              .mapToDouble(row -> Math.max(0, row.getValues(column)) / scale / end)
              .toArray());
      legend.append(
          "<span class=\"s%d\">■ %s</span>"
              .formatted(series, escape(report.getValueNames(column))));
    }
    return "<div>%s%s</div>\n"
        .formatted(plot.html(), columns.size() > 1 ? "<p class=\"legend\">" + legend + "</p>" : "");
  }

  private static String escape(String text) {
    return HtmlEscapers.htmlEscaper().escape(text);
  }
}
