package io.octex.lattice.calibrate;

import io.octex.lattice.data.InvalidInputException;
import io.octex.lattice.engine.Effort;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * The cheapest effort for each of several numbers of hits and recall targets.
 *
 * @param source what it was measured with
 * @param queries how many queries it was measured with at {@link #K} hits
 * @param points by rising k, then by rising target
 */
public record Calibration(Source source, int queries, List<Point> points) implements Serializable {
  /** The number of hits that a build's target and its summary speak of. */
  public static final int K = 10;

  /** The queries that a calibration was measured with. */
  public enum Source {
    /** The index's own rows, which say nothing of what real queries need. */
    ROWS,
    /** The user's queries. */
    QUERIES,
    /** Format 1 does not say. */
    UNKNOWN
  }

  /**
   * An effort for a target.
   *
   * @param recall what the queries that it was measured with got
   * @param cost about the bytes that a walk reads, over all shards; 0 for exact search
   */
  public record Point(int k, double target, double recall, double cost, Effort effort)
      implements Serializable {
    public static Point of(int k, double target, Outcome outcome) {
      return new Point(k, target, outcome.recall(), outcome.cost(), outcome.effort());
    }

    public static Point exact(int k, double target) {
      return new Point(k, target, 1, 0, Effort.EXACT);
    }
  }

  public static void checkRecall(double recall) {
    InvalidInputException.check(
        recall > 0 && recall <= 1, "recall must be above 0 and at most 1, not " + recall);
  }

  /**
   * What suffices for every shard, all of which were calibrated with the same queries. Shards are
   * alike, so that is little more than each needs.
   */
  public static Calibration combine(List<Calibration> shards) {
    Calibration first = shards.get(0);
    List<Point> points = new ArrayList<>();
    for (Point like : first.points()) {
      List<Point> same = shards.stream().map(shard -> shard.points().get(points.size())).toList();
      Effort effort = same.stream().map(Point::effort).reduce(Effort::atLeast).orElseThrow();
      points.add(
          effort.exact()
              ? Point.exact(like.k(), like.target())
              : new Point(
                  like.k(),
                  like.target(),
                  same.stream().mapToDouble(Point::recall).average().orElseThrow(),
                  same.stream().mapToDouble(Point::cost).sum(),
                  effort));
    }
    return new Calibration(first.source(), first.queries(), points);
  }

  /** Whether no walk reached a recall at {@link #K} hits. */
  public boolean isExactAt(double recall) {
    return point(recall, K).filter(point -> point.effort().exact()).isPresent();
  }

  /** The first point with at least this k and this target. */
  public Optional<Point> point(double recall, int k) {
    return points.stream().filter(each -> each.k() >= k && each.target() >= recall).findFirst();
  }
}
