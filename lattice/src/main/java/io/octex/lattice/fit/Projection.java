package io.octex.lattice.fit;

import io.octex.lattice.data.Metric;
import io.octex.lattice.model.Lengths;
import java.io.Serializable;
import java.util.Arrays;
import java.util.Random;

/**
 * A random linear map of vectors to 16 numbers, which keeps the ratio of two distances to within
 * about a third. It needs no fitted model, so a build can apply it in its first scan.
 */
public final class Projection implements Serializable {
  private static final long serialVersionUID = 1;

  static final int WIDTH = 16;

  /** Each coordinate is added to one of the sums, which takes a single product. */
  private final double[] weights;

  private final Metric metric;

  public Projection(int dimension, Metric metric) {
    this.metric = metric;
    Random random = new Random(1);
    weights = new double[dimension];
    // The sizes differ so that sparse vectors stay apart, and are small so that no sum overflows.
    Arrays.setAll(
        weights, i -> (random.nextBoolean() ? 1 : -1) * (1 + random.nextDouble()) / 2 / dimension);
  }

  /** The projections of the first rows of a matrix, one after the other. */
  public float[] of(float[] values, int rows) {
    int dimension = weights.length;
    float[] projections = new float[rows * WIDTH];
    for (int row = 0; row < rows; row++) {
      int offset = row * dimension;
      double factor = metric == Metric.COSINE ? 1 / Lengths.of(values, offset, dimension) : 1;
      for (int j = 0; j < WIDTH; j++) {
        projections[row * WIDTH + j] = (float) (factor * sum(values, offset, j));
      }
    }
    return projections;
  }

  /** The projection of a point that is not to be normalized. */
  double[] ofPoint(float[] point) {
    double[] projection = new double[WIDTH];
    Arrays.setAll(projection, j -> sum(point, 0, j));
    return projection;
  }

  private double sum(float[] values, int offset, int first) {
    double sum = 0;
    for (int i = first; i < weights.length; i += WIDTH) {
      sum += weights[i] * values[offset + i];
    }
    return sum;
  }
}
