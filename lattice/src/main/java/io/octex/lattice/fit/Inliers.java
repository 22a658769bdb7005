package io.octex.lattice.fit;

import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * The sampled vectors without their outliers, which would otherwise set the mean and the scale.
 *
 * @param deviation the root mean square of the vectors' coordinates about the mean; never zero
 */
record Inliers(float[][] vectors, float[] mean, double deviation) {
  /** An outlier lies this many times further from the median than nine in ten vectors do. */
  private static final double OUTLIER_DISTANCE = 3;

  static Inliers of(float[][] sample) {
    float[] median = median(sample);
    double[] distances = distances(sample, median);
    double reach = OUTLIER_DISTANCE * quantile(distances, 0.9);
    float[][] vectors =
        IntStream.range(0, sample.length)
            .filter(i -> distances[i] <= reach)
            .mapToObj(i -> sample[i])
            .toArray(float[][]::new);
    float[] mean = mean(vectors);
    double squares = 0;
    for (double distance : distances(vectors, mean)) {
      squares += distance * distance;
    }
    double deviation = Math.sqrt(squares / vectors.length / mean.length);
    double length = distance(mean, new float[mean.length]);
    return new Inliers(vectors, mean, deviation > 0 ? deviation : length > 0 ? length : 1);
  }

  static double quantile(double[] values, double share) {
    double[] sorted = values.clone();
    Arrays.sort(sorted);
    return sorted[(int) (share * (sorted.length - 1))];
  }

  private static float[] median(float[][] vectors) {
    float[] median = new float[vectors[0].length];
    int rows = Math.min(vectors.length, 1001);
    IntStream.range(0, median.length)
        .parallel()
        .forEach(
            i -> {
              double[] column = new double[rows];
              Arrays.setAll(column, row -> vectors[row][i]);
              median[i] = (float) quantile(column, 0.5);
            });
    return median;
  }

  private static double[] distances(float[][] vectors, float[] center) {
    return Arrays.stream(vectors)
        .parallel()
        .mapToDouble(vector -> distance(vector, center))
        .toArray();
  }

  private static float[] mean(float[][] vectors) {
    double[] sums = new double[vectors[0].length];
    for (float[] vector : vectors) {
      for (int i = 0; i < sums.length; i++) {
        sums[i] += vector[i];
      }
    }
    float[] mean = new float[sums.length];
    for (int i = 0; i < sums.length; i++) {
      mean[i] = (float) (sums[i] / vectors.length);
    }
    return mean;
  }

  static double distance(float[] left, float[] right) {
    double sum = 0;
    for (int i = 0; i < left.length; i++) {
      double difference = (double) left[i] - right[i];
      sum += difference * difference;
    }
    return Math.sqrt(sum);
  }
}
