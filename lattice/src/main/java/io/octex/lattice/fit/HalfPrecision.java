package io.octex.lattice.fit;

import io.octex.lattice.data.Float16;
import java.util.Arrays;
import java.util.List;

/**
 * Judges whether float16 keeps every row's neighbors in order. Its error grows with a row's
 * distance from the origin, and matters more the nearer the row's neighbors are.
 *
 * @param sample prepared vectors
 * @param rows how many rows they stand for
 */
record HalfPrecision(float[][] sample, long rows) {
  /**
   * The most that float16 may move a coordinate, as a share of a near pair's distance. Neighbors'
   * distances differ by about a percent, so a swap is then a matter of one query in a hundred.
   */
  private static final double MAX_ROUNDING = 1e-4;

  /**
   * The same for the few rows that it serves worst, whose hits may then swap in one query of ten.
   */
  static final double WORST_ROUNDING = 1e-3;

  /** The root mean square of float16's error, as a share of the value. */
  static final double RELATIVE_ERROR = 2.1e-4;

  /** Whether it does for the usual row, and for one as far out as {@code radius}. */
  boolean suffices(double radius) {
    List<Neighborhood> neighborhoods = Neighborhood.of(sample, rows);
    double[] nearest =
        neighborhoods.stream().mapToDouble(each -> each.nearest() * each.shrink()).toArray();
    double[] shares = new double[nearest.length];
    Arrays.setAll(shares, i -> rounding(sample[neighborhoods.get(i).probe()]) / nearest[i]);
    double furthest = RELATIVE_ERROR * radius / Math.sqrt(sample[0].length);
    return Inliers.quantile(shares, 0.98) <= MAX_ROUNDING
        && furthest <= WORST_ROUNDING * Inliers.quantile(nearest, 0.5);
  }

  /** Whether float16 holds the sample as it is, as with a model's float16 under inner product. */
  boolean isExact() {
    return Arrays.stream(sample).allMatch(vector -> rounding(vector) == 0);
  }

  /** The root mean square of what float16 takes from a vector's values. */
  private static double rounding(float[] vector) {
    double squares = 0;
    for (float value : vector) {
      double error = value - Float16.round(value);
      squares += error * error;
    }
    return Math.sqrt(squares / vector.length);
  }
}
