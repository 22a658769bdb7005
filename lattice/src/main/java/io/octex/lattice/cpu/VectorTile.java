package io.octex.lattice.cpu;

import io.octex.lattice.data.Metric;
import io.octex.lattice.model.ElementType;
import io.octex.lattice.simd.Arithmetic;
import java.util.Arrays;
import java.util.function.ObjIntConsumer;
import java.util.stream.IntStream;

/**
 * Many vectors laid out by dimension, so that their distances to a query are computed side by side.
 * Each distance equals {@link Distances#exactDistance} to the bit. For one thread.
 */
public final class VectorTile {
  public static final int CAPACITY = 256;

  private final float[][] columns;
  private final boolean product;

  /** For each lane, the dimensions that it sums, and their columns. */
  private final int[][] laneDimensions = new int[Distances.LANES][];

  private final float[][][] laneColumns = new float[Distances.LANES][][];
  private final float[][][] sums = new float[Distances.LANES][Arithmetic.GROUP][CAPACITY];

  public VectorTile(int dimension, ElementType type, Metric metric) {
    columns = new float[dimension][CAPACITY];
    product = metric == Metric.IP;
    int turn = Distances.turnLength(type);
    Arrays.setAll(
        laneDimensions,
        lane ->
            IntStream.range(0, dimension)
                .filter(i -> i / turn % Distances.LANES == lane)
                .toArray());
    Arrays.setAll(
        laneColumns,
        lane ->
            Arrays.stream(laneDimensions[lane]).mapToObj(i -> columns[i]).toArray(float[][]::new));
  }

  public void set(int index, float[] vector) {
    for (int i = 0; i < columns.length; i++) {
      columns[i][index] = vector[i];
    }
  }

  /** A query's values by lane, as {@link #distances} takes them. */
  public float[][] deal(float[] query) {
    float[][] dealt = new float[Distances.LANES][];
    for (int lane = 0; lane < dealt.length; lane++) {
      dealt[lane] = new float[laneDimensions[lane].length];
      for (int i = 0; i < dealt[lane].length; i++) {
        dealt[lane][i] = (product ? -1 : 1) * query[laneDimensions[lane][i]];
      }
    }
    return dealt;
  }

  /**
   * Hands over each query's distances to all the vectors, in an array that is valid for the call.
   */
  public void distances(float[][][] queries, ObjIntConsumer<float[]> handler) {
    float[][] values = new float[Arithmetic.GROUP][];
    for (int first = 0; first < queries.length; first += Arithmetic.GROUP) {
      int count = Math.min(Arithmetic.GROUP, queries.length - first);
      for (int lane = 0; lane < Distances.LANES; lane++) {
        for (int i = 0; i < values.length; i++) {
          values[i] = queries[first + Math.min(i, count - 1)][lane];
        }
        sumLane(lane, values, count);
      }
      for (int i = 0; i < count; i++) {
        handler.accept(sumLanes(i), first + i);
      }
    }
  }

  private void sumLane(int lane, float[][] values, int count) {
    if (!product) {
      Arithmetic.FASTEST.sumSquares(sums[lane], values, laneColumns[lane]);
      return;
    }
    for (int i = 0; i < count; i++) {
      Arrays.fill(sums[lane][i], 0);
      Arithmetic.FASTEST.addProducts(sums[lane][i], values[i], laneColumns[lane]);
    }
  }

  private float[] sumLanes(int query) {
    for (int half = Distances.LANES / 2; half > 0; half /= 2) {
      for (int lane = 0; lane < half; lane++) {
        add(sums[lane][query], sums[lane + half][query]);
      }
    }
    return sums[0][query];
  }

  private static void add(float[] sums, float[] terms) {
    for (int j = 0; j < CAPACITY; j++) {
      sums[j] += terms[j];
    }
  }
}
