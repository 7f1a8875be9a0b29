package dev.allot.sheets;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** Draws one chart as inline SVG, with up to eight series. It does not escape its text. */
public final class Plot {
  /** A place on an axis, from 0 to 1, and what stands there. */
  public record Tick(double place, String label) {}

  /** The style sheet of a page of tables and plots. */
  public static final String STYLE =
      """
      :root { color-scheme: light dark; }
      body { font: 15px/1.45 system-ui, sans-serif; max-width: 1180px; margin: 2em auto; padding: 0 1em; }
      h1 { font-size: 1.5em; overflow-wrap: anywhere; }
      table { border-collapse: collapse; font-variant-numeric: tabular-nums; margin: 1.5em 0; }
      td, th { padding: .25em 1em; text-align: right; border-bottom: 1px solid #8884; }
      tr > :first-child { text-align: left; padding-left: 0; }
      .plots { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(100%, 480px), 1fr)); gap: 1.5em; }
      figure { margin: 0; }
      figcaption { font-weight: 600; }
      svg text { font-size: 12px; fill: currentColor; }
      .grid { stroke: #8884; }
      .legend span { margin-right: 1.5em; font-weight: 600; }
      polyline { fill: none; stroke: currentColor; stroke-width: 1.7; }
      rect { fill: currentColor; }
      .s0 { color: #2b83c6; } .s1 { color: #d9730d; } .s2 { color: #0f9d72; } .s3 { color: #c2499a; }
      .s4 { color: #8a6be0; } .s5 { color: #a08c00; } .s6 { color: #d64545; } .s7 { color: #7d8590; }
      """;

  private static final double WIDTH = 560;
  private static final double HEIGHT = 300;
  private static final double LEFT = 62;
  private static final double RIGHT = WIDTH - 24;
  private static final double TOP = 12;
  private static final double BOTTOM = HEIGHT - 48;

  private final StringBuilder svg = new StringBuilder();
  private final String title;

  public Plot(String title, String xName, List<Tick> xTicks, String yName, List<Tick> yTicks) {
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
  public static double roundUp(double most) {
    double step = step(most);
    return Math.max(1, Math.ceil(most / step)) * step;
  }

  /** Round numbers from 0 to the axis's end. */
  public static List<Tick> ticks(double end) {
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
  public void line(int series, double[] heights) {
    svg.append("<polyline class=\"s").append(series).append("\" points=\"");
    for (int i = 0; i < heights.length; i++) {
      svg.append(format("%.1f,%.1f ", x(i / (heights.length - 1.0)), y(heights[i])));
    }
    svg.append("\"/>");
  }

  /** A bar in each of evenly spaced groups, beside those of the other series. */
  public void bars(int series, int allSeries, double[] heights) {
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

  public String html() {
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

  @SuppressWarnings("AnnotateFormatMethod") // The annotation would be a library more.
  private static String format(String format, Object... values) {
    return String.format(Locale.ROOT, format, values);
  }
}
