package dev.allot.simulator.report;

import dev.allot.simulator.replay.EstimateScorer;
import dev.allot.simulator.replay.Replay;
import dev.allot.simulator.replay.Standing;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.SequencedMap;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Stream;

/** A table of results, with a row for each figure and a column for each policy. */
public record SummaryTable(List<List<String>> rows) {
  public static SummaryTable of(List<ReplayMetrics> results, String spreadName) {
    List<List<String>> rows = new ArrayList<>();
    BiConsumer<String, Function<ReplayMetrics, String>> row =
        (name, cell) ->
            rows.add(Stream.concat(Stream.of(name), results.stream().map(cell)).toList());
    row.accept("Policy", ReplayMetrics::policy);
    row.accept("Utilisation", one -> format("%.1f%%", 100 * one.utilisation()));
    row.accept("Mean bounded slowdown", one -> format("%.2f", one.meanSlowdown()));
    row.accept("Worst bounded slowdown", one -> format("%,.0f", one.worstSlowdown()));
    row.accept("Mean wait", one -> clock(one.meanWait()));
    row.accept("99th-percentile wait", one -> clock((double) one.waitAt(0.99)));
    row.accept("Worst wait", one -> clock((double) one.waitAt(1)));
    if (!spreadName.isEmpty()) {
      row.accept(
          "Mean " + spreadName + " per job of several nodes",
          one -> format("%.3f", one.meanSpread()));
    }
    for (ReplayMetrics.Band band : ReplayMetrics.bands(results)) {
      long jobs =
          results.stream().mapToLong(one -> one.waitsIn(band).getCount()).max().orElseThrow();
      row.accept(
          format("Mean wait, width %s (%,d job%s)", band.label(), jobs, jobs == 1 ? "" : "s"),
          one -> new Waits(one.startsIn(band).toList()).mean());
    }
    return new SummaryTable(rows);
  }

  /** What became of the jobs under each policy. */
  public static SummaryTable ofOutcomes(SequencedMap<String, Replay.Result> byPolicy) {
    List<List<String>> rows = new ArrayList<>();
    rows.add(Stream.concat(Stream.of("Outcome"), byPolicy.keySet().stream()).toList());
    BiConsumer<String, Function<Replay.Result, Number>> row =
        (name, count) ->
            rows.add(
                Stream.concat(
                        Stream.of(name),
                        byPolicy.values().stream().map(one -> format("%,d", count.apply(one))))
                    .toList());
    row.accept("Jobs run", one -> one.starts().size());
    row.accept("Jobs not run", one -> one.unrun().count());
    row.accept("Preemptions", Replay.Result::preemptions);
    return new SummaryTable(rows);
  }

  /** The waits of the jobs whose accounts were under and over their targets, for each policy. */
  public static SummaryTable ofStandings(List<ReplayMetrics> results) {
    List<List<String>> rows = new ArrayList<>();
    rows.add(
        Stream.concat(
                Stream.of("Account at submission"), results.stream().map(ReplayMetrics::policy))
            .toList());
    for (Standing standing : List.of(Standing.UNDER, Standing.OVER)) {
      String side = standing == Standing.UNDER ? "Under target: " : "Over target: ";
      List<Waits> waits =
          results.stream().map(one -> new Waits(one.starts()).when(standing)).toList();
      BiConsumer<String, Function<Waits, String>> row =
          (name, cell) ->
              rows.add(Stream.concat(Stream.of(side + name), waits.stream().map(cell)).toList());
      row.accept("jobs", Waits::jobs);
      row.accept("mean wait", Waits::mean);
      row.accept("mean slowdown", Waits::meanSlowdown);
    }
    return new SummaryTable(rows);
  }

  /** How well the starts were estimated under each policy. */
  public static SummaryTable ofEstimates(SequencedMap<String, EstimateScorer> byPolicy) {
    List<List<String>> rows = new ArrayList<>();
    rows.add(
        Stream.concat(Stream.of("Estimates at submission"), byPolicy.keySet().stream()).toList());
    BiConsumer<String, Function<EstimateScorer, String>> row =
        (name, cell) ->
            rows.add(Stream.concat(Stream.of(name), byPolicy.values().stream().map(cell)).toList());
    row.accept("Waiting jobs asked about", one -> format("%,d", one.asked()));
    row.accept("Of those, too deep to follow", one -> format("%,d", one.asked() - one.count()));
    row.accept("Median error, from time limits", one -> clock(one.medianPlannedErrorSeconds()));
    row.accept("Median error, likely start", one -> clock(one.medianLikelyErrorSeconds()));
    row.accept("Starts within the 80% range", one -> format("%.1f%%", 100 * one.coverage()));
    row.accept("Median width of the range", one -> clock(one.medianWidthSeconds()));
    return new SummaryTable(rows);
  }

  public String text() {
    int[] widths = new int[rows.getFirst().size()];
    Arrays.setAll(
        widths,
        column -> rows.stream().mapToInt(row -> row.get(column).length()).max().orElseThrow());
    StringBuilder text = new StringBuilder();
    for (List<String> row : rows) {
      for (int column = 0; column < widths.length; column++) {
        text.append(format((column == 0 ? "%-" : "   %") + widths[column] + "s", row.get(column)));
      }
      text.append('\n');
    }
    return text.toString();
  }

  /** Hours, minutes and seconds. */
  public static String clock(double seconds) {
    long whole = Math.round(seconds);
    return format("%d:%02d:%02d", whole / 3600, whole / 60 % 60, whole % 60);
  }

  @SuppressWarnings("AnnotateFormatMethod") // A column's width makes one format at run time.
  static String format(String format, Object... values) {
    return String.format(Locale.ROOT, format, values);
  }
}
