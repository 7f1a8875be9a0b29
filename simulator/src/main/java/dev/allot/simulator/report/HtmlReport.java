package dev.allot.simulator.report;

import com.google.common.html.HtmlEscapers;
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
      :root { color-scheme: light dark; }
      body { font: 15px/1.45 system-ui, sans-serif; max-width: 1180px; margin: 2em auto; padding: 0 1em; }
      h1 { font-size: 1.5em; overflow-wrap: anywhere; }
      table { border-collapse: collapse; font-variant-numeric: tabular-nums; margin: 1.5em 0; }
      td, th { padding: .25em 1em; text-align: right; border-bottom: 1px solid #8884; }
      tr > :first-child { text-align: left; padding-left: 0; }
      .plots { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(100%%, 480px), 1fr)); gap: 1.5em; }
      figure { margin: 0; }
      figcaption { font-weight: 600; }
      svg text { font-size: 12px; fill: currentColor; }
      .grid { stroke: #8884; }
      .legend span { margin-right: 1.5em; font-weight: 600; }
      polyline { fill: none; stroke: currentColor; stroke-width: 1.7; }
      rect { fill: currentColor; }
      .s0 { color: #2b83c6; } .s1 { color: #d9730d; } .s2 { color: #0f9d72; } .s3 { color: #c2499a; }
      .s4 { color: #8a6be0; } .s5 { color: #a08c00; } .s6 { color: #d64545; } .s7 { color: #7d8590; }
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
            .all(spreadName).stream().map(Plot::html).collect(Collectors.joining()));
  }

  private static String escape(String text) {
    return HtmlEscapers.htmlEscaper().escape(text);
  }
}
