package dev.allot.cli.allot.output;

import dev.allot.api.v1.DayProgress;
import dev.allot.slurm.jobs.FixedWidth;
import java.util.Arrays;
import java.util.List;
import java.util.SortedMap;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;

/** Draws bar charts in plain text. */
public final class BarChart {
  private static final int HEIGHT = 8;
  private static final int WIDTH = 60;
  private static final int WIDEST_BAR = 3;

  private BarChart() {}

  /**
   * An award's daily rate, with its target as a line. There is at least one day. A long period has
   * several days to a bar.
   */
  public static String of(List<DayProgress> days, String unit) {
    int perBar = Math.ceilDiv(days.size(), WIDTH);
    int bars = Math.ceilDiv(days.size(), perBar);
    int barWidth = Math.min(WIDEST_BAR, WIDTH / bars);
    double[] rates = new double[bars];
    double[] targets = new double[bars];
    for (int bar = 0; bar < bars; bar++) {
      List<DayProgress> some =
          days.subList(bar * perBar, Math.min(days.size(), (bar + 1) * perBar));
      rates[bar] = some.stream().mapToDouble(DayProgress::getRate).average().orElse(0);
      targets[bar] = some.stream().mapToDouble(DayProgress::getTargetRate).average().orElse(0);
    }
    String first = days.getFirst().getDate();
    String last =
        days.size() == 1
            ? ""
            : " ".repeat(Math.max(1, bars * barWidth - 2 * first.length()))
                + days.getLast().getDate();
    String title =
        "Average "
            + unit
            + " held, "
            + (perBar == 1 ? "by day" : perBar + " days to a bar")
            + " (# used, - target)";
    return draw(title, rates, targets, barWidth, 0, first + last);
  }

  /** A bar for each number, which stands under it. There is at least one. */
  public static String of(String title, SortedMap<Integer, Double> values) {
    int barWidth =
        Math.max(values.size() > WIDTH / 4 ? 2 : WIDEST_BAR, values.lastKey().toString().length());
    String axis =
        values.keySet().stream()
            .map(key -> FixedWidth.fit(key.toString(), barWidth, true, ""))
            .collect(Collectors.joining(" "));
    return draw(
        title,
        values.values().stream().mapToDouble(value -> value).toArray(),
        new double[values.size()],
        barWidth,
        1,
        axis);
  }

  private static String draw(
      String title, double[] rates, double[] targets, int barWidth, int gap, String axis) {
    double top =
        DoubleStream.concat(Arrays.stream(rates), Arrays.stream(targets)).reduce(0, Math::max);
    int margin = Math.max(Cell.of(top).shown().length(), Cell.of(top / 2).shown().length()) + 2;
    StringJoiner lines = new StringJoiner("\n").add(title);
    for (int level = HEIGHT; level > 0; level--) {
      String label = level % (HEIGHT / 2) == 0 ? Cell.of(top * level / HEIGHT).shown() : "";
      StringBuilder line = new StringBuilder(FixedWidth.fit(label, margin, true, "")).append(" |");
      for (int bar = 0; bar < rates.length; bar++) {
        boolean filled = level(rates[bar], top) >= level;
        boolean onTarget = level(targets[bar], top) == level;
        line.repeat(onTarget ? (filled ? '=' : '-') : (filled ? '#' : ' '), barWidth)
            .repeat(' ', gap);
      }
      lines.add(line.toString().stripTrailing());
    }
    lines.add(
        FixedWidth.fit("0", margin, true, "") + " +" + "-".repeat(rates.length * (barWidth + gap)));
    return lines.add(" ".repeat(margin + 2) + axis).toString();
  }

  private static long level(double rate, double top) {
    return rate <= 0 ? 0 : Math.max(1, Math.round(rate / top * HEIGHT));
  }
}
