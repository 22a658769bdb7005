package io.octex.lattice.testing;

import io.octex.lattice.data.Hits;
import io.octex.lattice.data.Metric;
import io.octex.lattice.model.Matrices;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.Random;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.IntStream;

/** Seeded synthetic vectors, and distances written straight from their definitions. */
public final class Vectors {
  private static final int HIDDEN_DIMENSION = 12;

  private Vectors() {}

  /** Like embeddings: near a subspace of few dimensions. All seeds share the subspace. */
  public static float[][] embeddings(int rows, int dimension, long seed) {
    Random random = new Random(seed);
    float[][] vectors =
        Matrices.multiply(
            Matrices.gaussian(rows, HIDDEN_DIMENSION, random),
            Matrices.gaussian(HIDDEN_DIMENSION, dimension, new Random(-1)));
    return map(vectors, value -> value + 0.2 * random.nextGaussian());
  }

  /** Embeddings rounded to whole numbers from 0 to 255. */
  public static float[][] bytes(int rows, int dimension, long seed) {
    return map(
        embeddings(rows, dimension, seed),
        value -> Math.max(0, Math.min(255, Math.rint(128 + 10 * value))));
  }

  /**
   * Queries that defeat a default effort on embeddings: far from their subspace, and square to it.
   */
  public static float[][] strays(int rows, int dimension, long seed) {
    float[][] subspace =
        Matrices.orthonormalize(
            Matrices.transpose(Matrices.gaussian(HIDDEN_DIMENSION, dimension, new Random(-1))));
    float[][] strays =
        map(Matrices.gaussian(rows, dimension, new Random(seed)), value -> 20 * value);
    float[][] within =
        Matrices.multiply(Matrices.multiply(strays, subspace), Matrices.transpose(subspace));
    for (int row = 0; row < rows; row++) {
      for (int i = 0; i < dimension; i++) {
        strays[row][i] -= within[row][i];
      }
    }
    return strays;
  }

  public static float[][] map(float[][] vectors, DoubleUnaryOperator function) {
    float[][] mapped = new float[vectors.length][vectors[0].length];
    for (int row = 0; row < vectors.length; row++) {
      for (int i = 0; i < vectors[row].length; i++) {
        mapped[row][i] = (float) function.applyAsDouble(vectors[row][i]);
      }
    }
    return mapped;
  }

  public static float[][] concat(float[][]... sets) {
    return Arrays.stream(sets).flatMap(Arrays::stream).toArray(float[][]::new);
  }

  public static float[] flatten(float[][] vectors) {
    int dimension = vectors[0].length;
    float[] values = new float[vectors.length * dimension];
    for (int row = 0; row < vectors.length; row++) {
      System.arraycopy(vectors[row], 0, values, row * dimension, dimension);
    }
    return values;
  }

  public static double distance(Metric metric, float[] a, float[] b) {
    return switch (metric) {
      case L2 -> squaredDistance(a, b);
      case IP -> dot(a, b);
      case COSINE -> 1 - dot(a, b) / Math.sqrt(dot(a, a) * dot(b, b));
    };
  }

  /** The distance to each of the {@code k} nearest vectors, by brute force. */
  public static double[] nearestDistances(Metric metric, float[][] base, float[] query, int k) {
    double sign = metric == Metric.IP ? -1 : 1;
    PriorityQueue<Double> nearest = new PriorityQueue<>(Comparator.reverseOrder());
    for (float[] vector : base) {
      double distance = sign * distance(metric, vector, query);
      if (nearest.size() < k || distance < nearest.peek()) {
        nearest.add(distance);
      }
      if (nearest.size() > k) {
        nearest.poll();
      }
    }
    return nearest.stream().sorted().mapToDouble(distance -> sign * distance).toArray();
  }

  private static double squaredDistance(float[] a, float[] b) {
    double sum = 0;
    for (int i = 0; i < a.length; i++) {
      sum += ((double) a[i] - b[i]) * ((double) a[i] - b[i]);
    }
    return sum;
  }

  private static double dot(float[] a, float[] b) {
    double sum = 0;
    for (int i = 0; i < a.length; i++) {
      sum += (double) a[i] * b[i];
    }
    return sum;
  }

  /** The share of the true k nearest that were found, where ids are positions in {@code base}. */
  public static double recall(Metric metric, float[][] base, float[][] queries, Hits hits, int k) {
    return Arrays.stream(recalls(metric, base, queries, hits, k)).average().orElseThrow();
  }

  /** As {@link #recall}, query by query. */
  public static double[] recalls(
      Metric metric, float[][] base, float[][] queries, Hits hits, int k) {
    return IntStream.range(0, queries.length)
        .parallel()
        .mapToDouble(
            query -> {
              double[] nearest = nearestDistances(metric, base, queries[query], k);
              long found =
                  IntStream.range(0, hits.count(query))
                      .map(rank -> (int) hits.id(query, rank))
                      .distinct()
                      .filter(
                          id ->
                              metric.isWithin(
                                  distance(metric, base[id], queries[query]),
                                  nearest[nearest.length - 1]))
                      .count();
              return (double) found / nearest.length;
            })
        .toArray();
  }

  /** Writes a big-ann file of floats, and returns its name. */
  public static String writeFbin(Path file, float[][] vectors) throws IOException {
    float[] values = flatten(vectors);
    ByteBuffer bytes =
        ByteBuffer.allocate(Float.BYTES * (2 + values.length)).order(ByteOrder.LITTLE_ENDIAN);
    bytes.putInt(vectors.length).putInt(vectors[0].length).asFloatBuffer().put(values);
    Files.createDirectories(file.getParent());
    return Files.write(file, bytes.array()).toString();
  }
}
