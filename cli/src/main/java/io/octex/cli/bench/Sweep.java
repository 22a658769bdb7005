package io.octex.cli.bench;

import io.octex.files.GroundTruth;
import io.octex.lattice.calibrate.EffortSearch;
import io.octex.lattice.calibrate.Ladder;
import io.octex.lattice.calibrate.Outcome;
import io.octex.lattice.calibrate.Rung;
import io.octex.lattice.data.Hits;
import io.octex.lattice.data.Limits;
import io.octex.lattice.data.Metric;
import io.octex.lattice.engine.Effort;
import io.octex.runtime.search.ResidentQueries;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Looks for the fastest effort for each of several recalls. The queries are one batch, resident in
 * the engine's memory, and the clock runs from their vectors to the merged hits in host memory.
 */
public final class Sweep {
  private static final int RUNS = 9;

  /** A slow point gets fewer runs, but at least one. */
  private static final long POINT_NANOS = TimeUnit.MILLISECONDS.toNanos(40);

  /** No more efforts are tried after this time, so that a benchmark ends within a minute. */
  private static final long SWEEP_NANOS = TimeUnit.SECONDS.toNanos(30);

  /** The recalls at which indexes are compared, from the one that matters most. */
  private static final double[] RECALLS = {0.99, 0.95, 0.995, 0.9, 0.98, 0.998, 0.999};

  /** A walk is not tried far beyond so many times what exact search takes. */
  private static final double CEILING = 2;

  /**
   * What a sweep measured.
   *
   * @param frontier the points that no other beats in both recall and speed, by rising recall
   * @param settled the point of the effort that a runtime learns from these queries
   * @param calibrated the point of the effort that is stored with the build, if one is
   */
  public record Curve(List<Point> frontier, Point settled, @Nullable Point calibrated) {}

  /** Ends the search for efforts. */
  private static final class OutOfTime extends RuntimeException {
    private static final long serialVersionUID = 1;
  }

  private final long started = System.nanoTime();
  private final ResidentQueries queries;
  private final int k;
  private final boolean lists;
  private final RecallMeter meter;
  private final double exactNanos;
  private final List<Point> points = new ArrayList<>();

  /** Without {@code lists}, walks have no landmarks either. */
  public Sweep(
      Metric metric, ResidentQueries queries, int k, boolean lists, @Nullable GroundTruth truth) {
    this.queries = queries;
    this.k = k;
    this.lists = lists;
    Hits exact = queries.hits(Effort.EXACT, truth == null ? k : Math.min(Limits.MAX_K, 2 * k));
    exactNanos = System.nanoTime() - started;
    meter = new RecallMeter(metric, exact, k, truth);
  }

  public Curve run(Ladder ladder, Effort settled, @Nullable Effort calibrated) {
    double exactQps =
        exactNanos < SWEEP_NANOS / 16.0
            ? measure(Effort.EXACT).qps()
            : queries.count() * 1e9 / exactNanos;
    EffortSearch efforts = new EffortSearch(ladder, this::outcome, CEILING / exactQps);
    try {
      TreeMap<Double, Rung> found = new TreeMap<>(Map.of(0.0, Rung.LOWEST));
      for (double recall : RECALLS) {
        Rung below = Objects.requireNonNull(found.floorEntry(recall)).getValue();
        found.put(recall, efforts.balance(efforts.find(below, recall), recall));
      }
    } catch (OutOfTime e) {
      // The points so far make the curve.
    }
    Point ofSettled = measure(settled);
    Point ofCalibrated = calibrated == null ? null : measure(calibrated);
    return new Curve(frontier(), ofSettled, ofCalibrated);
  }

  private Outcome outcome(Effort effort) {
    if (System.nanoTime() - started > SWEEP_NANOS) {
      throw new OutOfTime();
    }
    Point point = measure(effort);
    return new Outcome(effort, point.recall(), point.recall(), 1 / point.qps(), 1 / point.qps());
  }

  private Point measure(Effort wanted) {
    Effort effort = lists ? wanted : wanted.withoutStarts();
    double recall = meter.recall(queries.hits(effort, k)); // This run is also the warm-up.
    List<Long> times = new ArrayList<>();
    for (long spent = 0; times.size() < RUNS && spent < POINT_NANOS; ) {
      long start = System.nanoTime();
      queries.search(effort, k);
      long time = System.nanoTime() - start;
      times.add(time);
      spent += time;
    }
    times.sort(null);
    Point point =
        new Point(
            recall,
            queries.count() * 1e9 / times.get(times.size() / 2),
            times.size(),
            (double) queries.work().rowsScored() / queries.count(),
            effort);
    points.add(point);
    return point;
  }

  private List<Point> frontier() {
    List<Point> frontier = new ArrayList<>();
    for (Point point :
        points.stream().sorted(Comparator.comparingDouble(Point::qps).reversed()).toList()) {
      if (frontier.isEmpty() || point.recall() > frontier.get(frontier.size() - 1).recall()) {
        frontier.add(point);
      }
    }
    return frontier;
  }
}
