package dev.allot.simulator.report;

import static dev.allot.simulator.report.SummaryTable.format;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.stream.IntStream;

/** Draws one chart as inline SVG, with a series for each policy. It does not escape its text. */
final class Plot {
  /** A place on an axis, from 0 to 1, and what stands there. */
  record Tick(double place, String label) {}

  private static final double WIDTH = 560;
  private static final double HEIGHT = 300;
  private static final double LEFT = 62;
  private static final double RIGHT = WIDTH - 24;
  private static final double TOP = 12;
  private static final double BOTTOM = HEIGHT - 48;

  private final StringBuilder svg = new StringBuilder();
  private final String title;

  Plot(String title, String xName, List<Tick> xTicks, String yName, List<Tick> yTicks) {
    this.title = title;
    for (Tick tick : yTicks) {
      double y = y(tick.place());
      svg.append(format("<path class=\"grid\" d=\"M%.0f %.1fH%.0f\"/>", LEFT, y, RIGHT));
      svg.append(
          format(
              "<text x=\"%.0f\" y=\"%.1f\" text-anchor=\"end\">%s</text>",
              LEFT - 6, y + 4, tick.label()));
    }
    for (Tick tick : xTicks) {
      svg.append(
          format(
              "<text x=\"%.1f\" y=\"%.0f\" text-anchor=\"middle\">%s</text>",
              x(tick.place()), BOTTOM + 17, tick.label()));
    }
    svg.append(
        format(
            "<text x=\"%.0f\" y=\"%.0f\" text-anchor=\"middle\">%s</text>",
            x(0.5), HEIGHT - 8, xName));
    svg.append(
        format(
            "<text transform=\"translate(13 %.0f) rotate(-90)\" text-anchor=\"middle\">%s</text>",
            y(0.5), yName));
  }

  /** A round number that is at least this, at which an axis can end. */
  static double roundUp(double most) {
    double step = step(most);
    return Math.max(1, Math.ceil(most / step)) * step;
  }

  /** Round numbers from 0 to the axis's end. */
  static List<Tick> ticks(double end) {
    double step = step(end);
    return IntStream.rangeClosed(0, (int) (end / step + 1e-9))
        .mapToObj(
            i ->
                new Tick(
                    i * step / end,
                    new BigDecimal(i * step, new MathContext(4))
                        .stripTrailingZeros()
                        .toPlainString()))
        .toList();
  }

  /** Heights from 0 to 1, evenly spaced across the plot. */
  void line(int series, double[] heights) {
    svg.append("<polyline class=\"s").append(series).append("\" points=\"");
    for (int i = 0; i < heights.length; i++) {
      svg.append(format("%.1f,%.1f ", x(i / (heights.length - 1.0)), y(heights[i])));
    }
    svg.append("\"/>");
  }

  /** A bar in each of evenly spaced groups, beside those of the other series. */
  void bars(int series, int allSeries, double[] heights) {
    double width = (RIGHT - LEFT) / heights.length * 0.8 / allSeries;
    for (int i = 0; i < heights.length; i++) {
      svg.append(
          format(
              "<rect class=\"s%d\" x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%.1f\"/>",
              series,
              x((i + 0.1) / heights.length) + series * width,
              y(heights[i]),
              width - 1,
              BOTTOM - y(heights[i])));
    }
  }

  String html() {
    return format(
        "<figure><figcaption>%s</figcaption><svg viewBox=\"0 0 %.0f %.0f\" role=\"img\" aria-label=\"%s\">%s</svg></figure>\n",
        title, WIDTH, HEIGHT, title, svg);
  }

  private static double step(double most) {
    double rough = most > 0 ? most / 5 : 1;
    double power = Math.pow(10, Math.floor(Math.log10(rough)));
    return power * (rough / power <= 1 ? 1 : rough / power <= 2 ? 2 : rough / power <= 5 ? 5 : 10);
  }

  private static double x(double place) {
    return LEFT + place * (RIGHT - LEFT);
  }

  private static double y(double place) {
    return BOTTOM - place * (BOTTOM - TOP);
  }
}
