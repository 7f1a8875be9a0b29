package dev.allot.cli.allot;

import dev.allot.api.v1.DayProgress;
import dev.allot.slurm.jobs.Cells;
import java.util.List;
import java.util.StringJoiner;

/** An award's daily rate as bars, with its target as a line. */
final class Chart {
  private static final int HEIGHT = 8;
  private static final int WIDTH = 60;
  private static final int WIDEST_BAR = 3;

  private Chart() {}

  /** There is at least one day. A long period has several days to a bar. */
  static String of(List<DayProgress> days, String unit) {
    int perBar = Math.ceilDiv(days.size(), WIDTH);
    int bars = Math.ceilDiv(days.size(), perBar);
    int barWidth = Math.min(WIDEST_BAR, WIDTH / bars);
    double[] rates = new double[bars];
    double[] targets = new double[bars];
    double top = 0;
    for (int bar = 0; bar < bars; bar++) {
      List<DayProgress> some =
          days.subList(bar * perBar, Math.min(days.size(), (bar + 1) * perBar));
      rates[bar] = some.stream().mapToDouble(DayProgress::getRate).average().orElse(0);
      targets[bar] = some.stream().mapToDouble(DayProgress::getTargetRate).average().orElse(0);
      top = Math.max(top, Math.max(rates[bar], targets[bar]));
    }
    int margin = Math.max(Figure.of(top).shown().length(), Figure.of(top / 2).shown().length()) + 2;
    StringJoiner lines = new StringJoiner("\n");
    lines.add(
        "Average "
            + unit
            + " held, "
            + (perBar == 1 ? "by day" : perBar + " days to a bar")
            + " (# used, - target)");
    for (int level = HEIGHT; level > 0; level--) {
      String label = level % (HEIGHT / 2) == 0 ? Figure.of(top * level / HEIGHT).shown() : "";
      StringBuilder line = new StringBuilder(Cells.fit(label, margin, true, "")).append(" |");
      for (int bar = 0; bar < bars; bar++) {
        boolean filled = level(rates[bar], top) >= level;
        boolean onTarget = level(targets[bar], top) == level;
        line.repeat(onTarget ? (filled ? '=' : '-') : (filled ? '#' : ' '), barWidth);
      }
      lines.add(line.toString().stripTrailing());
    }
    lines.add(Cells.fit("0", margin, true, "") + " +" + "-".repeat(bars * barWidth));
    String first = days.getFirst().getDate();
    String last =
        days.size() == 1
            ? ""
            : " ".repeat(Math.max(1, bars * barWidth - 2 * first.length()))
                + days.getLast().getDate();
    return lines.add(" ".repeat(margin + 2) + first + last).toString();
  }

  private static long level(double rate, double top) {
    return rate <= 0 ? 0 : Math.max(1, Math.round(rate / top * HEIGHT));
  }
}
