package dev.allot.simulator.report;

import com.google.common.html.HtmlEscapers;
import dev.allot.sheets.Plot;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Writes the report as one HTML page, which needs no other file and runs no script. */
public final class HtmlReport {
  @SuppressWarnings("InlineFormatString") // Too long to read in the middle of a method.
  private static final String PAGE =
      """
      <!doctype html>
      <html lang="en">
      <meta charset="utf-8">
      <meta name="viewport" content="width=device-width, initial-scale=1">
      <title>Replay of %1$s</title>
      <style>
      %6$s
      </style>
      <h1>Replay of %1$s</h1>
      <p>%2$s</p>
      <table>%3$s</table>
      <p class="legend">%4$s</p>
      <div class="plots">%5$s</div>
      <p>Waits are hours:minutes:seconds. Bounded slowdown is a job's wait and run time over its run
      time, where a run counts as at least 10 s. Each policy sees jobs' time limits, never their run
      times. Jobs are submitted when the log says, whatever the policy.</p>
      </html>
      """;

  private HtmlReport() {}

  public static String of(
      String logName,
      List<String> facts,
      List<ReplayMetrics> results,
      String spreadName,
      List<SummaryTable> tables) {
    StringBuilder table = new StringBuilder();
    for (SummaryTable summary : tables) {
      table.append(table.isEmpty() ? "" : "</table>\n<table>\n");
      for (List<String> row : summary.rows()) {
        String tag = row.equals(summary.rows().getFirst()) ? "th" : "td";
        table.append("<tr>");
        row.forEach(cell -> table.append("<%s>%s</%1$s>".formatted(tag, escape(cell))));
        table.append("</tr>\n");
      }
    }
    String legend =
        IntStream.range(0, results.size())
            .mapToObj(
                i -> "<span class=\"s" + i + "\">■ " + escape(results.get(i).policy()) + "</span>")
            .collect(Collectors.joining());
    return PAGE.formatted(
        escape(logName),
        facts.stream().map(HtmlReport::escape).collect(Collectors.joining("<br>")),
        table,
        legend,
        new ReportPlots(results)
            .all(spreadName).stream().map(Plot::html).collect(Collectors.joining()),
        Plot.STYLE);
  }

  private static String escape(String text) {
    return HtmlEscapers.htmlEscaper().escape(text);
  }
}
