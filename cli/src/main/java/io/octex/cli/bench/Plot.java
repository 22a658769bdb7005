package io.octex.cli.bench;

import com.google.errorprone.annotations.FormatMethod;
import java.text.NumberFormat;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/**
 * Draws recall against queries a second. The recall axis is logarithmic in the misses, so 0.9, 0.99
 * and 0.999 are equally far apart.
 */
final class Plot {
  private static final int LEFT = 80;
  private static final int RIGHT = 680;
  private static final int TOP = 50;
  private static final int BOTTOM = 360;
  private static final double[] RECALLS = {0.9, 0.95, 0.98, 0.99, 0.995, 0.998, 0.999};
  private static final double LOWEST = 0.85;
  private static final double HIGHEST = 0.9995;

  private final StringBuilder svg = new StringBuilder();
  private final double tick;
  private final int ticks;

  private Plot(double fastest) {
    double power = Math.pow(10, Math.floor(Math.log10(fastest / 2)));
    tick = power * (fastest / power > 12 ? 5 : fastest / power > 6 ? 2 : 1);
    ticks = (int) Math.ceil(fastest / tick);
  }

  static String of(String title, int k, List<Point> points) {
    List<Point> shown = points.stream().filter(point -> point.recall() >= LOWEST).toList();
    Plot plot = new Plot(shown.stream().mapToDouble(Point::qps).max().orElse(1));
    plot.add(
        "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 720 420' font-family='sans-serif' font-size='13'>");
    plot.add("<rect width='720' height='420' fill='white'/>");
    plot.text(LEFT, 26, "start", title);
    plot.drawAxes(k);
    plot.drawCurve(shown);
    return plot.svg + "</svg>\n";
  }

  private void drawAxes(int k) {
    for (double recall : RECALLS) {
      add("<path d='M%.1f %dV%d' stroke='#ddd'/>", x(recall), TOP, BOTTOM);
      text(x(recall), BOTTOM + 18, "middle", Double.toString(recall));
    }
    NumberFormat compact =
        NumberFormat.getCompactNumberInstance(Locale.US, NumberFormat.Style.SHORT);
    compact.setMaximumFractionDigits(1);
    for (int i = 0; i <= ticks; i++) {
      add("<path d='M%d %.1fH%d' stroke='#ddd'/>", LEFT, y(i * tick), RIGHT);
      text(LEFT - 8, y(i * tick) + 4, "end", compact.format(i * tick));
    }
    text((LEFT + RIGHT) / 2.0, BOTTOM + 44, "middle", "recall@" + k);
    add(
        "<text transform='translate(22 %d) rotate(-90)' text-anchor='middle'>queries a second</text>",
        (TOP + BOTTOM) / 2);
  }

  private void drawCurve(List<Point> points) {
    String corners =
        points.stream()
            .map(
                point -> String.format(Locale.ROOT, "%.1f,%.1f", x(point.recall()), y(point.qps())))
            .collect(Collectors.joining(" "));
    add("<polyline points='%s' fill='none' stroke='#1f63b0' stroke-width='2'/>", corners);
    points.forEach(
        point ->
            add(
                "<circle cx='%.1f' cy='%.1f' r='3' fill='#1f63b0'/>",
                x(point.recall()), y(point.qps())));
  }

  private static double x(double recall) {
    return LEFT
        + (RIGHT - LEFT)
            * Math.log((1 - LOWEST) / (1 - Math.min(HIGHEST, recall)))
            / Math.log((1 - LOWEST) / (1 - HIGHEST));
  }

  private double y(double qps) {
    return BOTTOM - (BOTTOM - TOP) * qps / (tick * ticks);
  }

  private void text(double x, double y, String anchor, String text) {
    add(
        "<text x='%.1f' y='%.1f' text-anchor='%s'>%s</text>",
        x, y, anchor, text.replace("&", "&amp;").replace("<", "&lt;"));
  }

  @FormatMethod
  private void add(String format, Object... values) {
    svg.append(String.format(Locale.ROOT, format, values)).append('\n');
  }
}
