package io.octex.lattice.fit;

import io.octex.lattice.data.Float16;
import io.octex.lattice.model.Matrices;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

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
  private static final double WORST_ROUNDING = 1e-3;

  /** The root mean square of float16's error, as a share of the value. */
  private static final double RELATIVE_ERROR = 2.1e-4;

  private static final int HITS = 10;

  /** How many of the rows that follow it along one direction a row is compared with. */
  private static final int WINDOW = 256;

  /**
   * Whether it does for the usual row, for one as far out as {@code radius}, and for near copies.
   */
  boolean suffices(double radius) {
    List<Neighborhood> neighborhoods = Neighborhood.of(sample, rows);
    double[] nearest =
        neighborhoods.stream().mapToDouble(each -> each.nearest() * each.shrink()).toArray();
    double[] shares = new double[nearest.length];
    Arrays.setAll(shares, i -> rounding(sample[neighborhoods.get(i).probe()]) / nearest[i]);
    double furthest = RELATIVE_ERROR * radius / Math.sqrt(sample[0].length);
    return Inliers.quantile(shares, 0.98) <= MAX_ROUNDING
        && furthest <= WORST_ROUNDING * Inliers.quantile(nearest, 0.5)
        && !hasTightFamily();
  }

  /**
   * Whether some row has enough siblings to fill its hits, all too near for their order to survive.
   */
  private boolean hasTightFamily() {
    float[][] direction = Matrices.gaussian(sample[0].length, 1, new Random(1));
    float[][] places = Matrices.multiply(sample, direction);
    float[][] ordered =
        IntStream.range(0, sample.length)
            .boxed()
            .sorted(Comparator.comparingDouble(row -> places[row][0]))
            .map(row -> sample[row])
            .toArray(float[][]::new);
    // A single pair among few sampled rows says little about its family.
    long siblings = Math.max(2, (long) HITS * sample.length / rows);
    return IntStream.range(0, ordered.length)
        .parallel()
        .anyMatch(
            row -> {
              double reach = rounding(ordered[row]) / WORST_ROUNDING;
              return Arrays.stream(ordered, row + 1, Math.min(ordered.length, row + 1 + WINDOW))
                      .filter(other -> isWithin(ordered[row], other, reach))
                      .count()
                  >= siblings;
            });
  }

  private static boolean isWithin(float[] left, float[] right, double reach) {
    double room = reach * reach;
    for (int i = 0; i < left.length && room > 0; i++) {
      room -= ((double) left[i] - right[i]) * ((double) left[i] - right[i]);
    }
    return room > 0;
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
