package dev.allot.simulator.report;

import dev.allot.sheets.Plot;
import dev.allot.simulator.replay.ReplayedJob;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToDoubleBiFunction;
import java.util.stream.IntStream;

/** Chooses the charts of a report, and computes their data. */
final class ReportPlots {
  private static final int POINTS = 120;
  private static final double HOUR = 3600;
  private static final double DAY = 24 * HOUR;

  private final List<ReplayMetrics> results;
  private final long from;
  private final double span;

  ReportPlots(List<ReplayMetrics> results) {
    this.results = results;
    this.from = results.stream().mapToLong(ReplayMetrics::firstSubmit).min().orElseThrow();
    this.span =
        (double) results.stream().mapToLong(ReplayMetrics::lastEnd).max().orElseThrow() - from;
  }

  List<Plot> all(String spreadName) {
    List<Plot> plots = new ArrayList<>();
    plots.add(waits());
    plots.add(
        byWidth(
            "Mean wait by job width",
            "hours",
            (result, band) -> result.waitsIn(band).getAverage() / HOUR));
    plots.add(
        byWidth(
            "Worst wait by job width",
            "hours",
            (result, band) -> Math.max(0, result.waitsIn(band).getMax()) / HOUR));
    plots.add(
        overTime(
            "Jobs waiting",
            "jobs",
            (_, _) -> 1,
            start -> List.of(new ReplayedJob.Span(start.job().submit(), start.start()))));
    plots.add(
        overTime(
            "Machine in use",
            "%",
            (result, start) -> 100.0 * start.job().processors() / result.processors(),
            ReplayedJob::runs));
    if (!spreadName.isEmpty()) {
      plots.add(byWidth("Mean " + spreadName + " by job width", spreadName, ReportPlots::spread));
    }
    return plots;
  }

  /** From a minute to the worst wait, on a logarithmic axis. */
  private Plot waits() {
    double longest =
        Math.max(
            HOUR,
            (double) results.stream().mapToLong(result -> result.waitAt(1)).max().orElseThrow());
    double decades = Math.log10(longest / 60);
    List<Plot.Tick> ticks = new ArrayList<>();
    double[] marks = {60, 600, HOUR, 6 * HOUR, DAY, 7 * DAY};
    List<String> labels = List.of("1 min", "10 min", "1 h", "6 h", "1 day", "1 week");
    for (int i = 0; i < marks.length && marks[i] <= longest; i++) {
      ticks.add(new Plot.Tick(Math.log10(marks[i] / 60) / decades, labels.get(i)));
    }
    List<double[]> series = new ArrayList<>();
    for (ReplayMetrics result : results) {
      double[] longer = new double[POINTS];
      Arrays.setAll(
          longer,
          i -> 100 * result.shareWaitingOver(60 * Math.pow(10, decades * i / (POINTS - 1))));
      series.add(longer);
    }
    return lines("Jobs that waited longer than a given time", "wait", ticks, "% of jobs", series);
  }

  private Plot byWidth(
      String title, String unit, ToDoubleBiFunction<ReplayMetrics, ReplayMetrics.Band> value) {
    List<ReplayMetrics.Band> bands = ReplayMetrics.bands(results);
    List<double[]> series =
        results.stream()
            .map(
                result ->
                    bands.stream().mapToDouble(band -> value.applyAsDouble(result, band)).toArray())
            .toList();
    double top = top(series);
    List<Plot.Tick> ticks =
        IntStream.range(0, bands.size())
            .mapToObj(i -> new Plot.Tick((i + 0.5) / bands.size(), "≤" + bands.get(i).most()))
            .toList();
    Plot plot = new Plot(title, "processors", ticks, unit, Plot.ticks(top));
    for (int i = 0; i < series.size(); i++) {
      plot.bars(i, series.size(), scaled(series.get(i), top));
    }
    return plot;
  }

  /** The mean, in each slice of the log's time, of what jobs add during some periods. */
  private Plot overTime(
      String title,
      String unit,
      ToDoubleBiFunction<ReplayMetrics, ReplayedJob> weight,
      Function<ReplayedJob, List<ReplayedJob.Span>> periods) {
    List<double[]> series = new ArrayList<>();
    for (ReplayMetrics result : results) {
      double[] means = new double[POINTS];
      for (ReplayedJob start : result.starts()) {
        for (ReplayedJob.Span period : periods.apply(start)) {
          double low = (period.from() - from) * POINTS / span;
          double high = (period.to() - from) * POINTS / span;
          for (int slice = (int) low; slice < Math.min(high, POINTS); slice++) {
            means[slice] +=
                weight.applyAsDouble(result, start)
                    * (Math.min(high, slice + 1) - Math.max(low, slice));
          }
        }
      }
      series.add(means);
    }
    boolean inDays = span > 3 * DAY;
    return lines(
        title,
        (inDays ? "days" : "hours") + " from the first submission",
        Plot.ticks(span / (inDays ? DAY : HOUR)),
        unit,
        series);
  }

  private static Plot lines(
      String title, String xName, List<Plot.Tick> xTicks, String unit, List<double[]> series) {
    double top = top(series);
    Plot plot = new Plot(title, xName, xTicks, unit, Plot.ticks(top));
    for (int i = 0; i < series.size(); i++) {
      plot.line(i, scaled(series.get(i), top));
    }
    return plot;
  }

  private static double spread(ReplayMetrics result, ReplayMetrics.Band band) {
    return result.startsIn(band).mapToDouble(ReplayedJob::spread).average().orElse(0);
  }

  private static double top(List<double[]> series) {
    return Plot.roundUp(
        series.stream().flatMapToDouble(Arrays::stream).max().orElse(0) * (1 - 1e-9));
  }

  private static double[] scaled(double[] values, double top) {
    return Arrays.stream(values).map(value -> value / top).toArray();
  }
}
