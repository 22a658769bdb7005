package io.octex.cli.bench;

import io.octex.files.GroundTruth;
import io.octex.format.Manifest;
import io.octex.lattice.calibrate.Ladder;
import io.octex.lattice.data.Limits;
import io.octex.lattice.engine.Effort;
import io.octex.runtime.search.ResidentQueries;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Measures recall and speed at rising efforts. The queries are one batch, resident in the engine's
 * memory, and the clock runs from their vectors to the merged hits in host memory.
 */
public final class Sweep {
  private static final int RUNS = 9;

  /** A slow point gets fewer runs, but at least one, so that a sweep on a CPU ends in minutes. */
  private static final long POINT_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

  /** Exact search is timed too, unless it takes longer than this. */
  private static final long EXACT_NANOS = TimeUnit.SECONDS.toNanos(2);

  private static final double TOP_RECALL = 0.999;

  /** The recalls at which indexes are compared; the sweep closes in on each. */
  private static final double[] LANDMARKS = {0.95, 0.99, 0.995};

  private static final int REFINEMENTS = 3;

  /** A deeper rerank is tried for as long as it finds this share of what was still missed. */
  private static final double USEFUL_GAIN = 0.03;

  /** How many reranks in a row may gain less than that before the sweep moves on. */
  private static final int PATIENCE = 2;

  /** A shallower rerank is tried for as long as the last one was this many times faster. */
  private static final double USEFUL_SPEEDUP = 1.04;

  /** One effort of the ladder, with the best recall that any rerank depth gave it. */
  private record Rung(Effort effort, double recall, double expansions) {}

  private final ResidentQueries queries;
  private final int k;

  private final RecallMeter meter;
  private final long exactNanos;
  private final List<Point> points = new ArrayList<>();
  private final int shards;
  private final boolean lists;
  private final boolean fullVectors;

  /**
   * The first rerank depth to try. One that was too shallow for a lower effort is too shallow for a
   * higher one too.
   */
  private int shallowest;

  private Sweep(
      Manifest manifest,
      ResidentQueries queries,
      int k,
      boolean lists,
      @Nullable GroundTruth truth) {
    this.lists = lists;
    this.queries = queries;
    this.k = k;
    shards = manifest.shards().size();

    fullVectors = manifest.calibration().effort(manifest.targetRecall(), k).fullVectors();
    long start = System.nanoTime();
    meter =
        new RecallMeter(
            manifest.metric(),
            queries.hits(Effort.EXACT, truth == null ? k : Math.min(Limits.MAX_K, 2 * k)),
            k,
            truth);
    exactNanos = System.nanoTime() - start;
  }

  /**
   * What a sweep measured.
   *
   * @param frontier the points that no other beats in both recall and speed, by rising recall
   * @param calibrated the point of the effort that searches start with
   */
  public record Curve(List<Point> frontier, Point calibrated) {}

  public static Curve run(
      Manifest manifest,
      ResidentQueries queries,
      int k,
      boolean lists,
      @Nullable GroundTruth truth) {
    Sweep sweep = new Sweep(manifest, queries, k, lists, truth);
    Ladder.both(manifest.settings(), k, 1.0 / sweep.shards).forEach(sweep::climb);
    if (sweep.exactNanos < EXACT_NANOS) {
      sweep.measure(Effort.EXACT);
    }
    Effort calibrated = manifest.calibration().effort(manifest.targetRecall(), k);
    sweep.measure(lists ? calibrated : calibrated.withoutLists());
    return new Curve(frontier(sweep.points), sweep.lastPoint());
  }

  private void climb(Ladder ladder) {
    shallowest = 0;
    Rung lower = tryReranks(ladder, fullVectors ? ladder.first().onFullVectors() : ladder.first());
    while (lower.recall() < TOP_RECALL) {
      Optional<Effort> next = ladder.next(lower.effort(), lower.expansions());
      if (next.isEmpty()) {
        return;
      }
      Rung upper = tryReranks(ladder, next.get());
      for (double landmark : LANDMARKS) {
        closeIn(ladder, landmark, lower, upper, REFINEMENTS);
      }
      lower = upper;
    }
  }

  private void closeIn(Ladder ladder, double landmark, Rung lower, Rung upper, int steps) {
    Optional<Effort> between = ladder.between(lower.effort(), upper.effort());
    if (steps > 0
        && between.isPresent()
        && lower.recall() < landmark
        && upper.recall() >= landmark) {
      Rung middle = tryReranks(ladder, between.get());
      closeIn(ladder, landmark, lower, middle, steps - 1);
      closeIn(ladder, landmark, middle, upper, steps - 1);
    }
  }

  private Rung tryReranks(Ladder ladder, Effort rung) {
    List<Effort> efforts = ladder.reranks(lists ? rung : rung.withoutLists());
    int depth = Math.min(shallowest, efforts.size() - 1);
    double missed = 1 - measure(efforts.get(depth));
    tryShallower(efforts.subList(0, depth));
    int deepestUseful = depth;
    while (missed > 0 && depth < deepestUseful + PATIENCE && ++depth < efforts.size()) {
      double before = missed;
      missed = 1 - measure(efforts.get(depth));
      deepestUseful = before - missed < USEFUL_GAIN * before ? deepestUseful : depth;
    }
    shallowest = Math.max(shallowest, deepestUseful - 1);
    return new Rung(
        rung, 1 - missed, (double) queries.work().expansions() / queries.count() / shards);
  }

  /**
   * Where the rerank takes much of the time, as it does from host memory, a longer walk with a
   * shallower rerank may reach a recall faster.
   */
  private void tryShallower(List<Effort> efforts) {
    for (int depth = efforts.size() - 1; depth >= 0; depth--) {
      double qps = lastPoint().qps();
      if (measure(efforts.get(depth)) < LANDMARKS[0] || lastPoint().qps() < USEFUL_SPEEDUP * qps) {
        return;
      }
    }
  }

  private Point lastPoint() {
    return points.get(points.size() - 1);
  }

  /** Adds an effort's point, and returns its recall. */
  private double measure(Effort effort) {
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
    double qps = queries.count() * 1e9 / times.get(times.size() / 2);
    points.add(
        new Point(
            recall,
            qps,
            times.size(),
            (double) queries.work().rowsScored() / queries.count(),
            effort));
    return recall;
  }

  private static List<Point> frontier(List<Point> points) {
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
