package io.octex.lattice.calibrate;

import io.octex.lattice.data.InvalidInputException;
import io.octex.lattice.data.Limits;
import io.octex.lattice.engine.Effort;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;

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

  /** The highest recall that is calibrated unless a build asks for more. */
  public static final double TOP_TARGET = 0.999;

  private static final int FEW_IDS = 1000;

  /** The queries that a calibration was measured with. */
  public enum Source {
    /**
     * The index's own rows, as they are and as if their families were new, with a {@link Margin}.
     */
    ROWS,
    /** The user's queries. */
    QUERIES,
    /** Format 1 does not say. Its efforts get the margin, but its recalls promise nothing. */
    UNKNOWN
  }

  /**
   * An effort that reaches a target.
   *
   * @param recall what fresh queries can expect of it
   * @param cost about the bytes that a walk reads, over all shards; 0 for exact search
   */
  public record Point(int k, double target, double recall, double cost, Effort effort)
      implements Serializable {}

  public static void checkRecall(double recall) {
    InvalidInputException.check(
        recall > 0 && recall <= 1, "recall must be above 0 and at most 1, not " + recall);
  }

  /** What suffices for every shard. Shards are alike, so that is little more than each needs. */
  public static Calibration combine(List<Calibration> shards) {
    Calibration first = shards.get(0);
    List<Point> points = new ArrayList<>();
    for (Point like : first.points()) {
      List<Point> same =
          shards.stream().map(shard -> shard.point(like.target(), like.k())).toList();
      Effort effort = same.stream().map(Point::effort).reduce(Effort::atLeast).orElseThrow();
      double recall =
          effort.exact() ? 1 : same.stream().mapToDouble(Point::recall).average().orElseThrow();
      points.add(
          new Point(
              like.k(),
              like.target(),
              recall,
              effort.exact() ? 0 : same.stream().mapToDouble(Point::cost).sum(),
              effort));
    }
    return new Calibration(first.source(), first.queries(), points);
  }

  /** This calibration, unless the index has so few ids that exact search is the faster way. */
  public Calibration forIds(long ids) {
    return ids > FEW_IDS
        ? this
        : new Calibration(
            source,
            queries,
            points.stream()
                .map(point -> new Point(point.k(), point.target(), 1, 0, Effort.EXACT))
                .toList());
  }

  /** The point for {@link #K} hits. */
  public Point point(double recall) {
    return point(recall, K);
  }

  /** The first point with at least this k and this target, or else exact search. */
  public Point point(double recall, int k) {
    checkRecall(recall);
    InvalidInputException.checkRange("k", k, 1, Limits.MAX_K);
    for (Point point : points) {
      if (point.k() >= k && point.target() >= recall) {
        return point;
      }
    }
    return new Point(k, 1, 1, 0, Effort.EXACT);
  }

  public Effort effort(double recall, int k) {
    return point(recall, k).effort();
  }
}
